#pragma once

#include <algorithm>

#include "ebb/fleet/expiry.hpp"

/// What may be done to the fleet, whatever any policy wants. Checked when an action is planned,
/// and again just before it is sent.
namespace ebb::detail {

[[nodiscard]] inline bool is_trusted(const View& view, const Fleet& fleet) {
  return view.coverage == Coverage::complete &&
         fleet.now() - view.ticket.requested_at <= fleet.config.timeouts.listing_expiry;
}

/// Compute hosts that have been asked for on this storage host, and have not been seen yet.
[[nodiscard]] inline int attaching_to(const Fleet& fleet, const HostId& storage) {
  int hosts = 0;
  for (const PendingLaunch& pending : fleet.launches) {
    if (pending.launch.parent == storage) hosts += pending.outstanding;
  }
  return hosts;
}

/// Whether hosts may be attached to it. What an earlier life did with it must first have shown.
[[nodiscard]] inline bool takes_attachments(const Fleet& fleet, const ManagedHost& storage) {
  // The reply to a repeated launch names what the first try made, even if that has since gone.
  const bool exists = storage.order.sent_at != long_ago || storage.cloud_listed_in != Sequence{};
  return exists && storage.intent == Intent::serve && !storage.missing_since &&
         fleet.cloud_view.last_complete >= storage.cloud_settles_at;
}

[[nodiscard]] inline int free_slots(const Fleet& fleet, const ManagedHost& storage) {
  return storage.pool->offers[storage.offer].slots - static_cast<int>(storage.attached.size()) -
         attaching_to(fleet, storage.id);
}

/// New storage is kept while jobs wait, since a sizer may ask for their hosts only now and then.
[[nodiscard]] inline bool is_awaited(const Fleet& fleet, const ManagedHost& host) {
  const auto awaits = [](const Pool& pool) {
    return pool.config.needs_storage && !pool.queue.empty();
  };
  return host.pool == fleet.storage && host.intent == Intent::serve &&
         fleet.now() - host.launched_at < fleet.config.timeouts.stuck_job &&
         std::ranges::any_of(fleet.pools, awaits);
}

/// Storage and stopped hosts are unknown to the scheduler, so only the cloud can vouch for them.
[[nodiscard]] inline bool is_judged_by_cloud(const ManagedHost& host) {
  return host.pool->role == Role::storage || host.cloud == CloudState::stopped;
}

[[nodiscard]] inline bool may_destroy(const Fleet& fleet, const ManagedHost& host) {
  if (host.has_work() || !is_trusted(fleet.cloud_view, fleet)) return false;
  if (is_judged_by_cloud(host)) {
    return fleet.cloud_view.ticket.requested_at >= host.cloud_settles_at &&
           attaching_to(fleet, host.id) == 0;
  }
  return host.proven_idle && is_trusted(fleet.scheduler_view, fleet);
}

/// Whether listings requested now could let the host be destroyed.
[[nodiscard]] inline bool listing_would_help(const Fleet& fleet, const ManagedHost& host) {
  if (host.has_work()) return false;
  if (is_judged_by_cloud(host)) return fleet.now() >= host.cloud_settles_at;
  return could_prove_idle(host, {Sequence{~std::uint64_t{}}, fleet.now()}, fleet.config.timeouts);
}

[[nodiscard]] inline bool is_too_old(const ManagedHost& host, Time now) {
  return now - host.launched_at >= host.pool->config.max_age;
}

[[nodiscard]] inline bool may_reopen(const Fleet& fleet, const ManagedHost& host) {
  return host.phase == Phase::draining && host.surplus && host.pool->can_reopen &&
         !host.missing_since && !is_too_old(host, fleet.now());
}

[[nodiscard]] inline bool is_fit_for_standby(const Fleet& fleet, const ManagedHost& host) {
  const bool orphaned = host.parent && fleet.hosts.find(*host.parent) == nullptr;
  return host.surplus && host.builds_left > 0 && host.pool->config.standby && !orphaned &&
         !is_too_old(host, fleet.now());
}

[[nodiscard]] inline bool may_resume(const Fleet& fleet, const ManagedHost& host) {
  // An earlier life's terminate may still be on its way.
  const bool is_settled = host.order.verb != Verb::launch || fleet.now() >= host.cloud_settles_at;
  return host.intent == Intent::stop && host.cloud == CloudState::stopped && is_settled &&
         !host.missing_since && is_fit_for_standby(fleet, host);
}

[[nodiscard]] inline bool wakes_cordoned(const ManagedHost& host) {
  return is_waking(host) && host.scheduler == SchedulerState::cordoned;
}

[[nodiscard]] inline bool permits(const Fleet& fleet, Verb verb, const ManagedHost& host) {
  switch (verb) {
    case Verb::cordon:
      return host.pool->role == Role::compute;
    case Verb::uncordon:
      return may_reopen(fleet, host) || wakes_cordoned(host);
    case Verb::resume:
      return may_resume(fleet, host);
    case Verb::stop:
      return host.intent == Intent::drain && may_destroy(fleet, host);
    case Verb::terminate:
      return may_destroy(fleet, host);
    case Verb::launch:
      break;
  }
  return false;
}

[[nodiscard]] inline bool has_seen_both_sides(const Fleet& fleet) {
  return fleet.cloud_view.first_usable != never && fleet.scheduler_view.first_usable != never;
}

/// How many more hosts the size limits allow in a pool, and in the cluster.
struct Headroom {
  int pool = 0;
  int cluster = 0;

  [[nodiscard]] int least() const { return std::max(std::min(pool, cluster), 0); }
  friend Headroom operator-(Headroom a, Headroom b) {
    return {a.pool - b.pool, a.cluster - b.cluster};
  }
};

[[nodiscard]] inline Headroom headroom(const Fleet& fleet, const Pool& pool) {
  if (!has_seen_both_sides(fleet)) return {};
  Headroom left{pool.config.max_hosts - static_cast<int>(pool.hosts.size()),
                fleet.config.max_hosts - fleet.hosts.count()};
  for (const PendingLaunch& pending : fleet.launches) {
    left.cluster -= pending.outstanding;
    if (pending.pool == &pool) left.pool -= pending.outstanding;
  }
  if (!fleet.earlier_launches_known) {
    // Half of what seems to be left is set aside for launches that listings may not show yet.
    int inherited = 0;
    for (const Pool& each : fleet.pools) inherited += each.inherited;
    left.pool -= std::max(pool.config.max_hosts - pool.inherited, 0) / 2;
    left.cluster -= std::max(fleet.config.max_hosts - inherited, 0) / 2;
  }
  return left;
}

/// A launch that is being tried again has its room already, unless that was given up.
[[nodiscard]] inline bool may_launch(const Fleet& fleet, const Pool& pool, const Launch& launch,
                                     bool again) {
  const int more = again ? 0 : launch.count;
  if (launch.parent) {
    const ManagedHost* parent = fleet.hosts.find(*launch.parent);
    if (!parent || !takes_attachments(fleet, *parent)) return false;
    if (free_slots(fleet, *parent) < more) return false;
  }
  const Headroom left = headroom(fleet, pool);
  return has_seen_both_sides(fleet) && more <= std::min(left.pool, left.cluster);
}

}  // namespace ebb::detail
