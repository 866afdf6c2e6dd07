#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "ebb/io/gitlab/config.hpp"
#include "ebb/io/gitlab/week.hpp"
#include "ebb/io/gitlab/write_settings.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/io/units.hpp"

namespace ebb::io::gitlab {

/// What a runner does at one time, with `in_use` jobs running.
struct Status {
  /// Null when no section is in force.
  const Section* section = nullptr;
  IdleSettings settings{};
  int in_use = 0;
  /// Machines or slots.
  int idle_target = 0;
  /// As much of the target as `limit` or `max_instances` leaves room for.
  int idle_kept = 0;
};

[[nodiscard]] inline Status status_at(const Runner& runner, Time time, int in_use) {
  const auto entry = runner.timetable().entry_at(time);
  Status status{.section = entry ? &runner.sections[*entry] : nullptr, .in_use = in_use};
  status.settings = entry ? status.section->idle : runner.idle;
  status.idle_target = std::max(0, status.settings.target(in_use));
  status.idle_kept = status.idle_target;
  if (runner.machine_limit() > 0) {
    const auto room = std::int64_t{runner.machine_limit()} * runner.capacity_per_instance - in_use;
    status.idle_kept = static_cast<int>(std::clamp<std::int64_t>(room, 0, status.idle_target));
  }
  return status;
}

[[nodiscard]] inline std::string format_warning(const ConfigFile& file, const Warning& warning) {
  return fmt::format("{}:{}: warning: {}: {}", file.source, warning.line, warning.key,
                     warning.message);
}

namespace detail {

inline const char* limit_key(const Runner& runner) {
  return runner.counts_slots() ? "max_instances" : "limit";
}

inline std::string origin_of(const Runner& runner, const Section* section) {
  if (!section) return runner.counts_slots() ? "no policy" : "[runners.machine]";
  return fmt::format("the {} on line {}", runner.counts_slots() ? "policy" : "section",
                     section->line);
}

inline std::string formula(const IdleSettings& idle, int in_use) {
  const bool machines = idle.rule == IdleRule::machines;
  if (idle.scale_factor <= 0)
    return fmt::format("{} {}", machines ? "IdleCount" : "idle_count", idle.count);
  if (machines) {
    return fmt::format(
        "{} in use x IdleScaleFactor {}, rounded down, at least {} and at most IdleCount {}",
        in_use, idle.scale_factor, std::max(idle.count_min, 1), idle.count);
  }
  const std::string cap = fmt::format(", at most scale_factor_limit {}", idle.scale_factor_limit);
  return fmt::format("{} in use x scale_factor {}, rounded up{}, at least idle_count {}", in_use,
                     idle.scale_factor, idle.scale_factor_limit > 0 ? cap : "", idle.count);
}

inline std::string explain_status(const Runner& runner, const Status& status) {
  const char* unit = runner.counts_slots() ? "job slot" : "machine";
  const char* host = runner.counts_slots() ? "instance" : "machine";
  std::string text =
      fmt::format("  Keeps {} idle: {}, from {}.\n", counted(status.idle_target, unit),
                  formula(status.settings, status.in_use), origin_of(runner, status.section));
  if (status.idle_kept < status.idle_target) {
    text += fmt::format("  With {} in use, {} {} leaves room for only {}.\n", status.in_use,
                        limit_key(runner), runner.machine_limit(), status.idle_kept);
  }
  if (status.settings.on_demand()) {
    text += fmt::format("  A job that finds no idle {} waits for a new {}.\n", unit, host);
  }
  text += fmt::format("  Any further {} goes after {} idle.\n", host,
                      format_go_duration(std::max(status.settings.time, Duration{})));
  if (runner.max_builds > 0) {
    text +=
        fmt::format("  Each {} is replaced after {}.\n", host, counted(runner.max_builds, "job"));
  }
  if (runner.max_growth_rate > 0) {
    text +=
        fmt::format("  It creates at most {} at once.\n", counted(runner.max_growth_rate, host));
  }
  return text;
}

inline std::string explain_reach(const ConfigFile& file, const Runner& runner) {
  const int machines = file.most_machines(runner);
  const std::string hosts =
      runner.counts_slots()
          ? counted(machines, "instance") + " of " + counted(runner.capacity_per_instance, "slot")
          : counted(machines, "machine");
  const auto shown = [](int limit) { return limit > 0 ? fmt::to_string(limit) : "none"; };
  return fmt::format("  It can reach {}, running {} (concurrent {}, limit {}{}).\n", hosts,
                     counted(file.most_jobs(runner), "job"), file.concurrent, shown(runner.limit),
                     runner.counts_slots() ? ", max_instances " + shown(runner.max_instances) : "");
}

/// The zone that every section uses, if they agree, and otherwise UTC.
inline NamedZone common_zone(const Runner& runner) {
  const auto zone_name = [](const Section& section) { return section.zone.name(); };
  const bool agree = std::ranges::adjacent_find(runner.sections, std::not_equal_to{}, zone_name) ==
                     runner.sections.end();
  return agree && !runner.sections.empty() ? runner.sections.front().zone : NamedZone{};
}

inline std::string explain_week(const Runner& runner, Time time, int in_use) {
  constexpr std::array names{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
  const auto clock = [](std::chrono::minutes at) {
    return fmt::format("{:02}:{:02}", at.count() / 60, at.count() % 60);
  };
  const NamedZone zone = common_zone(runner);
  const Week week = week_of(runner.timetable(), zone, time);
  const std::string monday = format_time(Time{week.monday.time_since_epoch()});
  std::string text =
      fmt::format("\n  Week of {} ({})\n  {:<9}{:<13}{:>5}  Settings\n",
                  monday.substr(0, monday.find('T')), zone.name(), "Days", "Hours", "Idle");
  for (std::size_t first = 0, last = 0; first < names.size(); first = ++last) {
    while (last + 1 < names.size() && week.days[last + 1] == week.days[first]) ++last;
    std::string days =
        first == last ? names[first] : fmt::format("{}-{}", names[first], names[last]);
    for (const Stretch& stretch : week.days[first]) {
      const Section* section = stretch.entry ? &runner.sections[*stretch.entry] : nullptr;
      const IdleSettings& idle = section ? section->idle : runner.idle;
      text += fmt::format("  {:<9}{}-{}  {:>5}  {}{}\n", std::exchange(days, ""),
                          clock(stretch.from), clock(stretch.to), std::max(0, idle.target(in_use)),
                          fmt::join(assignments(idle), ", "),
                          section ? fmt::format(" (line {})", section->line) : "");
    }
  }
  return text;
}

}  // namespace detail

/// For people: what each runner keeps idle at `time` and why, its week, and how far it can grow.
[[nodiscard]] inline std::string explain(const ConfigFile& file, Time time, int in_use) {
  std::string text = fmt::format("{} at {}, with {} running on each runner\n", file.source,
                                 format_time(time), counted(in_use, "job"));
  std::int64_t machines = 0;
  for (const Runner& runner : file.runners) {
    text += fmt::format("\n{} ({})\n", printable(runner.name), runner.executor);
    text += detail::explain_status(runner, status_at(runner, time, in_use));
    text += detail::explain_reach(file, runner);
    text += detail::explain_week(runner, time, in_use);
    machines += file.most_machines(runner);
  }
  if (file.runners.empty()) {
    text +=
        "\nNo runner autoscales: none has the executor docker+machine, docker-autoscaler or "
        "instance.\n";
  } else if (file.runners.size() > 1) {
    text += fmt::format("\nTogether they run at most {} at once, and can reach {} machines.\n",
                        counted(file.concurrent, "job"), machines);
  }
  if (!file.other_runners.empty()) {
    text += fmt::format("\nPassed over, as their executors do not autoscale: {}\n",
                        printable(fmt::to_string(fmt::join(file.other_runners, ", "))));
  }
  return text;
}

}  // namespace ebb::io::gitlab
