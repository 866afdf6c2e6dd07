#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>

#include "ebb/compose/rules.hpp"

/// Limits can fill with hosts that are all too small for a job, or that belong to other pools.
/// Policies see one pool and its totals, so it falls to the core to make way for that job.
namespace ebb::detail {

/// Looks for a queued job that only a launch can serve, while launches are being held back.
inline void note_starvation(const Fleet& fleet, Pool& pool) {
  const auto before = std::exchange(pool.starved, std::nullopt);
  if ((!before && !pool.constrained) || job_allowance(fleet, pool) == 0) return;
  for (const auto& queued : pool.queue) {
    const Resources& needs = queued.first;
    const auto could_hold = [&needs](const ManagedHost* host) {
      return host->phase <= Phase::open && fits(needs, host->capacity);
    };
    const auto will_hold = [&](const PendingLaunch& pending) {
      return pending.pool == &pool && fits(needs, pending.launch.capacity);
    };
    const auto would_hold = [&needs](const Offer& offer) {
      return offer.available && fits(needs, offer.capacity);
    };
    if (std::ranges::none_of(pool.hosts, could_hold) &&
        std::ranges::none_of(fleet.launches, will_hold) &&
        std::ranges::any_of(pool.offers, would_hold)) {
      pool.starved = {needs, before ? before->since : fleet.now()};
      return;
    }
  }
}

/// The pool that has starved longest, once that is more than a passing state.
[[nodiscard]] inline const Pool* most_starved(const Fleet& fleet) {
  const Pool* worst = nullptr;
  Time earliest = fleet.now() - fleet.config.timeouts.retry;
  for (const Pool& pool : fleet.pools) {
    if (!pool.starved || pool.starved->since >= earliest) continue;
    worst = &pool;
    earliest = pool.starved->since;
  }
  return worst;
}

/// A starved job may have to wait for a storage host too, so room for both is kept as it comes
/// free.
[[nodiscard]] inline Headroom room_kept_from(const Fleet& fleet, const Pool& pool,
                                             const Offer& offer) {
  const Pool* starved = fleet.storage ? most_starved(fleet) : nullptr;
  if (!starved || !starved->config.needs_storage || &pool == fleet.storage) return {};
  if (&pool != starved) return {0, 2};
  return fits(pool.starved->needs, offer.capacity) ? Headroom{} : Headroom{1, 2};
}

/// The cheapest available offer that holds the pool's starved job.
[[nodiscard]] inline std::size_t offer_for_starved(const Pool& pool) {
  const auto order = [&pool](const Offer& offer) {
    const bool will_do = offer.available && fits(pool.starved->needs, offer.capacity);
    return std::tuple{!will_do, offer.hourly_price, offer.capacity};
  };
  return static_cast<std::size_t>(std::ranges::min_element(pool.offers, {}, order) -
                                  pool.offers.begin());
}

[[nodiscard]] inline bool lacks_a_slot(const Fleet& fleet, const Pool& pool) {
  const auto has_one = [&](const ManagedHost* storage) {
    const auto is_there = [&](const Offer& offer) {
      return offer.available && fits(pool.starved->needs, offer.capacity) &&
             offer.offering.zone == storage->pool->offers[storage->offer].offering.zone;
    };
    return free_slots(fleet, *storage) > 0 && std::ranges::any_of(pool.offers, is_there);
  };
  return pool.config.needs_storage && std::ranges::none_of(fleet.storage->hosts, has_one);
}

/// Whether a limit that the hosts of `other` count against keeps `pool` from launching.
[[nodiscard]] inline bool crowds_out(const Fleet& fleet, const Pool& other, const Pool& pool) {
  const Headroom left = headroom(fleet, pool);
  if (left.pool <= 0) return &other == &pool;
  const bool needs_storage = lacks_a_slot(fleet, pool);
  if (needs_storage && headroom(fleet, *fleet.storage).pool <= 0) return other.config.needs_storage;
  return left.cluster <= (needs_storage ? 1 : 0) && other.role == Role::compute;
}

/// The least busy host whose going would make room for the pool's starved job. Null while one is
/// going anyway that is no busier.
[[nodiscard]] inline ManagedHost* host_in_the_way(const Fleet& fleet, const Pool& pool) {
  if (!fleet.earlier_launches_known) return nullptr;
  const auto is_going = [](const ManagedHost& host) {
    return host.phase != Phase::open && (!host.surplus || host.has_work());
  };
  const auto cost = [&](const ManagedHost& host) {
    return std::tuple{host.has_work(), !is_going(host), host.phase == Phase::open,
                      host.jobs.size()};
  };
  ManagedHost* best = nullptr;
  for (const Pool& other : fleet.pools) {
    if (!crowds_out(fleet, other, pool)) continue;
    for (ManagedHost* host : other.hosts) {
      if (host->phase == Phase::booting || host->phase == Phase::lost) continue;
      if (!best || cost(*host) < cost(*best)) best = host;
    }
  }
  return best && !is_going(*best) ? best : nullptr;
}

}  // namespace ebb::detail
