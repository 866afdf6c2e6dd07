#pragma once

#include <algorithm>
#include <vector>

#include "ebb/fleet/changes.hpp"

/// Brings the fleet into line with what the cloud really has.
namespace ebb::detail {

/// Takes a listing as the latest view, unless one that was requested later has overtaken it.
[[nodiscard]] inline bool accept(View& view, const ListingTicket& ticket, Coverage coverage) {
  if (ticket.sequence <= view.ticket.sequence) return false;
  view.ticket = ticket;
  view.coverage = coverage;
  if (coverage == Coverage::complete) view.last_complete = ticket.requested_at;
  return coverage != Coverage::failed;
}

/// An earlier life may have orders for the host on their way, and may have run jobs on it.
inline void inherit(Fleet& fleet, ManagedHost& host) {
  const Time now = fleet.now();
  ++host.pool->inherited;
  host.cloud_settles_at = now + fleet.config.timeouts.cloud_lag;
  host.scheduler_settles_at = now + fleet.config.timeouts.scheduler_lag;
  if (now - host.launched_at > host.pool->boot_time) host.builds = 1;
  refresh(host);
  if (host.builds_left == 0) retire(host, {Why::worn_out, 1, 1}, now);
}

/// This life launches nothing before its first listing.
[[nodiscard]] inline bool is_inherited(const Fleet& fleet, const PendingLaunch& pending) {
  return pending.first_sent < fleet.cloud_view.first_usable;
}

[[nodiscard]] inline bool is_stopped(CloudState state) {
  return state == CloudState::stopping || state == CloudState::stopped;
}

/// Takes on a host that carries our owner but that we have no record of.
inline ManagedHost* adopt(Fleet& fleet, const CloudHost& listed) {
  const Time now = fleet.now();
  const Time buried_at = fleet.hosts.buried_at(listed.id);
  Pool* pool = fleet.pool_named(listed.pool);
  PendingLaunch* pending = fleet.pending_launch(listed.token);
  // The cloud's clock may differ from ours, so our own record comes first.
  const Time stamped = listed.launched_at ? fleet.clock.steady(*listed.launched_at) : now;
  const Time launched_at = std::min(pending ? pending->last_sent : stamped, now);
  Pool& home = pool ? *pool : fleet.pools.front();
  ManagedHost& host =
      fleet.hosts.add(listed.id, home, home.offer_like(listed.offering), launched_at, now);
  host.parent = listed.parent;
  if (is_stopped(listed.state)) mark_stopped(host, listed.state);
  refresh(host);
  if (pending) pending->outstanding = std::max(pending->outstanding - 1, 0);
  if (!pending || is_inherited(fleet, *pending)) inherit(fleet, host);
  if (!pool) retire(host, {Why::no_such_pool}, now);
  if (buried_at != never) retire(host, {Why::retry, to_seconds(now - buried_at)}, now);
  return &host;
}

inline void take_cloud_state(ManagedHost& host, CloudState state, const ListingTicket& ticket) {
  const bool was_stopped = host.intent == Intent::stop || is_stopped(host.cloud);
  // Until then the listing may be showing any earlier stop or resume.
  if ((is_stopped(state) || was_stopped) && ticket.requested_at < host.cloud_settles_at) return;
  host.cloud = state;
  if (is_stopped(state)) {
    mark_stopped(host, state);
  } else if (was_stopped) {
    // The stop did not take, or someone else undid it.
    if (host.intent == Intent::stop) host.intent = Intent::drain;
    host.surplus = false;
    host.unregistered_since = ticket.requested_at;
    void_evidence(host);
  } else if (host.pool->role == Role::storage && state == CloudState::running) {
    mark_registered(host, SchedulerState::open, ticket.requested_at);
  }
  refresh(host);
}

/// A listing that is too new to be lagging outweighs whatever made us think a host dead.
[[nodiscard]] inline bool is_known_dead(const Fleet& fleet, const HostId& id,
                                        const ListingTicket& ticket, Coverage coverage) {
  const Time buried_at = fleet.hosts.buried_at(id);
  return buried_at != never && (coverage == Coverage::stale ||
                                ticket.requested_at <= buried_at + fleet.config.timeouts.cloud_lag);
}

/// A host is gone only once listings have lacked it for longer than they can lag.
inline void drop_the_missing(Fleet& fleet, const ListingTicket& ticket) {
  const Time asked = ticket.requested_at;
  const Duration lag = fleet.config.timeouts.cloud_lag;
  std::vector<ManagedHost*> gone;
  for (Pool& pool : fleet.pools) {
    for (ManagedHost* host : pool.hosts) {
      if (host->cloud_listed_in == ticket.sequence || host->cloud_news > ticket.sequence) continue;
      // That a new host is not listed yet says nothing at all.
      if (!host->missing_since && asked >= host->launched_at + lag) host->missing_since = asked;
      if (host->order.is(Verb::terminate, Outcome::Status::done) ||
          asked >= host->missing_since.value_or(never) + lag) {
        gone.push_back(host);
      }
    }
  }
  for (ManagedHost* host : gone) remove_host(fleet, *host, host->intent == Intent::terminate);
}

inline void attach_to_parents(Fleet& fleet) {
  for (Pool& pool : fleet.pools) {
    for (ManagedHost* host : pool.hosts) fleet.hosts.attach_to_parent(*host);
  }
}

/// Drains the hosts whose storage is going, or went before we knew of them.
inline void retire_orphans(Fleet& fleet, const ListingTicket& ticket) {
  for (Pool& pool : fleet.pools) {
    for (ManagedHost* host : pool.hosts) {
      if (!host->parent || ticket.requested_at < host->cloud_settles_at) continue;
      const ManagedHost* parent = fleet.hosts.find(*host->parent);
      if (!parent || parent->intent != Intent::serve)
        retire(*host, {Why::storage_lost}, fleet.now());
    }
  }
}

inline void settle_launches(Fleet& fleet, const ListingTicket& ticket, bool complete) {
  std::erase_if(fleet.launches, [&](const PendingLaunch& pending) {
    const Timeouts& timeouts = fleet.config.timeouts;
    const Time visible_by = pending.last_sent + std::max(timeouts.cloud_lag, timeouts.retry * 2);
    return pending.outstanding == 0 || (complete && ticket.requested_at >= visible_by);
  });
}

inline void reconcile(Fleet& fleet, const ListingTicket& ticket, const CloudListing& listing) {
  if (!accept(fleet.cloud_view, ticket, listing.coverage)) return;
  for (const CloudHost& listed : listing.hosts) {
    if (listed.owner != fleet.config.owner) continue;
    ManagedHost* host = fleet.hosts.find(listed.id);
    if (listed.state == CloudState::terminated) {
      if (host) remove_host(fleet, *host, true);
      fleet.hosts.bury(listed.id, fleet.now());
      continue;
    }
    if (!host && is_known_dead(fleet, listed.id, ticket, listing.coverage)) continue;
    if (!host) host = adopt(fleet, listed);
    if (listing.coverage == Coverage::stale) continue;
    host->cloud_listed_in = ticket.sequence;
    host->missing_since.reset();
    if (host->cloud_news < ticket.sequence) take_cloud_state(*host, listed.state, ticket);
  }
  attach_to_parents(fleet);
  const bool complete = listing.coverage == Coverage::complete;
  if (complete) {
    fleet.cloud_view.first_usable = std::min(fleet.cloud_view.first_usable, ticket.requested_at);
    const Time lag_over = fleet.cloud_view.first_usable + fleet.config.timeouts.cloud_lag;
    if (ticket.requested_at >= lag_over) fleet.earlier_launches_known = true;
    drop_the_missing(fleet, ticket);
    if (fleet.storage) retire_orphans(fleet, ticket);
  }
  settle_launches(fleet, ticket, complete);
}

}  // namespace ebb::detail
