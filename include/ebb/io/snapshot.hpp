#pragma once

#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ebb/compose/saved.hpp"
#include "ebb/control/controller.hpp"
#include "ebb/io/json/read.hpp"
#include "ebb/io/json/write.hpp"

namespace ebb::io {

/// A listing from each side, as `ebb plan` takes them.
struct Snapshot {
  Time at{};
  CloudListing cloud{};
  SchedulerListing scheduler{};
};

[[nodiscard]] inline Json as_json(const Snapshot& snapshot) {
  return {{"at", as_json(snapshot.at)},
          {"cloud", as_json(snapshot.cloud)},
          {"scheduler", as_json(snapshot.scheduler)}};
}

/// One that gives no time is taken to be of `now`. Throws `InputError`.
[[nodiscard]] inline Snapshot read_snapshot(const Table& object, Time now) {
  return {object.get("at", parse_time).value_or(now),
          read_cloud_listing(object.require_table("cloud")),
          read_scheduler_listing(object.require_table("scheduler"))};
}

struct KeptHost {
  HostId id{};
  Reason reason{};
  /// Empty for a host that is not ours.
  std::optional<Host> state{};
};

/// What an autoscaler would do with a snapshot, and why.
struct Explanation {
  Plan plan{};
  /// The hosts that would be terminated or stopped next, if cordons held and nothing else changed.
  std::vector<Action> next{};
  /// Every listed host that `plan` has no action for.
  std::vector<KeptHost> kept{};
};

namespace detail {

template <Plans A>
[[nodiscard]] Plan plan_for(A& scaler, const Snapshot& snapshot) {
  const ListingTicket ticket = scaler.begin_listing(snapshot.at);
  scaler.sync(ticket, snapshot.cloud);
  scaler.sync(ticket, snapshot.scheduler);
  return scaler.plan(snapshot.at);
}

/// No host is destroyed on the listing that first shows it, so one plan tells half the story.
template <Plans A>
[[nodiscard]] std::vector<Action> after_cordons(A& scaler, const Plan& plan, Snapshot snapshot,
                                                Duration lag) {
  std::unordered_set<HostId> cordoned;
  for (const Action& action : plan.actions) {
    if (action.verb != Verb::cordon) continue;
    scaler.record(action, Outcome::done(), snapshot.at);
    cordoned.insert(action.host);
  }
  for (SchedulerHost& host : snapshot.scheduler.hosts) {
    host.cordoned = host.cordoned || cordoned.contains(host.id);
  }
  snapshot.at += lag;
  std::vector<Action> actions = plan_for(scaler, snapshot).actions;
  std::erase_if(actions, [](const Action& action) { return !is_destructive(action.verb); });
  return actions;
}

}  // namespace detail

/// Uses up a new autoscaler made from `config`. No launch is taken to be under way.
template <Plans A>
[[nodiscard]] Explanation explain(A scaler, const Config& config, const Snapshot& snapshot) {
  scaler.restore(SavedLaunches{.owner = config.owner, .complete = true}, snapshot.at);
  Explanation explanation{detail::plan_for(scaler, snapshot)};
  std::unordered_set<HostId> told;
  for (const Action& action : explanation.plan.actions) told.insert(action.host);
  for (const CloudHost& listed : snapshot.cloud.hosts) {
    if (listed.state == CloudState::terminated || !told.insert(listed.id).second) continue;
    const Host* host = scaler.host(listed.id);
    explanation.kept.push_back(
        {listed.id, scaler.why_kept(listed.id), host ? std::optional{*host} : std::nullopt});
  }
  explanation.next =
      detail::after_cordons(scaler, explanation.plan, snapshot, config.timeouts.scheduler_lag);
  return explanation;
}

}  // namespace ebb::io
