#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "ebb/model/time.hpp"

namespace ebb {

/// GitLab Runner's two ways of keeping spare capacity.
enum class IdleRule : std::uint8_t {
  /// `[runners.machine]` counts machines, which run one job each.
  machines,
  /// `[runners.autoscaler]` counts job slots, of which an instance may have several.
  slots,
};

/// What Runner lets vary with the time. The comments give its keys under each rule.
struct IdleSettings {
  IdleRule rule = IdleRule::machines;
  /// `IdleCount`, which caps a scaled target; or `idle_count`, which is its floor.
  int count = 0;
  /// `IdleTime` or `idle_time`. Zero means at once.
  Duration time{};
  /// `IdleScaleFactor` or `scale_factor`.
  double scale_factor = 0;
  /// `IdleCountMin`, for machines.
  int count_min = 0;
  /// `scale_factor_limit`, for slots. Zero is no cap.
  int scale_factor_limit = 0;
  /// `preemptive_mode`, for slots.
  std::optional<bool> preemptive{};

  /// The machines or slots to keep available while `in_use` are running jobs.
  [[nodiscard]] int target(int in_use) const {
    if (!(scale_factor > 0)) return count;
    // As in Runner, there is no allowance for rounding: 100 x 1.15 comes to 114.
    const double product = std::min(in_use * scale_factor, 1e9);
    if (rule == IdleRule::machines) {
      return std::min(count, std::max({count_min, 1, static_cast<int>(product)}));
    }
    const int scaled = static_cast<int>(std::ceil(product));
    return std::max(count, scale_factor_limit > 0 ? std::min(scaled, scale_factor_limit) : scaled);
  }

  /// Whether a job is taken before there is room for it, and so launches its own host. Otherwise
  /// Runner never sees the queue, and grows only by refilling the pool.
  [[nodiscard]] bool on_demand() const {
    return count <= 0 || (rule == IdleRule::slots && !preemptive.value_or(true));
  }

  friend bool operator==(const IdleSettings&, const IdleSettings&) = default;
};

}  // namespace ebb
