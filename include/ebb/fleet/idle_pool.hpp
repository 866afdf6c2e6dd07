#pragma once

#include <algorithm>
#include <ranges>
#include <tuple>
#include <vector>

#include "ebb/fleet/machine_rules.hpp"
#include "ebb/fleet/pool_view.hpp"
#include "ebb/fleet/trial_packing.hpp"
#include "ebb/schedule/timetable.hpp"

namespace ebb {

/// GitLab Runner's idle pool, which `IdlePoolSizer` and `IdlePoolDrainer` both follow. Its limits
/// are those of any pool, and so are in `PoolConfig`.
struct IdlePool {
  Timetable<IdleSettings> settings{};
  /// `capacity_per_instance`. It is 1 for machines.
  int slots_per_host = 1;

  /// A pool as Runner would see it. The counts are of machines or of slots.
  struct Review {
    IdleSettings settings{};
    Resources slot{};
    /// Free, or on a host that is booting.
    int available = 0;
    int target = 0;
    /// The hosts that Runner would now remove, and what would be available without them.
    std::vector<const Host*> expired{};
    int remaining = 0;
  };

  [[nodiscard]] Review review(const PoolView& pool) const {
    Review review{.settings = settings.at(pool.wall_time),
                  .slot = {.cpu = Cpu{pool.host_size.cpu.count() / std::max(slots_per_host, 1)}}};
    // After a restart, hosts become known in the order of a listing.
    std::vector<const Host*> oldest_first{pool.hosts.begin(), pool.hosts.end()};
    const auto age = [](const Host* host) { return std::tie(host->launched_at, host->id); };
    if (!std::ranges::is_sorted(oldest_first, {}, &Host::launched_at))
      std::ranges::sort(oldest_first, {}, age);
    if (review.settings.rule == IdleRule::machines) {
      review_machines(oldest_first, pool, review);
    } else {
      review_slots(oldest_first, pool, review);
    }
    return review;
  }

 private:
  [[nodiscard]] static Machine::State state_of(const Host& host) {
    if (!host.jobs.empty()) return Machine::State::used;
    if (host.phase == Phase::booting) return Machine::State::creating;
    return host.phase == Phase::open ? Machine::State::idle : Machine::State::removing;
  }

  static void review_machines(const std::vector<const Host*>& oldest_first, const PoolView& pool,
                              Review& review) {
    const MachineRules rules{.idle = review.settings, .limit = pool.config->max_hosts};
    MachineCounts counts;
    for (const Host* host : oldest_first) {
      const Machine machine{state_of(*host), pool.now - host->idle_since};
      if (rules.judge_next(machine, counts) != Removal::keep) review.expired.push_back(host);
    }
    review.target = review.settings.target(counts.used);
    review.remaining = counts.available();
    review.available = review.remaining + static_cast<int>(review.expired.size());
  }

  static void review_slots(const std::vector<const Host*>& oldest_first, const PoolView& pool,
                           Review& review) {
    const auto free_slots = [&review](const Host& host) {
      return Room{host.free(), host.builds_left}.copies_of(review.slot);
    };
    for (const Host* host : oldest_first) {
      if (host->phase <= Phase::open) review.available += free_slots(*host);
    }
    review.target = review.settings.target(pool.open.jobs + pool.draining.jobs);
    review.remaining = review.available;
    for (const Host* host : std::views::reverse(oldest_first)) {
      if (state_of(*host) != Machine::State::idle ||
          pool.now - host->idle_since <= review.settings.time ||
          review.remaining - free_slots(*host) < review.target)
        continue;
      review.expired.push_back(host);
      review.remaining -= free_slots(*host);
    }
  }
};

}  // namespace ebb
