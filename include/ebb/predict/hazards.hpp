#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "ebb/predict/lifetime.hpp"

namespace ebb {

/// For each stretch of a job's life, the share of the recent runs that got there and ended in it.
///
/// A run ages only what is known of the stretches that it reached. So a stream of quick failures
/// does not erase how long the job takes once it is past them.
class Hazards {
 public:
  /// `memory` is about how many runs each stretch remembers, and is below 255.
  void record(std::size_t last_bin, std::uint8_t memory) {
    for (std::size_t bin = 0; bin <= last_bin; ++bin) {
      runs_[bin] = std::min(static_cast<std::uint8_t>(runs_[bin] + 1), memory);
      // The small term keeps a share from decaying into the slow, denormal floats.
      shares_[bin] -= (shares_[bin] - 1e-9F) / static_cast<float>(runs_[bin]);
    }
    shares_[last_bin] += 1 / static_cast<float>(runs_[last_bin]);
  }

  /// Moves `hazards` towards these, counting what it held as `prior_runs` runs.
  void refine(Lifetime::PerBin& hazards, float prior_runs) const {
    for (std::size_t bin = 0; bin < Lifetime::bins; ++bin) {
      const auto runs = static_cast<float>(runs_[bin]);
      hazards[bin] = (runs * shares_[bin] + prior_runs * hazards[bin]) / (runs + prior_runs);
    }
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(runs_, shares_);
  }

 private:
  std::array<std::uint8_t, Lifetime::bins> runs_{};
  Lifetime::PerBin shares_{};
};

}  // namespace ebb
