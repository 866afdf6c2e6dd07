#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "ebb/fleet/fleet.hpp"
#include "ebb/model/validate.hpp"

/// New settings for a running fleet. Those that say what hosts are, or where jobs go, are fixed.
namespace ebb::detail {

[[nodiscard]] inline Problems objections_to(const Config& config, const Fleet& fleet) {
  constexpr const char* fixed = "cannot change without a restart";
  Problems problems = validate(config);
  const Checklist check{problems};
  const std::size_t pools = fleet.pools.size() - (fleet.storage ? 1 : 0);
  check.expect(config.owner == fleet.config.owner, "owner", fixed);
  check.expect(config.pools.size() == pools, "pools",
               "cannot be added or removed without a restart");
  check.expect(config.storage.host_types == fleet.config.storage.host_types, "storage.host_types",
               fixed);
  check.expect(config.storage.pack_slots == fleet.config.storage.pack_slots, "storage.pack_slots",
               fixed);
  for (std::size_t i = 0; i < pools && config.pools.size() == pools; ++i) {
    const PoolConfig& was = fleet.pools[i].config;
    const PoolConfig& pool = config.pools[i];
    const Checklist table = check.within("pools", i);
    table.expect(pool.name == was.name, "name", fixed);
    table.expect(pool.host_types == was.host_types, "host_types", fixed);
    table.expect(pool.labels == was.labels, "labels", fixed);
    table.expect(pool.can_reopen == was.can_reopen, "can_reopen", fixed);
    table.expect(pool.needs_storage == was.needs_storage, "needs_storage", fixed);
  }
  return problems;
}

inline void reconfigure(Pool& pool, const PoolConfig& config, Time now) {
  // A new guess replaces an old one, but not a measurement.
  if (pool.boot_time == pool.config.boot_time) pool.boot_time = config.boot_time;
  pool.config = config;
  for (ManagedHost* host : pool.hosts) {
    refresh(*host);
    if (host->builds_left > 0) continue;
    const auto builds = static_cast<double>(host->builds);
    retire(*host, {Why::worn_out, builds, static_cast<double>(config.max_builds)}, now);
  }
}

[[nodiscard]] inline Problems reconfigure(Fleet& fleet, Config config) {
  Problems problems = objections_to(config, fleet);
  if (!problems.empty()) return problems;
  for (std::size_t i = 0; i < config.pools.size(); ++i) {
    reconfigure(fleet.pools[i], config.pools[i], fleet.now());
  }
  if (fleet.storage) fleet.storage->config.max_hosts = config.storage.max_hosts;
  config.pools.clear();
  config.incarnation = fleet.config.incarnation;
  fleet.config = std::move(config);
  return {};
}

}  // namespace ebb::detail
