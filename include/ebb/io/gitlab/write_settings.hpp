#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/gitlab/config.hpp"
#include "ebb/io/gitlab/go_duration.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::io::gitlab {

/// The settings as TOML, a key to each item. Those that are at rest are left out.
[[nodiscard]] inline std::vector<std::string> assignments(const IdleSettings& idle) {
  std::vector<std::string> items;
  const auto add = [&items](std::string_view key, const auto& value) {
    items.push_back(fmt::format("{} = {}", key, value));
  };
  const bool scales = idle.scale_factor > 0;
  std::string factor = fmt::to_string(idle.scale_factor);
  // Older Runners refuse an integer here.
  if (factor.find_first_of(".e") == std::string::npos) factor += ".0";

  if (idle.rule == IdleRule::machines) {
    add("IdleCount", idle.count);
    if (scales) add("IdleCountMin", idle.count_min);
    if (scales) add("IdleScaleFactor", factor);
    add("IdleTime", std::chrono::ceil<std::chrono::seconds>(idle.time).count());
  } else {
    add("idle_count", idle.count);
    if (scales) add("scale_factor", factor);
    if (scales && idle.scale_factor_limit > 0) add("scale_factor_limit", idle.scale_factor_limit);
    add("idle_time", '"' + format_go_duration(idle.time) + '"');
    if (idle.preemptive) add("preemptive_mode", *idle.preemptive);
  }
  return items;
}

/// Fixed settings as TOML to paste into a runner, in place of its idle settings and sections.
[[nodiscard]] inline std::string to_toml(const IdleSettings& idle) {
  const char* header =
      idle.rule == IdleRule::machines ? "[runners.machine]" : "[[runners.autoscaler.policy]]";
  return fmt::format("{}\n  {}\n", header, fmt::join(assignments(idle), "\n  "));
}

/// The same for each runner of a file that has no sections, named where there are several.
[[nodiscard]] inline std::string to_toml(const ConfigFile& file) {
  std::string text;
  for (const Runner& runner : file.runners) {
    if (file.runners.size() > 1) text += fmt::format("# {}\n", printable(runner.name));
    text += to_toml(runner.idle);
  }
  return text;
}

}  // namespace ebb::io::gitlab
