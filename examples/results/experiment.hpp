#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ebb/io/read_trace.hpp"
#include "ebb/io/units.hpp"
#include "ebb/sim/compare.hpp"

namespace ebb::results {

inline constexpr std::chrono::days warmup{4};

/// Reads each trace once.
class Traces {
 public:
  explicit Traces(const std::filesystem::path& folder) {
    for (const std::string name : {"fleet", "project", "ricc", "sglang"})
      by_name_.emplace(name, io::read_trace(folder / (name + ".csv.gz")).trace);
  }
  [[nodiscard]] const Trace& operator[](const std::string& name) const { return by_name_.at(name); }

 private:
  std::map<std::string, Trace> by_name_;
};

/// A trace, and the fleet that it is replayed on.
struct Experiment {
  std::string trace;
  int host_cpus = 32;
  WaitTarget target{};
  Duration boot = std::chrono::seconds{180};
  bool spread = false;
  bool standby = false;

  [[nodiscard]] std::string name() const {
    return fmt::format("`{}`{}", trace, spread ? ", spread" : "");
  }

  [[nodiscard]] sim::Scenario scenario() const {
    sim::Scenario scenario{.config = sim::single_pool(cpus(host_cpus), target), .warmup = warmup};
    PoolConfig& pool = scenario.config.pools.front();
    pool.boot_time = boot;
    if (standby) pool.standby = {.resume_time = std::chrono::seconds{30}, .cost = 0.03};
    return scenario;
  }

  [[nodiscard]] sim::Placement our_placement() const {
    return spread ? sim::Placement::spread() : sim::Placement::lifetime();
  }
  [[nodiscard]] sim::Placement their_placement() const {
    return spread ? sim::Placement::spread() : sim::Placement::pack();
  }

  /// ebb first, then the peers. With no `names`, all of them.
  [[nodiscard]] sim::Comparison compare(const Traces& traces,
                                        const std::vector<std::string>& names = {}) const {
    const sim::Workload workload{traces[trace], scenario()};
    sim::Replayer replayer{workload, scenario()};
    std::vector<sim::Entrant> field =
        sim::entrants(replayer, {our_placement()}, {their_placement()});
    std::erase_if(field, [&names](const sim::Entrant& entrant) {
      return entrant.family && !names.empty() && std::ranges::count(names, entrant.policy) == 0;
    });
    return sim::compare(replayer, field);
  }
};

}  // namespace ebb::results
