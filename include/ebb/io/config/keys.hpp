#pragma once

#include <tuple>

#include "ebb/model/config.hpp"

/// The plain keys of each table of a configuration file, for both reading and writing it.
namespace ebb::io::detail {

template <class Record, class Value>
struct Key {
  const char* name;
  Value Record::* field;
};

template <class Record, class Value>
Key(const char*, Value Record::*) -> Key<Record, Value>;

constexpr auto keys_of(const Resources&) {
  return std::tuple{
      Key{"cpus", &Resources::cpu},
      Key{"memory", &Resources::memory},
      Key{"disk", &Resources::disk},
  };
}

constexpr auto keys_of(const HostType&) {
  return std::tuple{
      Key{"name", &HostType::name},
      Key{"hourly_price", &HostType::hourly_price},
      Key{"architecture", &HostType::architecture},
      Key{"zones", &HostType::zones},
      Key{"market", &HostType::market},
      Key{"slots", &HostType::slots},
  };
}

constexpr auto keys_of(const Standby&) {
  return std::tuple{
      Key{"resume_time", &Standby::resume_time},
      Key{"cost", &Standby::cost},
      Key{"hosts", &Standby::hosts},
  };
}

constexpr auto keys_of(const PoolConfig&) {
  return std::tuple{
      Key{"name", &PoolConfig::name},
      Key{"max_hosts", &PoolConfig::max_hosts},
      Key{"target_wait", &PoolConfig::target_wait},
      Key{"labels", &PoolConfig::labels},
      Key{"min_hosts", &PoolConfig::min_hosts},
      Key{"boot_time", &PoolConfig::boot_time},
      Key{"max_age", &PoolConfig::max_age},
      Key{"max_builds", &PoolConfig::max_builds},
      Key{"max_booting", &PoolConfig::max_booting},
      Key{"max_drains", &PoolConfig::max_drains},
      Key{"max_jobs", &PoolConfig::max_jobs},
      Key{"max_failures", &PoolConfig::max_failures},
      Key{"can_reopen", &PoolConfig::can_reopen},
      Key{"needs_storage", &PoolConfig::needs_storage},
  };
}

constexpr auto keys_of(const StorageConfig&) {
  return std::tuple{
      Key{"max_hosts", &StorageConfig::max_hosts},
      Key{"spare_hosts", &StorageConfig::spare_hosts},
      Key{"wait_for_zone", &StorageConfig::wait_for_zone},
      Key{"pack_slots", &StorageConfig::pack_slots},
  };
}

constexpr auto keys_of(const Billing&) {
  return std::tuple{
      Key{"minimum", &Billing::minimum},
      Key{"step", &Billing::step},
  };
}

constexpr auto keys_of(const Timeouts&) {
  return std::tuple{
      Key{"boot", &Timeouts::boot},
      Key{"unregistered", &Timeouts::unregistered},
      Key{"cloud_lag", &Timeouts::cloud_lag},
      Key{"scheduler_lag", &Timeouts::scheduler_lag},
      Key{"listing_expiry", &Timeouts::listing_expiry},
      Key{"retry", &Timeouts::retry},
      Key{"reservation", &Timeouts::reservation},
      Key{"stuck_job", &Timeouts::stuck_job},
      Key{"failure_window", &Timeouts::failure_window},
  };
}

/// The limits that pools share. A file with no `pools` has these keys for its one pool instead.
constexpr auto keys_of(const Config&) {
  return std::tuple{
      Key{"max_hosts", &Config::max_hosts},
      Key{"max_jobs", &Config::max_jobs},
  };
}

void for_each_key(const auto& record, const auto& visit) {
  std::apply([&visit](const auto&... key) { (visit(key.name, key.field), ...); }, keys_of(record));
}

}  // namespace ebb::io::detail
