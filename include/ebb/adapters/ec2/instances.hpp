#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "ebb/adapters/ec2/transport.hpp"
#include "ebb/model/listing.hpp"
#include "ebb/model/plan.hpp"

/// How ebb's launches and hosts are written in EC2's terms.
namespace ebb::adapters::ec2 {

inline constexpr const char* owner_tag = "ebb:owner";
inline constexpr const char* pool_tag = "ebb:pool";
inline constexpr const char* token_tag = "ebb:token";
inline constexpr const char* parent_tag = "ebb:parent";

/// A launch option named `tag:Name` is a tag. Any other is a parameter of RunInstances.
inline constexpr std::string_view tag_prefix = "tag:";

/// Whether a launch option would change how many hosts are made, or whose they are.
[[nodiscard]] inline bool is_reserved(std::string_view option) {
  static constexpr auto prefixes =
      std::to_array<std::string_view>({"Action", "Version", "MinCount", "MaxCount", "ClientToken",
                                       "InstanceType", "TagSpecification.1.", "tag:ebb:"});
  return std::ranges::any_of(prefixes, [option](auto each) { return option.starts_with(each); });
}

[[nodiscard]] inline Parameters run_instances(const Launch& launch, const Ec2Options& options) {
  Parameters parameters{{"Action", "RunInstances"},
                        {"ClientToken", launch.token},
                        {"InstanceType", launch.offering.type},
                        {"MinCount", "1"},
                        {"MaxCount", std::to_string(launch.count)},
                        {"TagSpecification.1.ResourceType", "instance"}};
  const std::string& zone = launch.offering.zone;
  if (const auto subnet = options.subnets.find(zone); subnet != options.subnets.end()) {
    parameters.emplace_back("SubnetId", subnet->second);
  } else if (!zone.empty()) {
    parameters.emplace_back("Placement.AvailabilityZone", zone);
  }
  if (launch.offering.market == Market::spot) {
    parameters.emplace_back("InstanceMarketOptions.MarketType", "spot");
  }
  auto tag = [&parameters, count = 0](std::string key, std::string value) mutable {
    const std::string prefix = fmt::format("TagSpecification.1.Tag.{}.", ++count);
    parameters.emplace_back(prefix + "Key", std::move(key));
    parameters.emplace_back(prefix + "Value", std::move(value));
  };
  tag(owner_tag, launch.owner);
  tag(pool_tag, launch.pool);
  tag(token_tag, launch.token);
  if (launch.parent) tag(parent_tag, launch.parent->text());
  for (const auto& [name, value] : launch.options) {
    if (name.starts_with(tag_prefix)) {
      tag(name.substr(tag_prefix.size()), value);
    } else {
      parameters.emplace_back(name, value);
    }
  }
  return parameters;
}

[[nodiscard]] inline Parameters describe_instances(std::string_view owner, int page_size,
                                                   const std::string& page_token) {
  // A filter's value is a pattern.
  std::string literal;
  for (const char c : owner) {
    if (c == '*' || c == '?' || c == '\\') literal += '\\';
    literal += c;
  }
  Parameters parameters{{"Action", "DescribeInstances"},
                        {"Filter.1.Name", fmt::format("tag:{}", owner_tag)},
                        {"Filter.1.Value.1", literal},
                        {"MaxResults", std::to_string(page_size)}};
  if (!page_token.empty()) parameters.emplace_back("NextToken", page_token);
  return parameters;
}

[[nodiscard]] inline std::optional<CloudState> state_named(std::string_view name) {
  if (name == "pending") return CloudState::pending;
  if (name == "running") return CloudState::running;
  if (name == "stopping") return CloudState::stopping;
  if (name == "stopped") return CloudState::stopped;
  // Shutting down is not billed, and cannot be undone.
  if (name == "shutting-down" || name == "terminated") return CloudState::terminated;
  return std::nullopt;
}

/// Throws `io::InputError`.
[[nodiscard]] inline CloudHost host_from(pugi::xml_node instance) {
  const std::string id = instance.child_value("instanceId");
  const auto state = state_named(instance.child("instanceState").child_value("name"));
  if (id.empty() || !state) throw io::InputError{"an instance lacks an id or a known state"};
  const bool spot = std::string_view{instance.child_value("instanceLifecycle")} == "spot";
  CloudHost host{.id = id,
                 .offering = {instance.child_value("instanceType"),
                              instance.child("placement").child_value("availabilityZone"),
                              spot ? Market::spot : Market::on_demand},
                 .state = *state};
  if (const std::string_view time = instance.child_value("launchTime"); !time.empty()) {
    host.launched_at = io::parse_time(time);
  }
  for (const pugi::xml_node tag : instance.child("tagSet").children("item")) {
    const std::string_view key = tag.child_value("key");
    const std::string value = tag.child_value("value");
    if (key == owner_tag) host.owner = value;
    if (key == pool_tag) host.pool = value;
    if (key == token_tag) host.token = value;
    if (key == parent_tag) host.parent = value;
  }
  return host;
}

}  // namespace ebb::adapters::ec2
