#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/config/keys.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/units.hpp"

namespace ebb::io {
namespace detail {

[[nodiscard]] inline std::string toml_value(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    const auto code = static_cast<unsigned char>(c);
    quoted += code < 0x20 || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string{c};
  }
  return quoted + '"';
}

[[nodiscard]] inline std::string toml_value(const std::vector<std::string>& texts) {
  std::string items;
  for (const std::string& text : texts) items += (items.empty() ? "" : ", ") + toml_value(text);
  return '[' + items + ']';
}

[[nodiscard]] inline std::string toml_value(int count) {
  return count == unlimited ? R"("unlimited")" : std::to_string(count);
}
[[nodiscard]] inline std::string toml_value(const std::optional<int>& count) {
  return count ? toml_value(*count) : "";
}
[[nodiscard]] inline std::string toml_value(Duration duration) {
  return toml_value(duration > longest_duration ? "never" : format_duration(duration));
}
[[nodiscard]] inline std::string toml_value(Market market) {
  return toml_value(std::string{name_of(market)});
}
[[nodiscard]] inline std::string toml_value(const WaitTarget& target) {
  return toml_value(format_wait_target(target));
}
[[nodiscard]] inline std::string toml_value(bool value) { return value ? "true" : "false"; }
[[nodiscard]] inline std::string toml_value(double number) { return fmt::format("{}", number); }
[[nodiscard]] inline std::string toml_value(Cpu cpu) { return toml_value(to_cpus(cpu)); }
[[nodiscard]] inline std::string toml_value(Money sum) { return toml_value(to_amount(sum)); }
[[nodiscard]] inline std::string toml_value(Bytes size) { return toml_value(format_size(size)); }

/// A line for each key that is not at its default, and always one for the target.
template <class Record>
[[nodiscard]] std::string toml_keys(const Record& record) {
  const Record defaults;
  std::string lines;
  for_each_key(record, [&](std::string_view key, auto field) {
    const std::string value = toml_value(record.*field);
    if (value == toml_value(defaults.*field) && key != "target_wait") return;
    lines += fmt::format("{} = {}\n", key, value);
  });
  return lines;
}

[[nodiscard]] inline std::string toml_table(std::string_view name, const std::string& keys) {
  return keys.empty() ? "" : fmt::format("\n[{}]\n{}", name, keys);
}

[[nodiscard]] inline std::string toml_host_types(const std::vector<HostType>& types,
                                                 std::string_view prefix) {
  std::string text;
  for (const HostType& type : types) {
    text +=
        fmt::format("\n[[{}host_types]]\n{}{}", prefix, toml_keys(type), toml_keys(type.capacity));
  }
  return text;
}

[[nodiscard]] inline std::string toml_pool(const PoolConfig& pool, std::string_view prefix) {
  std::string text = toml_keys(pool);
  if (pool.min_hosts_at) text += fmt::format("# Add this pool's [[{}schedule]].\n", prefix);
  if (!pool.launch_options.empty()) {
    text += fmt::format("# Add this pool's [{}launch_options], which may be secret.\n", prefix);
  }
  text += toml_host_types(pool.host_types, prefix);
  if (pool.standby) text += fmt::format("\n[{}standby]\n{}", prefix, toml_keys(*pool.standby));
  return text;
}

}  // namespace detail

/// The shortest file that `read_config` reads as `config`. A comment stands in for launch options,
/// which are never printed, and for `min_hosts_at`, which is code.
[[nodiscard]] inline std::string to_toml(const Config& config) {
  std::string text = "owner = " + detail::toml_value(config.owner) + "\n";
  const std::string shared_limits = detail::toml_keys(config);
  if (config.pools.size() == 1 && shared_limits.empty()) {
    text += detail::toml_pool(config.pools.front(), "");
  } else {
    text += shared_limits;
    for (const auto& pool : config.pools)
      text += "\n[[pools]]\n" + detail::toml_pool(pool, "pools.");
  }
  return text + detail::toml_table("storage", detail::toml_keys(config.storage)) +
         detail::toml_host_types(config.storage.host_types, "storage.") +
         detail::toml_table("billing", detail::toml_keys(config.billing)) +
         detail::toml_table("timeouts", detail::toml_keys(config.timeouts));
}

}  // namespace ebb::io
