#pragma once

#include <algorithm>
#include <concepts>
#include <optional>

#include "ebb/fleet/host.hpp"

namespace ebb {

struct DrainTime {
  Duration time{};
  /// The share of the host's jobs that the prediction rests on.
  double coverage = 1;
};

/// Predicts how long a host would take to empty, or says that it cannot.
template <class F>
concept DrainForecast = requires(const F forecast, const Host& host, Time now) {
  { forecast(host, now) } -> std::same_as<std::optional<DrainTime>>;
};

/// Depot's rule: the longest estimate less elapsed time. An overdue job is unknown, not zero.
struct LongestEstimate {
  double min_coverage = 0.8;

  [[nodiscard]] std::optional<DrainTime> operator()(const Host& host, Time now) const {
    if (host.jobs.empty()) return DrainTime{};
    Duration longest{};
    int known = 0;
    for (const RunningJob& job : host.jobs) {
      const std::optional<Duration>& estimate = job.prediction.estimate;
      if (!estimate || job.elapsed(now) > *estimate) continue;
      longest = std::max(longest, *estimate - job.elapsed(now));
      ++known;
    }
    const double coverage = known / static_cast<double>(host.jobs.size());
    if (coverage < min_coverage || known == 0) return std::nullopt;
    return DrainTime{longest, coverage};
  }
};

/// The mean time until the last job ends, given how long each has already run.
struct RemainingTime {
  [[nodiscard]] std::optional<DrainTime> operator()(const Host& host, Time now) const {
    return DrainTime{host.outlook(now).drain_time()};
  }
};

/// Knows nothing, so that ranking goes by utilisation.
struct NoForecast {
  [[nodiscard]] std::optional<DrainTime> operator()(const Host&, Time) const { return {}; }
};

}  // namespace ebb
