#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ebb/model/config.hpp"
#include "ebb/model/error.hpp"

namespace ebb {

/// Collects the problems of one table of settings.
class Checklist {
 public:
  explicit Checklist(Problems& problems, std::string prefix = {})
      : problems_{&problems}, prefix_{std::move(prefix)} {}

  void expect(bool holds, const char* field, const char* message) const {
    if (!holds) problems_->push_back({prefix_ + field, message});
  }
  template <class Amount>
  void positive(Amount amount, const char* field) const {
    expect(amount > Amount{}, field, "must be above zero");
  }
  template <class Amount>
  void not_negative(Amount amount, const char* field) const {
    expect(amount >= Amount{}, field, "must not be negative");
  }
  void fraction(double value, const char* field) const {
    expect(value >= 0 && value <= 1, field, "must be between 0 and 1");
  }

  [[nodiscard]] Checklist within(const std::string& table) const {
    return Checklist{*problems_, prefix_ + table + "."};
  }
  [[nodiscard]] Checklist within(const std::string& list, std::size_t position) const {
    return within(list + "[" + std::to_string(position) + "]");
  }

 private:
  Problems* problems_;
  std::string prefix_;
};

namespace detail {

inline void check_host_types(const std::vector<HostType>& types, Role role,
                             const Checklist& table) {
  table.expect(!types.empty(), "host_types", "needs at least one type");
  std::set<std::tuple<std::string, std::string, Market>> offerings;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const HostType& type = types[i];
    const HostType& first = types.front();
    const Checklist check = table.within("host_types", i);
    check.not_negative(type.hourly_price, "hourly_price");
    check.expect(!type.hourly_price == !first.hourly_price, "hourly_price",
                 "must be given for every type or for none");
    for (const auto& zone : type.zones.empty() ? std::vector<std::string>{""} : type.zones) {
      check.expect(offerings.emplace(type.name, zone, type.market).second, "name",
                   "is listed twice for one zone and market");
    }
    if (role == Role::storage) {
      check.positive(type.slots, "slots");
      continue;
    }
    check.positive(type.capacity.cpu, "capacity.cpu");
    check.expect(fits({}, type.capacity), "capacity", "must not be negative");
    check.expect(!type.capacity.memory == !first.capacity.memory &&
                     !type.capacity.disk == !first.capacity.disk,
                 "capacity", "must state the same resources for every type of a pool");
    check.expect(type.architecture == first.architecture, "architecture",
                 "a pool has one architecture; give this type a pool of its own");
  }
}

[[nodiscard]] inline bool shares_a_zone(const HostType& a, const HostType& b) {
  if (a.zones.empty()) return b.zones.empty();
  return std::ranges::find_first_of(a.zones, b.zones) != a.zones.end();
}

inline void check_pool(const PoolConfig& pool, const StorageConfig& storage,
                       const Checklist& check) {
  check.expect(!pool.name.empty() && pool.name != StorageConfig::pool_name, "name",
               "must not be empty or \"storage\"");
  check_host_types(pool.host_types, Role::compute, check);
  check.expect(pool.max_hosts > 0, "max_hosts", "must be given, since it bounds the bill");
  check.expect(pool.min_hosts >= 0 && pool.min_hosts <= std::max(pool.max_hosts, 0), "min_hosts",
               "must be between 0 and max_hosts");
  check.positive(pool.target_wait.wait, "target_wait");
  const double percentile = pool.target_wait.percentile.value_or(0.5);
  check.expect(percentile > 0 && percentile < 1, "target_wait.percentile",
               "must be above 0 and below 1");
  check.not_negative(pool.boot_time, "boot_time");
  check.expect(pool.max_age > pool.boot_time, "max_age", "must be longer than boot_time");
  check.positive(pool.max_builds, "max_builds");
  check.positive(pool.max_booting, "max_booting");
  check.positive(pool.max_drains, "max_drains");
  check.positive(pool.max_jobs, "max_jobs");
  check.positive(pool.max_failures, "max_failures");
  if (pool.standby) {
    check.not_negative(pool.standby->resume_time, "standby.resume_time");
    check.fraction(pool.standby->cost, "standby.cost");
    check.not_negative(pool.standby->hosts.value_or(0), "standby.hosts");
  }
  const auto has_storage = [&storage](const HostType& type) {
    return std::ranges::any_of(storage.host_types,
                               [&type](const HostType& host) { return shares_a_zone(type, host); });
  };
  check.expect(!pool.needs_storage || std::ranges::all_of(pool.host_types, has_storage),
               "needs_storage", "every host type needs a storage type in one of its zones");
}

inline void check_timeouts(const Timeouts& timeouts, const Checklist& check) {
  check.positive(timeouts.boot, "boot");
  check.positive(timeouts.unregistered, "unregistered");
  check.not_negative(timeouts.cloud_lag, "cloud_lag");
  check.not_negative(timeouts.scheduler_lag, "scheduler_lag");
  check.positive(timeouts.listing_expiry, "listing_expiry");
  check.positive(timeouts.retry, "retry");
  check.positive(timeouts.reservation, "reservation");
  check.positive(timeouts.stuck_job, "stuck_job");
  check.positive(timeouts.failure_window, "failure_window");
}

}  // namespace detail

/// Every reason that an autoscaler would refuse `config`.
[[nodiscard]] inline Problems validate(const Config& config) {
  Problems problems;
  const Checklist check{problems};
  check.expect(!config.owner.empty(), "owner",
               "must be given, to mark the hosts that ebb may touch");
  check.expect(!config.pools.empty(), "pools", "needs at least one pool");
  std::set<std::string> names;
  for (std::size_t i = 0; i < config.pools.size(); ++i) {
    const PoolConfig& pool = config.pools[i];
    const Checklist table = check.within("pools", i);
    table.expect(names.insert(pool.name).second, "name", "is used by another pool");
    table.expect(pool.boot_time < config.timeouts.boot, "boot_time",
                 "must be shorter than timeouts.boot");
    detail::check_pool(pool, config.storage, table);
  }
  if (!config.storage.host_types.empty()) {
    const Checklist table = check.within("storage");
    detail::check_host_types(config.storage.host_types, Role::storage, table);
    table.positive(config.storage.max_hosts, "max_hosts");
    table.not_negative(config.storage.spare_hosts, "spare_hosts");
  }
  check.positive(config.max_hosts, "max_hosts");
  check.positive(config.max_jobs, "max_jobs");
  check.not_negative(config.billing.minimum, "billing.minimum");
  check.positive(config.billing.step, "billing.step");
  detail::check_timeouts(config.timeouts, check.within("timeouts"));
  return problems;
}

}  // namespace ebb
