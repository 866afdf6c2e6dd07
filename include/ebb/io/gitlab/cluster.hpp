#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "ebb/io/gitlab/config.hpp"
#include "ebb/io/gitlab/names.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/model/config.hpp"
#include "ebb/presets/gitlab.hpp"

/// A config.toml as a cluster, with a pool for each runner that autoscales.
namespace ebb::io::gitlab {

/// The name of the runner's pool, and the label that sends a job to it.
[[nodiscard]] inline std::string pool_name(const Runner& runner) {
  return runner.name == StorageConfig::pool_name ? runner.name + " (runner)" : runner.name;
}

/// In ebb's terms, a limit that Runner takes as none at zero or less.
[[nodiscard]] constexpr int as_limit(int setting) { return setting > 0 ? setting : unlimited; }

/// Runner knows nothing of sizes, so every job is to need `slot` and no more.
[[nodiscard]] inline PoolConfig to_pool(const ConfigFile& file, const Runner& runner, Cpu slot) {
  // Every pool needs a limit. This one allows as many machines on their way out as are in service.
  const int implied_limit = 2 * std::min(file.most_machines(runner), unlimited / 2);
  return {
      .name = pool_name(runner),
      .host_types = {{.capacity = {.cpu = slot * runner.capacity_per_instance}}},
      .max_hosts = runner.machine_limit() > 0 ? runner.machine_limit() : implied_limit,
      .labels = {pool_name(runner)},
      .max_builds = as_limit(runner.max_builds),
      .max_booting = as_limit(runner.max_growth_rate),
      .max_jobs = as_limit(runner.limit),
      .launch_options = launch_options(runner),
  };
}

/// The limits and launch options, which suit any policies. Throws `InputError` if no runner
/// autoscales.
[[nodiscard]] inline Config to_config(const ConfigFile& file, std::string owner,
                                      Cpu slot = cpus(1)) {
  if (file.runners.empty()) {
    throw InputError{file.source +
                     ": no runner has the executor docker+machine, docker-autoscaler or instance"};
  }
  Config config{.owner = std::move(owner), .max_jobs = file.concurrent};
  for (const Runner& runner : file.runners) config.pools.push_back(to_pool(file, runner, slot));
  return config;
}

/// Runner's own policies, for each pool of `to_config` in turn.
[[nodiscard]] inline std::vector<presets::GitLabPolicies> to_policies(const ConfigFile& file) {
  std::vector<presets::GitLabPolicies> policies;
  policies.reserve(file.runners.size());
  for (const Runner& runner : file.runners)
    policies.push_back(
        presets::gitlab_policies({runner.timetable(), runner.capacity_per_instance}));
  return policies;
}

}  // namespace ebb::io::gitlab
