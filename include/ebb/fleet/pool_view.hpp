#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ebb/fleet/fill_record.hpp"
#include "ebb/fleet/host.hpp"

namespace ebb {

/// An offering of a pool, with what it would give and cost.
struct Offer {
  Offering offering{};
  Resources capacity{};
  Money hourly_price{};
  /// Of a storage host.
  int slots = 0;
  /// False while it is backed off.
  bool available = true;
};

struct HostTotals {
  int hosts = 0;
  int jobs = 0;
  Resources capacity{};
  Resources used{};
};

/// Running totals since the autoscaler was made. A policy takes differences between plans.
struct Tally {
  std::int64_t starts = 0;
  /// Of the jobs that have started.
  Duration waited{};
  /// Those that waited for longer than the pool's target.
  std::int64_t late_starts = 0;
};

inline constexpr std::size_t most_arrivals = 100'000;

/// All that a policy may know of its pool. It is valid only during the call that it is passed to.
struct PoolView {
  /// Never runs backwards. Use `wall_time` for the time of day.
  Time now{};
  Time wall_time{};
  const PoolConfig* config = nullptr;
  std::span<const Offer> offers{};
  /// The capacity of the smallest host type.
  Resources host_size{};
  /// From launch to ready, as measured.
  Duration boot_time{};
  Billing billing{};
  /// The least that a host's storage slot adds to its hourly price.
  Money slot_price{};
  /// Kept only in a pool of several host types.
  FillRecord fill{};

  /// In every phase, in the order that they became known.
  std::span<const Host* const> hosts{};
  HostTotals open{};
  /// Includes launches whose outcome is unknown.
  HostTotals booting{};
  HostTotals draining{};
  HostTotals standby{};
  int recent_failures = 0;

  /// Jobs that could start given room, largest first. Held, stuck and placed jobs are not here.
  std::span<const Shape> queue{};
  /// Announced work that is due within a boot time.
  std::span<const Shape> announced{};
  /// How many more jobs the limits on running jobs would let start, those of `queue` included.
  int job_allowance = unlimited;
  Tally tally{};
  /// Since the last plan, up to `most_arrivals` of them.
  std::span<const Arrival> arrivals{};

  /// When a launch, resume or reopening was last recorded, and when a release was.
  Time last_grown = long_ago;
  Time last_shrunk = long_ago;
  /// Whether most jobs start where a packing placer advised.
  bool steered = false;
  /// False if the config says so, or once the scheduler has said so.
  bool can_reopen = true;
  /// Whether a limit or a back-off kept the last plan from launching all that it wanted.
  bool constrained = false;

  [[nodiscard]] Resources serving_capacity() const { return open.capacity + booting.capacity; }
};

[[nodiscard]] inline Resources total_needs(std::span<const Shape> shapes) {
  Resources total;
  for (const Shape& shape : shapes) total += shape.needs * shape.count;
  return total;
}

[[nodiscard]] inline int total_count(std::span<const Shape> shapes) {
  int total = 0;
  for (const Shape& shape : shapes) total += shape.count;
  return total;
}

}  // namespace ebb
