#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ebb/model/config.hpp"

namespace ebb::sim {

/// A set of waits or of drain times. Every figure of an empty one is zero.
class Durations {
 public:
  Durations() = default;
  explicit Durations(std::vector<Duration> all) : count_{std::ssize(all)} {
    // Most jobs do not wait at all, and those need no sorting.
    std::erase(all, Duration::zero());
    std::ranges::sort(all);
    positive_.assign(all.begin(), all.end());
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double mean_seconds() const {
    return to_seconds(std::reduce(positive_.begin(), positive_.end())) / divisor();
  }
  /// By nearest rank.
  [[nodiscard]] Duration percentile(double fraction) const {
    const auto rank = std::llround(std::ceil(fraction * static_cast<double>(count_) - 1e-9));
    const auto among_positive = rank - (count_ - std::ssize(positive_));
    return among_positive <= 0 ? Duration{} : *(positive_.begin() + among_positive - 1);
  }
  [[nodiscard]] double share_under(Duration limit) const {
    const auto longer = positive_.end() - std::ranges::lower_bound(positive_, limit);
    return static_cast<double>(count_ - longer) / divisor();
  }
  /// The figure that `target` is about.
  [[nodiscard]] double seconds_against(const WaitTarget& target) const {
    return target.percentile ? to_seconds(percentile(*target.percentile)) : mean_seconds();
  }

 private:
  [[nodiscard]] double divisor() const {
    return static_cast<double>(std::max<std::int64_t>(count_, 1));
  }

  std::int64_t count_ = 0;
  std::vector<Duration> positive_;
};

/// What is paid for: at an instant or, in hours, over a stretch of time.
struct Usage {
  /// CPUs that run jobs.
  double used = 0;
  /// Idle CPUs, by the kind of host that they are on.
  double booting = 0;
  double empty = 0;
  double part_used = 0;
  double draining = 0;
  /// Stopped hosts' CPUs, at the share of their price that is paid.
  double standby = 0;
  /// Running compute hosts.
  double hosts = 0;
  double unused_slots = 0;
  /// In the currency of the prices, and zero with none.
  double cost = 0;

  [[nodiscard]] double idle() const { return booting + empty + part_used + draining + standby; }
  [[nodiscard]] double paid() const { return used + idle(); }

  void add(const Usage& other, double times) {
    for (const auto part :
         {&Usage::used, &Usage::booting, &Usage::empty, &Usage::part_used, &Usage::draining,
          &Usage::standby, &Usage::hosts, &Usage::unused_slots, &Usage::cost}) {
      this->*part += other.*part * times;
    }
  }
};

/// The figures of a replay. All but the counts of jobs cover the time from `from` to `until`.
struct Results {
  Time from{};
  Time until{};
  std::int64_t jobs = 0;
  std::int64_t unplaceable = 0;
  std::int64_t jobs_killed = 0;
  /// Those that had a runtime estimate when they started.
  std::int64_t jobs_estimated = 0;
  Usage hours{};
  std::int64_t launches = 0;
  int peak_hosts = 0;
  Durations waits{};
  /// From a cordon until the host was terminated or stopped. A reopened host has none.
  Durations drains{};
  /// Hosts that were cordoned and still running at `until`.
  int drains_open = 0;
  /// How long a sizer said that its target was out of reach.
  Duration target_unreachable{};
  /// Launches that the cloud refused, by zone, in the whole replay.
  std::map<std::string, std::int64_t> refusals{};

  /// Idle CPU-hours as a share of those used. Empty if none were used.
  [[nodiscard]] std::optional<double> as_waste(double idle) const {
    if (hours.used <= 0) return std::nullopt;
    return idle / hours.used;
  }
  [[nodiscard]] std::optional<double> waste() const { return as_waste(hours.idle()); }
  [[nodiscard]] std::optional<double> drain_waste() const { return as_waste(hours.draining); }
};

}  // namespace ebb::sim
