#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "ebb/compose/starvation.hpp"
#include "ebb/predict/hash.hpp"

namespace ebb::detail {

/// The only way into a `Plan`. It drops or trims whatever the rules forbid.
class Guard {
 public:
  explicit Guard(Fleet& fleet) : fleet_{fleet} {
    ++fleet.plans;
    for (Pool& pool : fleet.pools) note_starvation(fleet, pool);
  }

  [[nodiscard]] Fleet& fleet() const { return fleet_; }
  [[nodiscard]] bool has_plans_for(const ManagedHost& host) const {
    return host.planned_in == fleet_.plans;
  }

  /// Whether an order of this kind was sent so lately that another would be hasty.
  [[nodiscard]] bool must_pause(Verb verb, const ManagedHost& host) const {
    return host.order.verb == verb &&
           fleet_.now() - host.order.sent_at < fleet_.config.timeouts.retry;
  }

  bool order(Verb verb, ManagedHost& host, const Reason& reason) {
    if (has_plans_for(host) || must_pause(verb, host) || is_awaited(fleet_, host)) return false;
    if (!permits(fleet_, verb, host)) {
      if (is_destructive(verb) && listing_would_help(fleet_, host)) want_listing();
      return false;
    }
    host.planned_in = fleet_.plans;
    plan_.actions.push_back(
        {.verb = verb, .host = host.id, .reason = reason, .planned = fleet_.sequence});
    return true;
  }

  /// What the size limits leave, once the launches of this plan are counted.
  [[nodiscard]] Headroom room(const Pool& pool) const {
    Headroom left = headroom(fleet_, pool);
    for (const Action& action : plan_.actions) {
      if (!adds_hosts(action)) continue;
      left.cluster -= action.launch.count;
      if (action.launch.pool == pool.config.name) left.pool -= action.launch.count;
    }
    return left;
  }

  /// How many hosts of this offer could still be launched in this plan.
  [[nodiscard]] int allowance(const Pool& pool, std::size_t offer) const {
    if (offer >= pool.offers.size() || !pool.offers[offer].available) return 0;
    const Headroom left = room(pool) - room_kept_from(fleet_, pool, pool.offers[offer]);
    const bool on_probation = pool.health[offer].broken.on_probation();
    if (pool.config.max_booting == unlimited && !on_probation) return left.least();
    int booting = 0;
    int probing = 0;
    const auto count_booting = [&](int hosts, const Offering& offering) {
      booting += hosts;
      probing += offering == pool.offers[offer].offering ? hosts : 0;
    };
    for (const Action& action : plan_.actions) {
      if (adds_hosts(action) && action.launch.pool == pool.config.name) {
        count_booting(action.launch.count, action.launch.offering);
      }
    }
    for (const PendingLaunch& pending : fleet_.launches) {
      if (pending.pool == &pool) count_booting(pending.outstanding, pending.launch.offering);
    }
    for (const ManagedHost* host : pool.hosts) {
      if (host->phase == Phase::booting && host->booting_since)
        count_booting(1, pool.offers[host->offer].offering);
    }
    // An offer whose hosts were useless proves itself with one host at a time.
    return std::max(0, std::min({left.least(), pool.config.max_booting - booting,
                                 on_probation ? 1 - probing : unlimited}));
  }

  /// Returns how many of the hosts it allowed.
  int launch(const Pool& pool, std::size_t offer, int count, Reason reason,
             const std::optional<HostId>& parent = {}) {
    // That reason marks a launch as counted already, so it is not a policy's to give.
    if (reason.why == Why::retry) reason.why = Why::policy;
    count = std::min(count, allowance(pool, offer));
    if (count <= 0) return 0;
    const Offer& bought = pool.offers[offer];
    for (Action& action : plan_.actions) {
      if (action.verb == Verb::launch && action.reason == reason &&
          action.launch.parent == parent && action.launch.pool == pool.config.name &&
          action.launch.offering == bought.offering) {
        action.launch.count += count;
        return count;
      }
    }
    plan_.actions.push_back(
        {.verb = Verb::launch,
         .launch = {next_token(pool, offer, count), fleet_.config.owner, pool.config.name,
                    pool.role, bought.offering, bought.capacity, bought.hourly_price, count, parent,
                    pool.config.launch_options},
         .reason = reason,
         .planned = fleet_.sequence});
    return count;
  }

  /// Sends a launch that had no answer again, unchanged.
  void retry(const PendingLaunch& pending) {
    if (!may_launch(fleet_, *pending.pool, pending.launch, true)) return;
    plan_.actions.push_back({.verb = Verb::launch,
                             .launch = pending.launch,
                             .reason = {Why::retry, to_seconds(fleet_.now() - pending.last_sent)},
                             .planned = fleet_.sequence});
  }

  void want_listing() { plan_.wants_listing = true; }
  void notify(Notice::Kind kind, const std::string& pool = {}) {
    plan_.notices.push_back({kind, pool});
  }

  [[nodiscard]] Plan finish() && {
    plan_.notices.insert(plan_.notices.end(), fleet_.notices.begin(), fleet_.notices.end());
    fleet_.notices.clear();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] static bool adds_hosts(const Action& action) {
    return action.verb == Verb::launch && action.reason.why != Why::retry;
  }

  /// The time sets it apart from the tokens of earlier lives, and the sequence from this life's.
  /// Should both repeat, a launch of something else still gets another.
  [[nodiscard]] std::string next_token(const Pool& pool, std::size_t offer, int count) const {
    const FieldHash hash = FieldHash{}
                               .with(fleet_.config.owner)
                               .with(pool.config.name)
                               .with(static_cast<std::int64_t>(offer))
                               .with(std::int64_t{count})
                               .with(static_cast<std::int64_t>(fleet_.config.incarnation))
                               .with(static_cast<std::int64_t>(fleet_.lineage))
                               .with(fleet_.cloud_view.first_usable.time_since_epoch().count())
                               .with(fleet_.now().time_since_epoch().count())
                               .with(static_cast<std::int64_t>(fleet_.sequence))
                               .with(std::ssize(plan_.actions));
    return "ebb-" + std::to_string(hash.value());
  }

  Fleet& fleet_;
  Plan plan_;
};

}  // namespace ebb::detail
