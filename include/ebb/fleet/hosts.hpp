#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <unordered_map>
#include <utility>

#include "ebb/fleet/by_id.hpp"
#include "ebb/fleet/pool.hpp"

namespace ebb::detail {

[[nodiscard]] inline Phase phase_of(const ManagedHost& host) {
  if (host.intent == Intent::terminate) return Phase::leaving;
  if (host.intent == Intent::stop) return Phase::standby;
  if (host.scheduler == SchedulerState::unregistered) {
    return host.intent == Intent::serve && host.booting_since ? Phase::booting : Phase::lost;
  }
  if (host.intent == Intent::drain) return Phase::draining;
  return host.scheduler == SchedulerState::open ? Phase::open : Phase::booting;
}

/// Call after any change to a host, to keep what is derived from it current.
inline void refresh(ManagedHost& host) {
  host.phase = phase_of(host);
  const int max_builds = host.pool->config.max_builds;
  host.builds_left = max_builds == unlimited ? unlimited : std::max(max_builds - host.builds, 0);
  // Work that is not listed may be taking all of its room.
  if (host.busy && host.jobs.empty()) host.builds_left = 0;
  host.pool->rooms.update(host);
}

/// Forgets that the host was ever known to be cordoned or idle.
inline void void_evidence(ManagedHost& host) {
  host.cordon_confirmed.reset();
  host.cordon_answered.reset();
  host.proven_idle = false;
}

/// Decides that a host will take no more jobs, for good. The next plan sees to the cordon.
inline void retire(ManagedHost& host, const Reason& cause, Time now) {
  if (host.intent == Intent::serve) {
    host.intent = Intent::drain;
    host.draining_since = now;
    host.cause = cause;
    void_evidence(host);
  } else if (host.surplus) {
    host.cause = cause;
  }
  host.surplus = false;
  refresh(host);
}

/// Notes that the scheduler has the host, which ends its boot.
inline void mark_registered(ManagedHost& host, SchedulerState state, Time at) {
  if (host.booting_since) {
    Pool& pool = *host.pool;
    // Only a boot that we saw begin says how long boots take.
    if (host.order.is(Verb::launch, Outcome::Status::done) && host.order.sent_at != long_ago) {
      // One straggler, or a jump of the clock, must not set the pace.
      const Duration longest = pool.boot_time * 2 + std::chrono::minutes{5};
      const Duration took = std::clamp(at - host.order.sent_at, Duration{}, longest);
      pool.boot_time += (took - pool.boot_time) / 8;
    }
    host.booting_since.reset();
    host.idle_since = at;
    host.cloud = CloudState::running;
  }
  if (state == SchedulerState::open) void_evidence(host);
  if (host.scheduler == SchedulerState::unregistered) host.proven_idle = false;
  host.scheduler = state;
  host.reported_lost = false;
  refresh(host);
}

/// The host is stopped, and so runs nothing.
inline void mark_stopped(ManagedHost& host, CloudState state) {
  host.cloud = state;
  host.scheduler = SchedulerState::unregistered;
  host.busy = false;
  host.booting_since.reset();
  if (host.intent == Intent::serve) host.surplus = true;
  if (host.intent != Intent::terminate) host.intent = Intent::stop;
}

/// Every host that we own, and those that died lately.
class Hosts {
 public:
  [[nodiscard]] ManagedHost* find(const HostId& id) { return living_.find(id); }
  [[nodiscard]] const ManagedHost* find(const HostId& id) const { return living_.find(id); }
  /// When we took the host for dead, and `never` if we have not lately.
  [[nodiscard]] Time buried_at(const HostId& id) const {
    const auto found = dead_.find(id);
    return found == dead_.end() ? never : found->second;
  }
  [[nodiscard]] int count() const { return static_cast<int>(living_.size()); }

  ManagedHost& add(const HostId& id, Pool& pool, std::size_t offer, Time launched_at, Time now) {
    dead_.erase(id);
    ManagedHost& host = living_.touch(id);
    host.pool = &pool;
    host.offer = offer;
    host.capacity = pool.offers[offer].capacity;
    host.launched_at = launched_at;
    host.booting_since = launched_at;
    host.idle_since = now;
    host.unregistered_since = now;
    pool.hosts.push_back(&host);
    refresh(host);
    return host;
  }

  /// Gives the host a slot on its storage host, if that is known by now.
  void attach_to_parent(ManagedHost& host) {
    ManagedHost* parent = host.parent ? find(*host.parent) : nullptr;
    if (!parent) return;
    if (std::ranges::find(parent->attached, &host) != parent->attached.end()) return;
    parent->attached.push_back(&host);
    update_fill(*parent);
  }

  /// The host must hold no jobs. Unless it is `certainly_dead`, a listing may bring it back.
  void remove(ManagedHost& host, bool certainly_dead, Time now) {
    if (ManagedHost* parent = host.parent ? find(*host.parent) : nullptr) {
      std::erase(parent->attached, &host);
      update_fill(*parent);
    }
    for (ManagedHost* orphan : host.attached) orphan->neighbours.clear();
    host.pool->rooms.erase(host);
    std::erase(host.pool->hosts, &host);
    if (certainly_dead) bury(host.id, now);
    living_.erase(host);
  }

  void bury(const HostId& id, Time now) {
    if (dead_.try_emplace(id, now).second) burials_.emplace_back(now, id);
  }

  void forget_the_dead(Time before) {
    for (; !burials_.empty() && burials_.front().first < before; burials_.pop_front()) {
      const auto& [at, id] = burials_.front();
      if (buried_at(id) == at) dead_.erase(id);
    }
  }

 private:
  static void update_fill(const ManagedHost& parent) {
    if (!parent.pool->packs) return;
    const int slots = std::max(parent.pool->offers[parent.offer].slots, 1);
    for (ManagedHost* host : parent.attached) {
      host->storage_fill = static_cast<double>(parent.attached.size()) / slots;
      host->neighbours.assign(parent.attached.begin(), parent.attached.end());
    }
  }

  ById<ManagedHost> living_;
  std::unordered_map<HostId, Time> dead_;
  std::deque<std::pair<Time, HostId>> burials_;
};

}  // namespace ebb::detail
