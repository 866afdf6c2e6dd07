#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "ebb/sim/workload.hpp"

namespace ebb::sim {

/// How many of the smallest hosts a pool's jobs would fill if none waited. It tells a search where
/// to begin and how far to go. The mean is never above the peak.
struct FleetScale {
  double mean_hosts = 0;
  double peak_hosts = 0;

  [[nodiscard]] static FleetScale of(const Workload& workload, const Scenario& scenario) {
    Cpu host{std::numeric_limits<std::int64_t>::max()};
    for (const PoolConfig& pool : scenario.config.pools) {
      for (const HostType& type : pool.host_types) host = std::min(host, type.capacity.cpu);
    }
    std::vector<std::pair<Time, double>> changes;
    for (const TraceJob& job : workload.jobs()) {
      if (!workload.kind_of(job).queue) continue;
      const double hosts = share(workload.kind_of(job).takes.cpu, host);
      changes.insert(changes.end(),
                     {{job.queued_at, hosts}, {job.queued_at + job.duration(), -hosts}});
    }
    std::ranges::sort(changes);

    FleetScale scale;
    double in_use = 0;
    for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
      in_use += changes[i].second;
      scale.peak_hosts = std::max(scale.peak_hosts, in_use);
      const Time until = std::min(changes[i + 1].first, workload.last_arrival());
      scale.mean_hosts += in_use * std::max(to_seconds(until - changes[i].first), 0.0);
    }
    const double span = to_seconds(workload.last_arrival() - workload.first_arrival()) + 1;
    scale.mean_hosts /= span * static_cast<double>(scenario.config.pools.size());
    return scale;
  }
};

}  // namespace ebb::sim
