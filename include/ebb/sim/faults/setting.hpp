#pragma once

#include <string>
#include <vector>

#include "ebb/sim/faults/world.hpp"

/// What a seed chooses besides the faults. Limits are small, so that they are met.
namespace ebb::sim::faults {

[[nodiscard]] inline PoolConfig random_pool(Weather& dice, int number,
                                            const std::vector<std::string>& zones) {
  Random& random = dice.random;
  PoolConfig pool{.name = "pool" + std::to_string(number), .max_hosts = random.between(1, 7)};
  const std::string architecture = number == 1 ? "arm64" : "x86_64";
  if (number == 2) pool.labels = {"gpu"};
  for (int size = 1, sizes = random.between(1, 3); size <= sizes; ++size) {
    pool.host_types.push_back({.name = architecture + "." + std::to_string(size),
                               .capacity = {cpus(2 << size), gibibytes(8 << size)},
                               .hourly_price = money(random.between(2, 4) << size),
                               .architecture = architecture,
                               .zones = zones,
                               .market = dice.pick({Market::on_demand, Market::spot})});
  }
  pool.boot_time = dice.pick<Duration>({30s, 3min});
  if (random.chance(0.3)) pool.min_hosts = random.between(1, std::min(pool.max_hosts, 3));
  if (random.chance(0.3)) pool.max_age = dice.pick<Duration>({20min, 1h});
  if (random.chance(0.2)) pool.max_builds = dice.pick({1, 2, 5});
  if (random.chance(0.2)) pool.max_booting = random.between(1, 2);
  if (random.chance(0.2)) pool.max_drains = 1;
  if (random.chance(0.1)) pool.max_jobs = random.between(2, 6);
  pool.can_reopen = random.chance(0.8);
  if (random.chance(0.3)) pool.standby = Standby{};
  if (pool.standby && random.chance(0.7)) pool.standby->hosts = random.between(1, 2);
  return pool;
}

[[nodiscard]] inline Config random_config(Weather& dice) {
  Random& random = dice.random;
  std::vector<std::string> zones{"a", "b", "c"};
  zones.resize(dice.below(4));
  Config config{.owner = "us"};
  const bool has_storage = random.chance(0.3);
  // The limits leave room for every minimum, and for one host more.
  int least = 1;
  for (int i = 0, pools = dice.pick({1, 1, 2, 3}); i < pools; ++i) {
    PoolConfig& pool = config.pools.emplace_back(random_pool(dice, i, zones));
    pool.needs_storage = has_storage && (i == 0 || random.chance(0.7));
    least += pool.min_hosts;
  }
  if (has_storage) {
    config.storage = {
        .host_types = {{.name = "disk", .zones = zones, .slots = random.between(1, 4)}},
        .max_hosts = least + random.between(0, 3),
        .spare_hosts = random.between(0, 1),
        .wait_for_zone = random.chance(0.3),
        .pack_slots = random.chance(0.8)};
    config.storage.wait_for_zone &= config.storage.pack_slots;
    least += least + config.storage.spare_hosts;
  }
  if (random.chance(0.3)) config.max_hosts = least + random.between(0, 4);
  if (random.chance(0.1))
    config.billing = {.minimum = 1min, .step = dice.pick<Duration>({1s, 5min})};
  return config;
}

[[nodiscard]] inline Habits random_habits(Weather& dice) {
  Random& random = dice.random;
  return {.can_stop = random.chance(0.9),
          .can_uncordon = random.chance(0.85),
          .cordons_strangers = random.chance(0.5),
          .forgets_cordon_on_stop = random.chance(0.5),
          .lists_the_terminated = random.chance(0.5),
          .hides_running_jobs = random.chance(0.15),
          .outlives_storage = random.chance(0.5),
          .sends_events = random.chance(0.8),
          .shares_the_clock = random.chance(0.5),
          .boot_time = dice.pick<Duration>({10s, 1min, 3min})};
}

/// Mostly one that some pool can hold.
[[nodiscard]] inline Job random_job(Weather& dice, const Config& config) {
  const PoolConfig& pool = config.pools[dice.below(config.pools.size())];
  const int size = dice.pick({1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 16, 64});
  const Fingerprint kind{dice.below(6) + 1};
  return {.needs = {cpus(size), gibibytes(size) * dice.pick({1, 4})},
          .keys = {.exact = kind},
          .architecture = dice.random.chance(0.9) ? pool.host_types.front().architecture : "",
          .labels = pool.labels};
}

}  // namespace ebb::sim::faults
