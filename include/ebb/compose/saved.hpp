#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ebb/compose/archive.hpp"
#include "ebb/fleet/cloud_sync.hpp"
#include "ebb/predict/hash.hpp"

/// What outlives a restart. Hosts and jobs do not: listings rebuild them.
namespace ebb {

/// All that an autoscaler has learned. It can be large, so it is saved now and then.
struct SavedHistory {
  struct Pool {
    std::string name{};
    /// Empty until a boot has been measured.
    std::optional<Duration> boot_time{};
    double steered_share = 1;
    SavedPart sizer{};

    template <class Archive>
    void archive(Archive& a) {
      a(name, boot_time, steered_share, sizer);
    }
  };

  Time saved_at = long_ago;
  SavedPart estimator{};
  std::vector<Pool> pools{};

  template <class Archive>
  void archive(Archive& a) {
    a(saved_at, estimator, pools);
  }
};

/// The hosts that listings may not show yet. It is small, and must be saved after each launch is
/// committed and before that launch is sent.
struct SavedLaunches {
  /// A `HostId` of either kind.
  struct Name {
    std::int64_t number = 0;
    std::string text{};

    [[nodiscard]] static std::optional<Name> of(const std::optional<HostId>& id) {
      if (!id) return std::nullopt;
      return Name{id->number(), id->is_number() ? "" : id->text()};
    }
    [[nodiscard]] static std::optional<HostId> id_of(const std::optional<Name>& name) {
      if (!name) return std::nullopt;
      return name->text.empty() ? HostId{name->number} : HostId{name->text};
    }

    template <class Archive>
    void archive(Archive& a) {
      a(number, text);
    }
  };

  /// One host that a launch made, or else a launch that had no answer. Neither has its options.
  struct Entry {
    std::optional<Name> host{};
    std::string token{};
    std::string pool{};
    Offering offering{};
    Resources capacity{};
    Money hourly_price{};
    int count = 1;
    std::optional<Name> parent{};
    Time first_sent{};
    Time last_sent{};

    template <class Archive>
    void archive(Archive& a) {
      a(host, token, pool, offering.type, offering.zone, offering.market, capacity, hourly_price,
        count, parent, first_sent, last_sent);
    }
  };

  Time saved_at = long_ago;
  std::string owner{};
  /// False if the life that saved this could not vouch for those before it.
  bool complete = false;
  std::vector<Entry> entries{};

  template <class Archive>
  void archive(Archive& a) {
    a(saved_at, owner, complete, entries);
  }
};

namespace detail {

/// A step backwards counts as no time passing, across a restart too.
inline void resume_clock(Clock& clock, Time saved_at, Time now) {
  if (clock.advance(now) >= saved_at) return;
  clock = {};
  clock.advance(saved_at);
  clock.advance(now);
}

[[nodiscard]] inline SavedLaunches save_launches(const Fleet& fleet) {
  using Name = SavedLaunches::Name;
  SavedLaunches saved{fleet.now(), fleet.config.owner, fleet.earlier_launches_known};
  for (const PendingLaunch& pending : fleet.launches) {
    const Launch& launch = pending.launch;
    saved.entries.push_back({std::nullopt, launch.token, launch.pool, launch.offering,
                             launch.capacity, launch.hourly_price, launch.count,
                             Name::of(launch.parent), pending.first_sent, pending.last_sent});
  }
  const Timeouts& timeouts = fleet.config.timeouts;
  for (const Pool& pool : fleet.pools) {
    for (const ManagedHost* host : pool.hosts) {
      // A host that one listing has shown may still be missing from the next.
      const bool settled = host->cloud_listed_in != Sequence{} &&
                           fleet.now() - host->launched_at > timeouts.cloud_lag;
      if (settled || host->order.is(Verb::terminate, Outcome::Status::done)) continue;
      saved.entries.push_back({.host = Name::of(host->id),
                               .pool = pool.config.name,
                               .offering = pool.offers[host->offer].offering,
                               .parent = Name::of(host->parent),
                               .first_sent = host->launched_at,
                               .last_sent = fleet.now()});
    }
  }
  return saved;
}

inline void restore_host(Fleet& fleet, const SavedLaunches::Entry& entry) {
  const HostId id = *SavedLaunches::Name::id_of(entry.host);
  if (fleet.hosts.find(id) || fleet.hosts.buried_at(id) != never) return;
  const Time launched_at = fleet.clock.wall() - (fleet.now() - entry.first_sent);
  adopt(fleet, {.id = id,
                .pool = entry.pool,
                .offering = entry.offering,
                .launched_at = launched_at,
                .parent = SavedLaunches::Name::id_of(entry.parent)});
}

/// All of its hosts count as unseen, since listings will show again those that had been seen.
/// Having been sent before any listing of ours is what marks it as an earlier life's.
inline void restore_launch(Fleet& fleet, Pool& pool, const SavedLaunches::Entry& entry) {
  if (fleet.pending_launch(entry.token)) return;
  fleet.launches.push_back(
      {.launch = {entry.token, fleet.config.owner, entry.pool, pool.role, entry.offering,
                  entry.capacity, entry.hourly_price, entry.count,
                  SavedLaunches::Name::id_of(entry.parent), pool.config.launch_options},
       .pool = &pool,
       .offer = pool.offer_like(entry.offering),
       .first_sent = std::min(entry.first_sent, fleet.now() - Duration{1}),
       .last_sent = entry.last_sent,
       .retried = true,
       .outstanding = entry.count});
}

inline void restore_launches(Fleet& fleet, const SavedLaunches& saved) {
  if (saved.owner != fleet.config.owner) return;
  const Timeouts& timeouts = fleet.config.timeouts;
  bool complete = saved.complete;
  for (const SavedLaunches::Entry& entry : saved.entries) {
    fleet.lineage =
        FieldHash{}.with(static_cast<std::int64_t>(fleet.lineage)).with(entry.token).value();
    // By then the first listing will show whatever there is.
    if (fleet.now() - entry.last_sent >= std::max(timeouts.cloud_lag, timeouts.retry * 2)) continue;
    Pool* pool = fleet.pool_named(entry.pool);
    if (entry.host) {
      restore_host(fleet, entry);
    } else if (pool) {
      restore_launch(fleet, *pool, entry);
    } else {
      complete = false;
    }
  }
  attach_to_parents(fleet);
  fleet.earlier_launches_known = fleet.earlier_launches_known || complete;
}

}  // namespace detail
}  // namespace ebb
