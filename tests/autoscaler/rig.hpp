#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "ebb/compose/any.hpp"
#include "ebb/format.hpp"
#include "ebb/presets/depot.hpp"
#include "support/hosts.hpp"

namespace ebb::test {

inline Config one_pool() {
  return {.owner = "ci", .pools = {{.host_types = {{"metal", standard_host}}, .max_hosts = 20}}};
}

/// Depot's policies, wanting no spare host.
inline AnyPolicies lean_depot() { return type_erased(presets::depot_policies({.spare_hosts = 0})); }

/// An autoscaler with no controller, beside the listings that a truthful backend would give.
struct Rig {
  explicit Rig(const AnyPolicies& policies = lean_depot(), const Config& config = one_pool(),
               AnyEstimator estimator = PercentileEstimator{})
      : scaler{config, policies, std::move(estimator)} {
    list();
  }

  void list() {
    const ListingTicket ticket = scaler.begin_listing(now);
    scaler.sync(ticket, cloud);
    scaler.sync(ticket, scheduler);
  }

  void add_host(const HostId& id) {
    cloud.hosts.push_back({.id = id, .owner = "ci", .launched_at = now});
    scheduler.hosts.push_back({id});
    list();
  }

  void start(const Job& job, const HostId& host) {
    scheduler.jobs.push_back({job, host, now});
    scaler.observe(JobQueued{job, now});
    scaler.observe(JobStarted{job.id, host, now});
  }

  void add_busy_host(const HostId& id, int jobs, Duration estimate) {
    add_host(id);
    for (int i = 0; i < jobs; ++i) {
      start({.id = id.text() + std::to_string(i), .estimate = estimate}, id);
    }
  }

  void finish(const JobId& id, Conclusion conclusion = Conclusion::success) {
    std::erase_if(scheduler.jobs, [&id](const SchedulerJob& each) { return each.job.id == id; });
    scaler.observe(JobFinished{id, now, conclusion});
  }

  void wait(Duration duration) {
    now += duration;
    list();
  }

  /// A dry run, in words.
  std::string plan() { return fmt::format("{}", fmt::join(scaler.plan(now).actions, "; ")); }

  /// Plans and carries out, and gives each verb with its host or its count.
  std::string act() {
    std::vector<std::string> steps;
    for (const Action& action : scaler.plan(now).actions) {
      const HostId object = action.verb == Verb::launch ? action.launch.count : action.host;
      steps.push_back(fmt::format("{} {}", action.verb, object));
      scaler.record(action, carry_out(action), now);
    }
    return fmt::format("{}", fmt::join(steps, "; "));
  }

  /// Launched hosts never finish booting.
  Outcome carry_out(const Action& action) {
    std::vector<HostId> launched;
    for (int i = 0; action.verb == Verb::launch && i < action.launch.count; ++i) {
      launched.emplace_back("new" + std::to_string(cloud.hosts.size()));
      cloud.hosts.push_back({launched.back(), "ci", {}, {}, action.launch.token});
    }
    for (SchedulerHost& host : scheduler.hosts) {
      if (host.id == action.host) host.cordoned = action.verb != Verb::uncordon;
    }
    if (action.verb == Verb::terminate) {
      const auto is_it = [&action](const auto& host) { return host.id == action.host; };
      std::erase_if(cloud.hosts, is_it);
      std::erase_if(scheduler.hosts, is_it);
    }
    return Outcome::done(launched);
  }

  AnyAutoscaler scaler;
  Time now = noon;
  CloudListing cloud{Coverage::complete};
  SchedulerListing scheduler{Coverage::complete};
};

}  // namespace ebb::test
