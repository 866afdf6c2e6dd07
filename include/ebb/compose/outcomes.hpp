#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "ebb/compose/rules.hpp"

/// What sending an action, and hearing back, do to the fleet.
namespace ebb::detail {

[[nodiscard]] inline bool reaches(Scope scope, const Offering& refused, const Offering& other) {
  switch (scope) {
    case Scope::call:
      return false;
    case Scope::offering:
      return refused == other;
    case Scope::type:
      return refused.type == other.type;
    case Scope::zone:
      return refused.zone == other.zone;
    case Scope::market:
      return refused.market == other.market;
    case Scope::everything:
      break;
  }
  return true;
}

inline void back_off(Fleet& fleet, const Offering& refused, Scope scope) {
  using namespace std::chrono_literals;
  if (scope == Scope::call) {
    fleet.throttled.fail(fleet.now(), 5s, 1min);
    return;
  }
  for (Pool& pool : fleet.pools) {
    for (std::size_t i = 0; i < pool.offers.size(); ++i) {
      if (!reaches(scope, refused, pool.offers[i].offering)) continue;
      pool.health[i].refused.fail(fleet.now(), 1min, 5min);
    }
  }
  constexpr std::size_t most_kept = 1000;
  fleet.capacity_events.push_back({fleet.clock.wall(), refused, scope});
  if (fleet.capacity_events.size() > most_kept) fleet.capacity_events.pop_front();
}

/// Enters a launch in the ledger, or notes that it is being tried again.
inline PendingLaunch& send_launch(Fleet& fleet, Pool& pool, const Action& action) {
  PendingLaunch* pending = fleet.pending_launch(action.launch.token);
  if (pending && action.planned <= pending->last_planned) return *pending;
  if (pending) {
    pending->retried = true;
  } else {
    pending =
        &fleet.launches.emplace_back(PendingLaunch{.launch = action.launch,
                                                   .pool = &pool,
                                                   .offer = pool.offer_like(action.launch.offering),
                                                   .first_sent = fleet.now(),
                                                   .outstanding = action.launch.count});
    pool.last_grown = fleet.now();
  }
  pending->last_sent = fleet.now();
  pending->last_planned = action.planned;
  fleet.next_sequence();
  return *pending;
}

inline void add_launched_host(Fleet& fleet, const PendingLaunch& pending, const HostId& id) {
  if (fleet.hosts.find(id) || fleet.hosts.buried_at(id) != never) return;
  // Any try may have made it. Lags count from the last, and a boot is timed only if there was one.
  ManagedHost& host =
      fleet.hosts.add(id, *pending.pool, pending.offer, pending.last_sent, fleet.now());
  if (!pending.retried) host.order.sent_at = pending.first_sent;
  host.cloud_news = fleet.next_sequence();
  host.parent = pending.launch.parent;
  fleet.hosts.attach_to_parent(host);
  if (is_inherited(fleet, pending)) inherit(fleet, host);
}

inline void answer_launch(Fleet& fleet, Pool& pool, const Action& action, const Outcome& outcome) {
  PendingLaunch& pending = send_launch(fleet, pool, action);
  // A slow call may have arrived at any time up to its answer.
  pending.last_sent = fleet.now();
  if (outcome.status == Outcome::Status::unknown) return;
  const bool done = outcome.status == Outcome::Status::done;
  for (const HostId& id : outcome.hosts) add_launched_host(fleet, pending, id);
  // With no ids, only listings can say what the launch made.
  if (done && outcome.hosts.empty()) return;
  if (std::ssize(outcome.hosts) < action.launch.count) {
    back_off(fleet, action.launch.offering, outcome.scope);
  } else {
    pool.health[pending.offer].refused.clear();
    fleet.throttled.clear();
  }
  // That one try was refused says nothing of another that had no answer.
  if (done || !pending.retried)
    fleet.launches.erase(fleet.launches.begin() + (&pending - fleet.launches.data()));
}

inline void start_draining(ManagedHost& host, const Reason& cause, Time now) {
  retire(host, cause, now);
  host.surplus = cause.why != Why::too_old && cause.why != Why::making_way;
  (cause.why == Why::too_old ? host.pool->last_rotation : host.pool->last_shrunk) = now;
}

inline void doubt_cordon(const Fleet& fleet, ManagedHost& host) {
  void_evidence(host);
  host.scheduler_settles_at = fleet.now() + fleet.config.timeouts.scheduler_lag;
}

inline void send_order(Fleet& fleet, ManagedHost& host, const Action& action) {
  const Time now = fleet.now();
  host.order = {action.verb, Outcome::Status::unknown, action.planned, now};
  fleet.next_sequence();
  switch (action.verb) {
    case Verb::cordon:
      if (host.intent == Intent::serve) start_draining(host, action.reason, now);
      void_evidence(host);
      break;
    case Verb::uncordon:
      doubt_cordon(fleet, host);
      if (host.intent == Intent::drain && host.surplus) host.intent = Intent::serve;
      host.pool->last_grown = now;
      break;
    case Verb::terminate:
      host.intent = Intent::terminate;
      break;
    case Verb::stop:
      if (host.intent != Intent::terminate) host.intent = Intent::stop;
      host.cloud_settles_at = now + fleet.config.timeouts.cloud_lag;
      break;
    case Verb::resume:
      if (host.intent == Intent::stop) host.intent = Intent::serve;
      doubt_cordon(fleet, host);
      host.cloud = CloudState::pending;
      host.cloud_news = host.scheduler_news = fleet.sequence;
      host.cloud_settles_at = now + fleet.config.timeouts.cloud_lag;
      host.booting_since = host.unregistered_since = host.pool->last_grown = now;
      break;
    case Verb::launch:
      break;
  }
  if (action.verb != Verb::cordon && action.verb != Verb::stop) host.surplus = false;
  refresh(host);
}

inline void take_success(Fleet& fleet, ManagedHost& host) {
  const Verb verb = host.order.verb;
  if (verb == Verb::stop) {
    mark_stopped(host, CloudState::stopped);
    host.cloud_news = fleet.sequence;
  }
  if (verb != Verb::cordon && verb != Verb::uncordon) return;
  host.scheduler_news = fleet.sequence;
  if (verb == Verb::cordon) {
    host.cordon_confirmed = host.cordon_answered = fleet.sequence;
  }
  if (host.scheduler == SchedulerState::unregistered) return;
  host.scheduler = verb == Verb::cordon ? SchedulerState::cordoned : SchedulerState::open;
}

inline void take_refusal(Fleet& fleet, ManagedHost& host, Scope scope) {
  switch (host.order.verb) {
    case Verb::cordon:
      host.cordon_answered = fleet.sequence;
      if (host.surplus && host.scheduler == SchedulerState::open) {
        host.intent = Intent::serve;
        host.surplus = false;
      }
      break;
    case Verb::uncordon:
      if (scope == Scope::everything) host.pool->can_reopen = false;
      retire(host, host.cause, fleet.now());
      break;
    case Verb::stop:
      if (scope == Scope::everything) host.pool->config.standby.reset();
      if (host.intent == Intent::stop) host.intent = Intent::drain;
      host.surplus = false;
      break;
    case Verb::resume:
      mark_stopped(host, CloudState::stopped);
      // A host that the cloud has no room to start must not keep the place of one that it has.
      if (scope != Scope::call) retire(host, {Why::reclaimed}, fleet.now());
      break;
    case Verb::terminate:
    case Verb::launch:
      break;
  }
}

/// A call may have arrived at any time up to its answer, even after a later one, and listings may
/// take a while longer to show it.
inline void allow_for_lag(const Fleet& fleet, ManagedHost& host, Verb verb) {
  const Timeouts& timeouts = fleet.config.timeouts;
  if (verb == Verb::uncordon) doubt_cordon(fleet, host);
  if (verb == Verb::cordon && host.scheduler == SchedulerState::unregistered) {
    // It may have registered, and taken a job, just before.
    host.scheduler_settles_at = fleet.now() + timeouts.scheduler_lag;
  }
  if (verb == Verb::stop || verb == Verb::resume) {
    host.cloud_settles_at = fleet.now() + timeouts.cloud_lag;
  }
}

[[nodiscard]] inline bool is_current(const Order& order, const Action& action) {
  return order.verb == action.verb && order.planned == action.planned;
}

[[nodiscard]] inline bool commit_launch(Fleet& fleet, const Action& action) {
  Pool* pool = fleet.pool_named(action.launch.pool);
  const PendingLaunch* pending = fleet.pending_launch(action.launch.token);
  const bool outdated =
      pending ? action.planned <= pending->last_planned : action.reason.why == Why::retry;
  if (!pool || outdated || !may_launch(fleet, *pool, action.launch, pending != nullptr))
    return false;
  send_launch(fleet, *pool, action);
  return true;
}

[[nodiscard]] inline bool commit(Fleet& fleet, const Action& action) {
  if (action.verb == Verb::launch) return commit_launch(fleet, action);
  ManagedHost* host = fleet.hosts.find(action.host);
  if (!host || action.planned <= host->order.planned || !permits(fleet, action.verb, *host))
    return false;
  send_order(fleet, *host, action);
  return true;
}

inline void record(Fleet& fleet, const Action& action, const Outcome& outcome) {
  if (action.verb == Verb::launch) {
    if (Pool* pool = fleet.pool_named(action.launch.pool))
      answer_launch(fleet, *pool, action, outcome);
    return;
  }
  ManagedHost* host = fleet.hosts.find(action.host);
  if (!host) return;
  if (action.planned > host->order.planned) send_order(fleet, *host, action);
  allow_for_lag(fleet, *host, action.verb);
  if (!is_current(host->order, action)) return;
  if (host->order.status != Outcome::Status::unknown || outcome.status == Outcome::Status::unknown)
    return;
  host->order.status = outcome.status;
  fleet.next_sequence();
  if (outcome.status == Outcome::Status::done) {
    take_success(fleet, *host);
  } else {
    take_refusal(fleet, *host, outcome.scope);
  }
  refresh(*host);
}

}  // namespace ebb::detail
