#pragma once

#include <algorithm>

#include "ebb/compose/guard.hpp"

/// The part of a plan that no policy has a say in: seeing through what was already decided.
namespace ebb::detail {

[[nodiscard]] inline bool needs_cordon(const ManagedHost& host) {
  if (is_judged_by_cloud(host)) return false;
  return host.scheduler == SchedulerState::unregistered ? !host.cordon_answered
                                                        : !host.cordon_confirmed;
}

/// A terminate that was accepted is sent again only if listings go on showing the host.
[[nodiscard]] inline bool is_as_good_as_gone(const Fleet& fleet, const ManagedHost& host) {
  return host.order.is(Verb::terminate, Outcome::Status::done) &&
         fleet.cloud_view.ticket.requested_at <=
             host.order.sent_at + fleet.config.timeouts.cloud_lag;
}

inline void see_off(Guard& guard, ManagedHost& host) {
  const Fleet& fleet = guard.fleet();
  if (wakes_cordoned(host)) guard.order(Verb::uncordon, host, {Why::standby});
  if (host.intent == Intent::serve || is_as_good_as_gone(fleet, host)) return;
  if (host.intent == Intent::stop) {
    // A stop with no answer may still land, so that host can never be trusted with a job again.
    const bool in_doubt = host.cloud != CloudState::stopping && !guard.must_pause(Verb::stop, host);
    if (host.cloud == CloudState::stopped ? is_fit_for_standby(fleet, host) : !in_doubt) return;
  }
  if (needs_cordon(host)) {
    guard.order(Verb::cordon, host, host.cause);
  } else if (!host.has_work() && (!host.surplus || host.phase != Phase::draining)) {
    const bool again = host.intent == Intent::terminate;
    guard.order(
        Verb::terminate, host,
        again ? Reason{Why::retry, to_seconds(fleet.now() - host.order.sent_at)} : host.cause);
  }
}

/// For this long an unanswered launch is tried again, and counts as supply.
[[nodiscard]] inline bool is_still_hoped_for(const Fleet& fleet, const PendingLaunch& pending) {
  return fleet.now() - pending.first_sent <
         pending.pool->boot_time + fleet.config.timeouts.retry * 4;
}

inline void make_way(Guard& guard) {
  const Pool* starved = most_starved(guard.fleet());
  ManagedHost* host = starved ? host_in_the_way(guard.fleet(), *starved) : nullptr;
  if (!host) return;
  guard.order(host->phase == Phase::open ? Verb::cordon : Verb::terminate, *host,
              {Why::making_way});
}

inline void keep_up(Guard& guard) {
  Fleet& fleet = guard.fleet();
  const Time now = fleet.now();
  for (Pool& pool : fleet.pools) {
    for (ManagedHost* host : pool.hosts) see_off(guard, *host);
  }
  make_way(guard);
  for (const PendingLaunch& pending : fleet.launches) {
    // Once some of its hosts have been seen, the launch is known to have arrived.
    if (pending.outstanding == pending.launch.count && is_still_hoped_for(fleet, pending) &&
        now - pending.last_sent >= fleet.config.timeouts.retry) {
      guard.retry(pending);
    }
  }
  if (!has_seen_both_sides(fleet)) guard.want_listing();
  if (fleet.cloud_view.coverage != Coverage::complete)
    guard.notify(Notice::Kind::cloud_view_incomplete);
  if (fleet.scheduler_view.coverage != Coverage::complete)
    guard.notify(Notice::Kind::scheduler_view_incomplete);
}

}  // namespace ebb::detail
