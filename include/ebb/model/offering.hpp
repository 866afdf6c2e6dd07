#pragma once

#include <cstdint>
#include <string>

namespace ebb {

enum class Market : std::uint8_t { on_demand, spot };

/// Compute hosts run jobs. A storage host serves compute hosts in its own zone.
enum class Role : std::uint8_t { compute, storage };

/// Something that a cloud can be asked to launch.
struct Offering {
  std::string type{};
  /// Empty leaves the zone to the cloud.
  std::string zone{};
  Market market = Market::on_demand;

  friend bool operator==(const Offering&, const Offering&) = default;
};

}  // namespace ebb
