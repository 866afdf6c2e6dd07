#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "ebb/size/sizer.hpp"

namespace ebb {

/// Brakes on a sizer. The defaults hold nothing back.
struct Pace {
  /// How often the pool is looked at.
  Duration scan{};
  /// After a launch, how long nothing else is done.
  Duration lock_after_launch{};
  /// After a launch, how long every host is kept. One that can be reopened may still be cordoned.
  Duration keep_after_launch{};
  Duration between_releases{};
  /// The share of the open hosts that may be released together, rounded up.
  double release_share = 1;
};

/// Slows another sizer down with timers and a budget. That one misses the views between scans, so
/// it should be one that learns nothing.
template <Sizer S>
class Paced {
 public:
  Paced() = default;
  Paced(S sizer, const Pace& pace) : sizer_{std::move(sizer)}, pace_{pace} {}

  [[nodiscard]] Demand size(const PoolView& pool) {
    const Duration since_launch = pool.now - last_launch(pool);
    // A scan may take several plans, as when a launch is refused.
    if (pool.now != last_scan_) {
      if (since_launch < pace_.lock_after_launch)
        return hold(since_launch, pace_.lock_after_launch);
      if (pool.now - last_scan_ < pace_.scan) return hold(pool.now - last_scan_, pace_.scan);
      last_scan_ = pool.now;
    }
    Demand demand = sizer_.size(pool);
    const bool rested = pool.now - pool.last_shrunk >= pace_.between_releases;
    const auto budget = static_cast<int>(std::ceil(pace_.release_share * pool.open.hosts - 1e-9));
    demand.max_releases = std::min(demand.max_releases, rested ? budget : 0);
    if (since_launch < pace_.keep_after_launch) demand.spare.high = unlimited;
    return demand;
  }

 private:
  [[nodiscard]] static Time last_launch(const PoolView& pool) {
    Time last = long_ago;
    for (const Host* host : pool.hosts) last = std::max(last, host->launched_at);
    return last;
  }

  [[nodiscard]] static Demand hold(Duration so_far, Duration in_all) {
    return {.max_releases = 0,
            .reason = {Why::cooling_down, to_seconds(so_far), to_seconds(in_all)}};
  }

  S sizer_{};
  Pace pace_{};
  Time last_scan_ = long_ago;
};

}  // namespace ebb
