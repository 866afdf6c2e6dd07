#pragma once

#include <chrono>
#include <cmath>

namespace ebb {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

/// Longer than anything real, yet small enough to add to any time without overflow.
inline constexpr Duration forever = std::chrono::years{100'000};
inline constexpr Time long_ago{-forever};
inline constexpr Time never{forever};

[[nodiscard]] constexpr double to_seconds(Duration duration) {
  return static_cast<double>(duration.count()) * 1e-3;
}

[[nodiscard]] inline Duration from_seconds(double seconds) {
  return Duration{std::llround(seconds * 1e3)};
}

}  // namespace ebb
