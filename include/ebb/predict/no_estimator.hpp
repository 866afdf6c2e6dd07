#pragma once

#include "ebb/predict/estimator.hpp"

namespace ebb {

/// Learns nothing, for policies that never ask how long a job will run.
struct NoEstimator {
  static void record(const Run&) {}
  [[nodiscard]] static Prediction predict(const JobKeys&, Time) { return Prediction::from({}); }
};

}  // namespace ebb
