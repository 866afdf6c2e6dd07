#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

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
  Curve all_done{};
  /// How many are expected to have ended.
  Curve jobs_done{};
  /// The mean time until the last job ends.
  Duration drain_time{};

  [[nodiscard]] static Outlook of(std::span<const RunningJob> jobs, Time now) {
    Outlook outlook;
    outlook.all_done.fill(1);
    for (const RunningJob& job : jobs) {
      const Lifetime& lifetime = job.prediction.lifetime;
      const auto elapsed = static_cast<float>(to_seconds(job.elapsed(now)));
      const float so_far = lifetime.outlasts(elapsed);
      for (std::size_t i = 0; i < points; ++i) {
        const float done = 1 - lifetime.outlasts(elapsed + seconds_ahead[i]) / so_far;
        outlook.all_done[i] *= done;
        outlook.jobs_done[i] += done;
      }
    }
    float seconds = 0;
    for (std::size_t i = 0; i < points; ++i) seconds += spans[i] * (1 - outlook.all_done[i]);
    outlook.drain_time = from_seconds(seconds);
    return outlook;
  }

  /// Reads a curve between its points.
  class Reader {
   public:
    explicit Reader(Duration ahead) {
      const float seconds = std::min(static_cast<float>(to_seconds(ahead)), seconds_ahead.back());
      while (seconds_ahead[upper_] < seconds) ++upper_;
      const float from = upper_ == 0 ? 0 : seconds_ahead[upper_ - 1];
      fraction_ = (seconds - from) / (seconds_ahead[upper_] - from);
    }
    [[nodiscard]] float operator()(const Curve& curve) const {
      const float from = upper_ == 0 ? 0 : curve[upper_ - 1];
      return from + fraction_ * (curve[upper_] - from);
    }

   private:
    std::size_t upper_ = 0;
    float fraction_ = 0;
  };
};

}  // namespace ebb
