#pragma once

#include <chrono>
#include <concepts>
#include <functional>
#include <utility>

#include "ebb/model/time.hpp"

namespace ebb {

/// Says how far a wall clock is ahead of UTC. `ebb/io/time_zone.hpp` has the tz database's zones.
template <class Zone>
concept TimeZone = requires(const Zone& zone, Time time) {
  { zone.offset_at(time) } -> std::convertible_to<std::chrono::seconds>;
};

/// A zone whose clocks never change. The default is UTC.
struct FixedZone {
  std::chrono::seconds offset{};

  [[nodiscard]] constexpr std::chrono::seconds offset_at(Time) const { return offset; }
};

/// Holds any zone. The default is UTC.
class AnyTimeZone {
 public:
  AnyTimeZone() = default;
  template <class Zone>
    requires(!std::same_as<Zone, AnyTimeZone> && TimeZone<Zone>)
  AnyTimeZone(Zone zone)
      : offset_at_{[zone = std::move(zone)](Time time) { return zone.offset_at(time); }} {}

  [[nodiscard]] std::chrono::seconds offset_at(Time time) const {
    return offset_at_ ? offset_at_(time) : std::chrono::seconds{};
  }

 private:
  std::function<std::chrono::seconds(Time)> offset_at_;
};

/// What a wall clock in `zone` reads at `time`.
[[nodiscard]] std::chrono::local_seconds wall_clock(const TimeZone auto& zone, Time time) {
  const auto since_epoch = std::chrono::floor<std::chrono::seconds>(time.time_since_epoch());
  return std::chrono::local_seconds{since_epoch + zone.offset_at(time)};
}

}  // namespace ebb
