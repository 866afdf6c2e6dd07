#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "ebb/io/ascii.hpp"
#include "ebb/io/gitlab/config.hpp"
#include "ebb/model/plan.hpp"

namespace ebb::io::gitlab {

/// The first nine characters of a token, after its prefixes.
[[nodiscard]] inline Secret short_token(std::string_view token) {
  const auto drop = [&token](std::string_view prefix) {
    if (!token.starts_with(prefix)) return false;
    token.remove_prefix(prefix.size());
    return true;
  };
  if (!drop("glrtr-")) {
    drop("glrt-");
    if (!drop("t1_") && !drop("t2_")) drop("t3_");
  }
  drop("glcbt-");
  constexpr std::size_t kept = 9;
  constexpr std::size_t registration_prefix = std::string_view{"GR1348941"}.size();
  if (token.starts_with("GR") && token.size() >= registration_prefix &&
      token.find_first_not_of("0123456789abcdefABCDEF", 2) >= registration_prefix) {
    token.remove_prefix(registration_prefix);
  }
  return Secret{std::string{token.substr(0, kept)}};
}

/// The name that Runner would give a machine created at `now`. It holds the short token.
[[nodiscard]] inline std::string machine_name(const Runner& runner, Time now,
                                              std::uint32_t random) {
  std::string tag;
  for (const char c : runner.short_token.reveal()) {
    if (ascii::is_letter(c) || ascii::is_digit(c) || (c == '-' && !tag.empty())) {
      tag += ascii::lower(c);
    }
  }
  std::string name = runner.machine_name;
  if (const std::size_t at = name.find("%s"); at != std::string::npos) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch());
    name.replace(at, 2, fmt::format("{}-{:08x}", seconds.count(), random));
  }
  return tag.empty() ? name : fmt::format("runner-{}-{}", tag, name);
}

/// What a backend needs to create one of this runner's machines: `MachineDriver`, `MachineName` and
/// each of `MachineOptions` split at its first `=`; or else `plugin` and `plugin_config`.
[[nodiscard]] inline LaunchOptions launch_options(const Runner& runner) {
  if (runner.counts_slots()) {
    return {{"plugin", runner.driver}, {"plugin_config", runner.plugin_config.reveal()}};
  }
  LaunchOptions options{{"MachineDriver", runner.driver}, {"MachineName", runner.machine_name}};
  for (const Secret& option : runner.machine_options) {
    std::string_view value = option.reveal();
    const std::string_view name = ascii::take_until(value, '=');
    options.emplace_back(name, value);
  }
  return options;
}

}  // namespace ebb::io::gitlab
