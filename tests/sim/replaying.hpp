#pragma once

#include <algorithm>
#include <chrono>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "ebb/autoscaler.hpp"
#include "ebb/io/event_log.hpp"
#include "ebb/presets/depot.hpp"
#include "ebb/sim/contender.hpp"
#include "ebb/sim/synthetic.hpp"
#include "ebb/size/spare_room_sizer.hpp"
#include "support/catch.hpp"

namespace ebb::test {

using namespace std::chrono_literals;

inline sim::Contender default_contender() {
  return {{type_erased(DefaultPolicies{})}, LifetimeEstimator{}};
}
inline sim::Contender depot_contender() {
  return {{type_erased(presets::depot_policies())}, PercentileEstimator{}};
}
/// Launches for the queue, packs, and lets a host go as soon as it is empty.
inline sim::Contender on_demand(double spare_hosts = 0) {
  return {
      {type_erased(DefaultPolicies{}.with_sizer(SpareRoomSizer{spare_hosts}).with_placer(Pack{}))},
      PercentileEstimator{}};
}

/// Adds `count` jobs that arrive `after` the epoch, keeping the trace in order.
inline void add_jobs(Trace& trace, Duration after, Duration duration, int size = 4, int count = 1) {
  const Time at{after};
  const TraceJob job{at, at, at + duration, static_cast<std::uint32_t>(trace.kinds.size())};
  trace.kinds.push_back({.repository = "added", .name = "job", .cpu = cpus(size)});
  trace.jobs.insert(std::ranges::upper_bound(trace.jobs, at, {}, &TraceJob::queued_at),
                    static_cast<std::size_t>(count), job);
}

inline sim::Results replay(const Trace& trace, const sim::Scenario& scenario,
                           const sim::Contender& contender, const sim::Observer& observer = {}) {
  return sim::replay(sim::Workload{trace, scenario}, scenario, contender, observer);
}

inline std::pair<sim::Results, std::string> replay_with_log(const Trace& trace,
                                                            const sim::Scenario& scenario,
                                                            const sim::Contender& contender) {
  std::ostringstream log;
  sim::Results results = replay(trace, scenario, contender, {.on_event = io::EventLog{log}});
  return {std::move(results), log.str()};
}

}  // namespace ebb::test
