#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "ebb/predict/estimator.hpp"

namespace ebb {

/// A job that holds room on a host.
struct RunningJob {
  Resources needs{};
  Time started_at{};
  Prediction prediction{};

  [[nodiscard]] Duration elapsed(Time now) const { return std::max(now - started_at, Duration{}); }
};

/// How a set of jobs is expected to wind down, at fixed times ahead from 15 s to two days.
struct Outlook {
  static constexpr std::size_t points = 24;
  using Curve = std::array<float, points>;

  static constexpr Curve seconds_ahead = [] {
    Curve seconds{15};
    for (std::size_t i = 1; i < points; ++i) seconds[i] = seconds[i - 1] * 1.5F;
    return seconds;
  }();
  /// The stretch of time that each point stands for.
  static constexpr Curve spans = [] {
    Curve seconds{};
    for (std::size_t i = 0; i < points; ++i)
      seconds[i] = seconds_ahead[i] * (i == 0 ? 1.25F : 0.41F);
    return seconds;
  }();

  /// The chance that every job has ended, taking jobs as independent.
  Curve all_done = [] {
    Curve certain{};
    certain.fill(1);
    return certain;
  }();

  /// The chance that `job` is still running at each time ahead.
  [[nodiscard]] static Curve running(const RunningJob& job, Time now) {
    return job.prediction.lifetime.outlasts(seconds_ahead, job.elapsed(now));
  }

  /// Summed in a fixed order that a compiler can vectorise.
  [[nodiscard]] static float dot(const Curve& a, const Curve& b) {
    std::array<float, 4> lanes{};
    for (std::size_t i = 0; i < points; i += lanes.size()) {
      for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        lanes[lane] += a[i + lane] * b[i + lane];
    }
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
  }

  void add(const RunningJob& job, Time now) {
    const Curve its = running(job, now);
    // The small term keeps the product clear of the slow, denormal floats.
    for (std::size_t i = 0; i < points; ++i) all_done[i] = all_done[i] * (1 - its[i]) + 1e-20F;
  }

  /// The mean time until the last job ends.
  [[nodiscard]] Duration drain_time() const {
    Curve busy{};
    for (std::size_t i = 0; i < points; ++i) busy[i] = 1 - all_done[i];
    return from_seconds(dot(spans, busy));
  }
};

}  // namespace ebb
