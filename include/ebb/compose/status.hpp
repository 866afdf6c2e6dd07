#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "ebb/fleet/fleet.hpp"

namespace ebb {

/// A pool at one moment, for people to watch. Storage hosts are a pool named "storage".
struct PoolStatus {
  std::string name{};
  /// Indexed by `Phase`.
  std::array<int, static_cast<std::size_t>(Phase::leaving) + 1> hosts{};
  /// Hosts that were asked for and have not been seen.
  int hosts_requested = 0;
  int max_hosts = 0;
  /// Of the hosts that are not on standby.
  Resources capacity{};
  Resources used{};
  /// Counts standby hosts at their share.
  Money hourly_cost{};
  int jobs_queued = 0;
  int jobs_running = 0;
  int offerings_backed_off = 0;
  Duration boot_time{};
  WaitTarget target_wait{};
  Tally tally{};
};

struct Status {
  std::vector<PoolStatus> pools{};
  Counters counters{};
  /// Of the latest listing from each side.
  Coverage cloud = Coverage::failed;
  Coverage scheduler = Coverage::failed;
};

namespace detail {

[[nodiscard]] inline PoolStatus status_of(const Fleet& fleet, const Pool& pool) {
  PoolStatus status{.name = pool.config.name,
                    .max_hosts = pool.config.max_hosts,
                    .jobs_running = pool.jobs,
                    .boot_time = pool.boot_time,
                    .target_wait = pool.config.target_wait,
                    .tally = pool.tally};
  const double standby_cost = pool.config.standby.value_or(Standby{}).cost;
  for (const ManagedHost* host : pool.hosts) {
    ++status.hosts[static_cast<std::size_t>(host->phase)];
    const bool stopped = host->phase == Phase::standby;
    status.hourly_cost += scaled(pool.offers[host->offer].hourly_price, stopped ? standby_cost : 1);
    if (!stopped) status.capacity += host->capacity;
    status.used += host->used;
  }
  for (const PendingLaunch& pending : fleet.launches) {
    if (pending.pool == &pool) status.hosts_requested += pending.outstanding;
  }
  for (const auto& [needs, waiting] : pool.queue) status.jobs_queued += waiting.count;
  for (const Offer& offer : pool.offers) status.offerings_backed_off += offer.available ? 0 : 1;
  return status;
}

[[nodiscard]] inline Status status_of(const Fleet& fleet) {
  Status status{{}, fleet.counters, fleet.cloud_view.coverage, fleet.scheduler_view.coverage};
  for (const Pool& pool : fleet.pools) status.pools.push_back(status_of(fleet, pool));
  return status;
}

}  // namespace detail
}  // namespace ebb
