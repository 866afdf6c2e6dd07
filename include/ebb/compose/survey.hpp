#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "ebb/compose/upkeep.hpp"

namespace ebb::detail {

inline void update_availability(const Fleet& fleet, Pool& pool) {
  const Time now = fleet.now();
  const bool may_launch = fleet.throttled.allows(now) && pool.unused.allows(now);
  for (std::size_t i = 0; i < pool.offers.size(); ++i) {
    const OfferHealth& health = pool.health[i];
    pool.offers[i].available =
        may_launch && health.refused.allows(now) && health.broken.allows(now);
  }
}

/// Draws up what policies see of a pool. Each view lasts until the next is taken.
class Surveyor {
 public:
  [[nodiscard]] PoolView survey(const Fleet& fleet, Pool& pool) {
    update_availability(fleet, pool);
    hosts_.assign(pool.hosts.begin(), pool.hosts.end());
    if (pool.config.host_types.size() > 1) pool.fill.add(hosts_, fleet.now());
    list_work(fleet, pool);
    arrivals_.clear();
    arrivals_.swap(pool.arrivals);
    PoolView view{.now = fleet.now(),
                  .wall_time = fleet.clock.wall(),
                  .config = &pool.config,
                  .offers = pool.offers,
                  .host_size = pool.host_size,
                  .boot_time = pool.boot_time,
                  .billing = fleet.config.billing,
                  .slot_price = pool.config.needs_storage ? slot_price(*fleet.storage) : Money{},
                  .fill = pool.fill,
                  .hosts = hosts_,
                  .queue = queue_,
                  .announced = announced_,
                  .job_allowance = job_allowance(fleet, pool),
                  .tally = pool.tally,
                  .arrivals = arrivals_,
                  .last_grown = pool.last_grown,
                  .last_shrunk = pool.last_shrunk,
                  .steered = pool.is_steered(),
                  .can_reopen = pool.can_reopen,
                  .constrained = pool.constrained || job_allowance(fleet, pool) == 0};
    for (const Host* host : hosts_) count(*host, view);
    for (const PendingLaunch& pending : fleet.launches) {
      if (pending.pool != &pool || !is_still_hoped_for(fleet, pending)) continue;
      view.booting.hosts += pending.outstanding;
      view.booting.capacity += pending.launch.capacity * pending.outstanding;
    }
    return view;
  }

 private:
  [[nodiscard]] static Money slot_price(const Pool& storage) {
    const auto per_slot = [](const Offer& offer) {
      return Money{offer.hourly_price.count() / offer.slots};
    };
    return per_slot(*std::ranges::min_element(storage.offers, {}, per_slot));
  }

  static void count(const Host& host, PoolView& view) {
    if (host.phase == Phase::lost || host.phase == Phase::leaving) return;
    HostTotals& totals = *std::array{&view.booting, &view.open, &view.draining,
                                     &view.standby}[static_cast<std::size_t>(host.phase)];
    ++totals.hosts;
    totals.jobs += static_cast<int>(host.jobs.size());
    totals.capacity += host.capacity;
    totals.used += host.used;
    if (host.phase == Phase::open) view.recent_failures += host.recent_failures;
  }

  void list_work(const Fleet& fleet, const Pool& pool) {
    queue_.clear();
    int allowance = job_allowance(fleet, pool);
    for (const auto& [needs, waiting] : pool.queue) {
      if (allowance == 0) break;
      queue_.push_back({needs, std::min(waiting.count, allowance)});
      allowance -= queue_.back().count;
    }
    announced_.clear();
    const Time horizon = fleet.now() + pool.boot_time + fleet.config.timeouts.retry;
    for (const Announced& work : pool.announced) {
      if (work.due <= horizon) announced_.push_back(work.shape);
    }
  }

  std::vector<const Host*> hosts_;
  std::vector<Shape> queue_;
  std::vector<Shape> announced_;
  std::vector<Arrival> arrivals_;
};

}  // namespace ebb::detail
