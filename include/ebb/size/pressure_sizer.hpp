#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include "ebb/size/pressure.hpp"
#include "ebb/size/sizer.hpp"

namespace ebb {

struct PressureThresholds {
  double scale_up = 0.8;
  double scale_down = 0.6;
  /// Whole hosts' worth of capacity to keep unused.
  int spare_hosts = 1;
  /// After any change, before pressure may cause another.
  Duration cooldown = std::chrono::seconds{60};
  /// Hosts to release at a time.
  int step_down = 1;
  /// Below this pressure, `fast_step_down` are released instead.
  double fast_scale_down = 0;
  int fast_step_down = 1;
};

[[nodiscard]] inline Problems validate(const PressureThresholds& thresholds) {
  Problems problems;
  const Checklist check{problems};
  check.positive(thresholds.scale_up, "scale_up");
  check.expect(thresholds.scale_down > 0 && thresholds.scale_down <= thresholds.scale_up,
               "scale_down", "must be above zero and at most scale_up");
  check.not_negative(thresholds.spare_hosts, "spare_hosts");
  check.not_negative(thresholds.cooldown, "cooldown");
  check.positive(thresholds.step_down, "step_down");
  check.not_negative(thresholds.fast_scale_down, "fast_scale_down");
  check.positive(thresholds.fast_step_down, "fast_step_down");
  return problems;
}

/// Grows under high pressure and shrinks under low. Queued jobs and spare hosts do not wait for
/// the cooldown.
class PressureSizer {
 public:
  PressureSizer() = default;
  explicit PressureSizer(const PressureThresholds& thresholds, PressureAggregator aggregator = {})
      : thresholds_{thresholds}, aggregator_{std::move(aggregator)} {
    require_valid(validate(thresholds));
  }

  [[nodiscard]] Demand size(const PoolView& pool) const {
    const Load load = Load::of(pool);
    const double pressure = aggregator_.pressure(load);
    const Resources wanted = load.committed + load.queued;
    const Resources floor = wanted + pool.host_size * thresholds_.spare_hosts;
    const Reason spare_room{Why::spare_room, static_cast<double>(thresholds_.spare_hosts)};
    Demand demand{.jobs = work_due(pool), .capacity = {floor, floor}, .max_releases = 0};

    const Duration calm = pool.now - std::max(pool.last_grown, pool.last_shrunk);
    if (calm < thresholds_.cooldown) {
      demand.reason = {Why::cooling_down, to_seconds(calm), to_seconds(thresholds_.cooldown)};
    } else if (pressure > thresholds_.scale_up) {
      // Enough to bring the pressure back to its threshold, and at least one host.
      const Resources relief =
          scaled(load.capacity, std::min(pressure, 1.0) / thresholds_.scale_up);
      demand.capacity.low =
          envelope(envelope(floor, relief), load.capacity + Resources{.cpu = Cpu{1}});
      demand.reason = {Why::high_pressure, pressure, thresholds_.scale_up};
      return demand;
    } else if (pressure >= thresholds_.scale_down) {
      demand.reason = {Why::steady_pressure, pressure};
    } else {
      demand.capacity.high = envelope(floor, scaled(wanted, 1 / thresholds_.scale_up));
      demand.max_releases = safe_releases(load, pressure, pool.host_size);
      const bool at_floor = !fits(floor, load.capacity - pool.host_size);
      demand.reason =
          at_floor ? spare_room : Reason{Why::low_pressure, pressure, thresholds_.scale_down};
    }
    if (!fits(floor, load.capacity)) demand.reason = spare_room;
    return demand;
  }

 private:
  /// Shrinking must not cause the pressure that would grow the pool again.
  [[nodiscard]] int safe_releases(Load load, double pressure, const Resources& host_size) const {
    const int step =
        pressure < thresholds_.fast_scale_down ? thresholds_.fast_step_down : thresholds_.step_down;
    int releases = 0;
    for (; releases < step && load.hosts > 0; ++releases) {
      --load.hosts;
      load.capacity -= host_size;
      if (aggregator_.pressure(load) > thresholds_.scale_up) break;
    }
    return releases;
  }

  PressureThresholds thresholds_{};
  PressureAggregator aggregator_{};
};

}  // namespace ebb
