#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/fleet/jobs.hpp"
#include "ebb/model/clock.hpp"

namespace ebb {

/// Running totals for the whole cluster.
struct Counters {
  std::int64_t jobs_started = 0;
  std::int64_t jobs_estimated = 0;
  /// Events about jobs or hosts that were unknown, or that arrived too late to matter.
  std::int64_t events_skipped = 0;
};

/// A launch that the cloud refused or cut short.
struct CapacityEvent {
  Time at{};
  Offering offering{};
  Scope scope{};
};

namespace detail {

/// A launch that was sent, and whose hosts are not all accounted for.
struct PendingLaunch {
  Launch launch{};
  Pool* pool = nullptr;
  std::size_t offer = 0;
  Time first_sent{};
  Time last_sent{};
  Sequence last_planned{};
  bool retried = false;
  /// Its hosts that no listing has shown yet.
  int outstanding = 0;
};

/// The latest listing from one side.
struct View {
  ListingTicket ticket{Sequence{}, long_ago};
  Coverage coverage = Coverage::failed;
  /// When the first listing that was good enough to launch on was requested.
  Time first_usable = never;
  Time last_complete = long_ago;
};

/// All that the autoscaler believes. Pools, hosts and jobs keep their addresses, even in a move.
struct Fleet {
  explicit Fleet(Config settings) : config{std::move(settings)} {
    for (PoolConfig& pool : std::exchange(config.pools, {})) {
      pools.emplace_back(std::move(pool), Role::compute);
    }
    if (config.storage.host_types.empty()) return;
    storage = &pools.emplace_back(PoolConfig{.name = StorageConfig::pool_name,
                                             .host_types = config.storage.host_types,
                                             .max_hosts = config.storage.max_hosts},
                                  Role::storage);
    storage->packs = config.storage.pack_slots;
  }
  Fleet(Fleet&&) noexcept = default;
  Fleet& operator=(Fleet&&) = default;

  [[nodiscard]] Time now() const { return clock.now(); }
  Sequence next_sequence() { return sequence = Sequence{static_cast<std::uint64_t>(sequence) + 1}; }

  /// With one pool for jobs, no name means that one.
  [[nodiscard]] Pool* pool_named(std::string_view name) {
    if (name.empty() && pools.size() == (storage ? 2U : 1U)) return &pools.front();
    for (Pool& pool : pools) {
      if (pool.config.name == name) return &pool;
    }
    return nullptr;
  }

  /// The first pool that can hold the job, if any, and what the job takes there.
  [[nodiscard]] std::pair<Pool*, Resources> route(const Job& job) {
    for (Pool& pool : pools) {
      if (&pool == storage) continue;
      if (const auto needs = needs_in(pool.config, job)) return {&pool, *needs};
    }
    return {nullptr, envelope(job.needs, {})};
  }

  [[nodiscard]] PendingLaunch* pending_launch(std::string_view token) {
    for (PendingLaunch& pending : launches) {
      if (pending.launch.token == token) return &pending;
    }
    return nullptr;
  }

  /// Holds a notice for the next plan.
  void report(Notice notice) {
    constexpr std::size_t most_held = 10'000;
    if (notices.size() < most_held) notices.push_back(std::move(notice));
  }

  /// Its `pools` have been moved into ours.
  Config config;
  /// Those of the config in order, then the storage hosts' if there are any.
  std::deque<Pool> pools{};
  Pool* storage = nullptr;
  Hosts hosts{};
  Jobs jobs{};
  std::vector<PendingLaunch> launches{};
  /// The cloud is throttling us.
  Backoff throttled{};
  /// The latest, oldest first.
  std::deque<CapacityEvent> capacity_events{};
  /// When a stuck job is next due to count as demand again.
  Time next_revival = never;

  Clock clock{};
  Sequence sequence{};
  View cloud_view{};
  View scheduler_view{};
  /// An earlier life's launches have been restored, or have had time to show in listings.
  bool earlier_launches_known = false;
  /// Stands for the state that was restored, whose clock this life may carry on from.
  std::uint64_t lineage = 0;
  std::uint64_t plans = 0;

  std::vector<Notice> notices{};
  Counters counters{};
};

}  // namespace detail
}  // namespace ebb
