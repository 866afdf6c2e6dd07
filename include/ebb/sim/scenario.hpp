#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "ebb/model/config.hpp"

namespace ebb::sim {

/// A stretch of time in which the cloud refuses some offerings. An empty field matches any.
struct SoldOut {
  std::string type{};
  std::string zone{};
  std::optional<Market> market{};
  /// Since the first arrival.
  Duration from{};
  Duration until = forever;

  [[nodiscard]] bool covers(const Offering& offering, Duration elapsed) const {
    return elapsed >= from && elapsed < until && (type.empty() || type == offering.type) &&
           (zone.empty() || zone == offering.zone) &&
           market.value_or(offering.market) == offering.market;
  }
};

/// The world that a trace is replayed in. Hosts take exactly their pool's `boot_time` to start.
struct Scenario {
  Config config{};
  /// For jobs that state no CPUs.
  Cpu job_cpu = cpus(4);
  Duration tick = std::chrono::seconds{10};
  /// Left out of every figure, from the first arrival on.
  Duration warmup{};
  std::vector<SoldOut> sold_out{};

  /// `config` for a cloud and a scheduler that never lag, and hosts that always boot.
  [[nodiscard]] Config autoscaler_config() const {
    Config ideal = config;
    ideal.timeouts.cloud_lag = ideal.timeouts.scheduler_lag = {};
    for (const PoolConfig& pool : config.pools) {
      const Duration resume = pool.standby ? pool.standby->resume_time : Duration{};
      ideal.timeouts.boot = std::max(ideal.timeouts.boot, 2 * std::max(pool.boot_time, resume));
    }
    return ideal;
  }
};

/// One pool of one host type, on which only CPUs limit what fits.
[[nodiscard]] inline Config single_pool(Cpu host_cpu, WaitTarget target = {}) {
  return {.owner = "replay",
          .pools = {{.host_types = {{.capacity = {.cpu = host_cpu}}},
                     .max_hosts = unlimited,
                     .target_wait = target}}};
}

}  // namespace ebb::sim
