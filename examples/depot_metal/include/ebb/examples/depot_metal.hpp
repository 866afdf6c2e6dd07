#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "ebb/autoscaler.hpp"
#include "ebb/control/controller.hpp"

namespace ebb::examples {

/// A fleet shaped like Depot Metal's: x86 and Arm pools of 24xl and 48xl hosts in three zones, each
/// host attached to a storage host. The type names, prices and limits are made up; put in your own.
[[nodiscard]] inline Config depot_metal_config(std::string owner,
                                               const std::array<std::string, 3>& zones) {
  using namespace std::chrono_literals;
  const auto pool = [&zones](const std::string& architecture, double price_of_24xl) {
    const auto type = [&](std::int64_t xl) {
      return HostType{.name = architecture + ".metal-" + std::to_string(xl) + "xl",
                      .capacity = {cpus(4 * xl), gibibytes(16 * xl)},
                      .hourly_price = money(price_of_24xl) * (xl / 24),
                      .architecture = architecture,
                      .zones = {zones.begin(), zones.end()}};
    };
    return PoolConfig{.name = architecture,
                      .host_types = {type(24), type(48)},
                      .max_hosts = 40,
                      .target_wait = {10s},
                      .boot_time = 5min,
                      .max_age = 72h,
                      .max_drains = 2,
                      .needs_storage = true};
  };
  // No one storage type is sold in every zone.
  StorageConfig storage{.host_types = {{.name = "storage-4",
                                        .hourly_price = money(2.4),
                                        .zones = {zones[0], zones[1]},
                                        .slots = 4},
                                       {.name = "storage-6",
                                        .hourly_price = money(3.9),
                                        .zones = {zones[1], zones[2]},
                                        .slots = 6}},
                        .max_hosts = 24,
                        .spare_hosts = 1};
  return {.owner = std::move(owner),
          .pools = {pool("x86_64", 4.8), pool("arm64", 3.9)},
          .storage = std::move(storage),
          .billing = {.minimum = 1min, .step = 1s}};
}

/// Scales such a fleet on your cloud and scheduler, which must outlive it.
///
/// The cloud must tell storage hosts by `Launch::role`, attach each compute host to
/// `Launch::parent`, and list that parent with the host.
template <Cloud C, Scheduler S>
class DepotMetal {
 public:
  using Controller = ebb::Controller<Autoscaler, C, S>;

  DepotMetal(const Config& config, C& cloud, S& scheduler, ControllerOptions options = {})
      : scaler_{config}, controller_{scaler_, cloud, scheduler, std::move(options)} {}

  /// Call it every few seconds.
  TickReport tick(Time now) { return controller_.tick(now); }
  /// For events, placement and status.
  [[nodiscard]] Controller& controller() { return controller_; }

  /// Of the latest thousand launches that the cloud refused or cut short, how many were in each
  /// zone.
  [[nodiscard]] std::map<std::string, int> capacity_events_by_zone() {
    return controller_.with_autoscaler([](const Autoscaler& scaler) {
      std::map<std::string, int> zones;
      for (const CapacityEvent& event : scaler.capacity_events()) ++zones[event.offering.zone];
      return zones;
    });
  }

 private:
  Autoscaler scaler_;
  Controller controller_;
};

}  // namespace ebb::examples
