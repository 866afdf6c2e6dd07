#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "ebb/model/plan.hpp"

namespace ebb {

inline constexpr int unlimited = std::numeric_limits<int>::max();

/// To price a type differently by zone or market, list it once for each.
struct HostType {
  std::string name = "default";
  /// A resource left at zero does not limit what fits.
  Resources capacity{};
  /// With no prices, cost is taken to follow CPUs.
  Money hourly_price{};
  std::string architecture{};
  /// Empty leaves the zone to the cloud.
  std::vector<std::string> zones{};
  Market market = Market::on_demand;
  /// For a storage type, the compute hosts that it serves.
  int slots = 0;

  friend bool operator==(const HostType&, const HostType&) = default;
};

/// The wait that users accept: the mean or, say, `{60s, 0.95}` for the 95th percentile.
struct WaitTarget {
  Duration wait = std::chrono::seconds{15};
  std::optional<double> percentile{};
};

/// For a backend that can stop hosts and resume them.
struct Standby {
  Duration resume_time = std::chrono::seconds{30};
  /// What a stopped host costs, as a share of a running one.
  double cost = 0.03;
  /// A fixed number to keep stopped. Empty leaves it to the sizer.
  std::optional<int> hosts{};
};

struct PoolConfig {
  std::string name = "default";
  std::vector<HostType> host_types{};
  /// Counts hosts in every state. It has no default, since it bounds the bill.
  int max_hosts = 0;
  WaitTarget target_wait{};
  std::vector<std::string> labels{};
  int min_hosts = 0;
  /// A further minimum that depends on the time, such as office hours.
  std::function<int(Time)> min_hosts_at{};
  /// A first guess, which measured boots then replace.
  Duration boot_time = std::chrono::minutes{3};
  /// Older hosts are replaced, one at a time.
  Duration max_age = forever;
  /// Jobs that one host may start in its life.
  int max_builds = unlimited;
  int max_booting = unlimited;
  /// Busy hosts that may be draining by our choice at once.
  int max_drains = unlimited;
  /// Jobs that may run at once.
  int max_jobs = unlimited;
  /// A host with this many failures within `Timeouts::failure_window` is replaced.
  int max_failures = 3;
  /// False for a scheduler that cannot undo a cordon.
  bool can_reopen = true;
  /// Each host needs a slot on one of the cluster's storage hosts.
  bool needs_storage = false;
  std::optional<Standby> standby{};
  LaunchOptions launch_options{};
};

struct StorageConfig {
  /// The pool that storage hosts are tagged with.
  static constexpr const char* pool_name = "storage";

  std::vector<HostType> host_types{};
  int max_hosts = 0;
  /// Storage hosts to keep wholly unused.
  int spare_hosts = 0;
  /// Where slots are free but compute is sold out, wait rather than open storage elsewhere.
  bool wait_for_zone = false;
  /// False fills slots in no particular order. It exists to be compared against.
  bool pack_slots = true;
};

struct Timeouts {
  /// A host that has not registered by then is no longer supply, and is terminated.
  Duration boot = std::chrono::minutes{15};
  /// A host that was registered, has dropped out for this long and had no job is terminated.
  Duration unregistered = std::chrono::minutes{5};
  /// How far the cloud's listings may trail its launches.
  Duration cloud_lag = std::chrono::minutes{5};
  /// How far the scheduler's listings may trail an uncordon, or an unanswered one may be delayed.
  Duration scheduler_lag = std::chrono::minutes{1};
  /// A listing requested longer ago than this justifies nothing destructive.
  Duration listing_expiry = std::chrono::minutes{2};
  /// Between tries of an action that failed or had no answer.
  Duration retry = std::chrono::seconds{30};
  /// How long `place` holds room for a job that has not started.
  Duration reservation = std::chrono::seconds{20};
  /// A job queued this long beside room that fits it stops counting as demand.
  Duration stuck_job = std::chrono::minutes{5};
  Duration failure_window = std::chrono::minutes{10};
};

struct Config {
  /// Marks the hosts that this autoscaler may touch. It has no default.
  std::string owner{};
  /// A job goes to the first pool that can hold it.
  std::vector<PoolConfig> pools{};
  StorageConfig storage{};
  /// Limits that the pools share.
  int max_hosts = unlimited;
  int max_jobs = unlimited;
  Billing billing{};
  Timeouts timeouts{};
  /// Mixed into launch tokens with the time. A random one keeps them unique even if the clock
  /// repeats.
  std::uint64_t incarnation = 0;
};

}  // namespace ebb
