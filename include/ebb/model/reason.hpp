#pragma once

#include <cstdint>

namespace ebb {

/// The comments name what `Reason::value` and `Reason::limit` hold. Times are in seconds.
enum class Why : std::uint8_t {
  /// A policy of the caller's own, which gives the numbers their meaning.
  policy,

  // For holding more or less.
  jobs_waiting,     ///< Jobs that fit nowhere.
  forecast,         ///< Spare jobs to hold room for; the wait aimed at.
  spare_room,       ///< Spare jobs or hosts to hold room for.
  idle_pool,        ///< Machines available; the idle target.
  high_pressure,    ///< Pressure; its threshold.
  low_pressure,     ///< Pressure; its threshold.
  steady_pressure,  ///< Pressure.
  minimum_size,     ///< Hosts; the minimum.
  standby,          ///< Stopped hosts; those wanted.
  storage_slots,    ///< Spare storage hosts to keep.
  replacement,
  retry,  ///< Time since the last try.

  // For letting one host go.
  empty,           ///< Time idle.
  shortest_drain,  ///< Predicted drain time; the share of its jobs with an estimate.
  least_utilised,  ///< Utilisation.
  oldest,          ///< Age.
  too_old,         ///< Age; the limit.
  worn_out,        ///< Jobs started; the limit.
  failing,         ///< Recent failures; the limit.
  reclaimed,
  storage_lost,
  making_way,
  no_such_pool,
  found_cordoned,
  unregistered,  ///< Time unregistered.
  drained,       ///< Time since the cordon.

  // For leaving a host alone.
  unknown_host,
  booting,        ///< Time since the launch.
  busy,           ///< Jobs running or reserved, or hosts attached.
  recently_used,  ///< Time idle; the time that it must be.
  paid_for,       ///< Time that is billed whether or not it is used.
  cooling_down,   ///< Time since the last change; the cooldown.
  drain_limit,    ///< Drains under way; the limit.
  not_ranked,
  awaiting_listing,
  lost,
  leaving,
};

/// Why something was done or left undone. `ebb/format.hpp` prints it.
struct Reason {
  Why why = Why::policy;
  double value = 0;
  double limit = 0;

  friend bool operator==(const Reason&, const Reason&) = default;
};

}  // namespace ebb
