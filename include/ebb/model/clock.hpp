#pragma once

#include <algorithm>

#include "ebb/model/time.hpp"

namespace ebb {

/// Turns the caller's wall-clock readings into time that never runs backwards.
class Clock {
 public:
  Time advance(Time wall) {
    // Threads read the clock in one order and arrive in another, which is no step.
    constexpr Duration jitter = std::chrono::minutes{1};
    if (steady(wall) < now_ - jitter) offset_ = now_ - wall;
    now_ = std::max(now_, steady(wall));
    return now_;
  }

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Time wall() const { return now_ - offset_; }
  [[nodiscard]] Time steady(Time wall) const { return wall + offset_; }

 private:
  Time now_ = long_ago;
  Duration offset_{};
};

}  // namespace ebb
