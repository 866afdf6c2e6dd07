#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <sstream>
#include <string>
#include <utility>

#include "ebb/io/gitlab/config.hpp"
#include "ebb/io/gitlab/table.hpp"
#include "ebb/io/gitlab/unread_keys.hpp"
#include "ebb/schedule/cron.hpp"

/// Reads `[runners.machine]` and `[runners.autoscaler]`.
namespace ebb::io::gitlab::detail {

inline IdleSettings read_machine_settings(Table& table) {
  const IdleSettings idle{.count = table.integer("IdleCount"),
                          .time = std::chrono::seconds{table.integer("IdleTime")},
                          .scale_factor = table.number("IdleScaleFactor"),
                          .count_min = table.integer("IdleCountMin")};
  if (idle.count < 0) table.warn("IdleCount", "is negative, so Runner takes no jobs");
  if (idle.scale_factor > 0 && idle.count <= 0) {
    table.warn("IdleScaleFactor", "does nothing, since IdleCount caps the target at 0");
  }
  if (idle.count_min > 0 && idle.scale_factor <= 0) {
    table.warn("IdleCountMin", "does nothing without IdleScaleFactor");
  } else if (idle.count_min > std::max(idle.count, 0)) {
    table.warn("IdleCountMin",
               fmt::format("is not reached, since IdleCount caps it at {}", idle.count));
  }
  return idle;
}

inline IdleSettings read_policy_settings(Table& table) {
  const IdleSettings idle{.rule = IdleRule::slots,
                          .count = table.integer("idle_count"),
                          .time = table.duration("idle_time"),
                          .scale_factor = table.number("scale_factor"),
                          .scale_factor_limit = table.integer("scale_factor_limit"),
                          .preemptive = table.boolean("preemptive_mode")};
  if (idle.scale_factor_limit > 0 && idle.scale_factor <= 0) {
    table.warn("scale_factor_limit", "does nothing without scale_factor");
  }
  if (idle.count <= 0 && idle.preemptive.value_or(false)) {
    table.warn("preemptive_mode", "waits for a ready slot, but idle_count keeps none ready");
  }
  return idle;
}

inline Section read_section(Table& table, IdleRule rule, const NamedZone& local) {
  const bool is_policy = rule == IdleRule::slots;
  const char* periods_key = is_policy ? "periods" : "Periods";
  const char* zone_key = is_policy ? "timezone" : "Timezone";
  Section section{.timezone = table.text(zone_key),
                  .idle = is_policy ? read_policy_settings(table) : read_machine_settings(table),
                  .line = table.line()};
  try {
    section.zone = load_time_zone(section.timezone, local);
  } catch (const InputError& error) {
    table.fail(zone_key, error.what());
  }

  auto periods = table.texts(periods_key);
  if (periods.empty() && is_policy) periods.push_back({"* * * * *", table.line()});
  if (periods.empty()) table.warn(periods_key, "is missing or empty, so the section never applies");
  for (const auto& [text, line] : periods) {
    ParsedPeriod parsed =
        parse_period(text, is_policy ? CronDialect::minutes : CronDialect::seconds);
    const auto about = [quoted = excerpt(text)](const std::string& remark) {
      return fmt::format("in {}, {}", quoted, printable(remark));
    };
    if (!parsed.period) table.fail(line, periods_key, about(parsed.error));
    for (const std::string& warning : parsed.warnings)
      table.warn(line, periods_key, about(warning));
    section.periods.push_back(std::move(*parsed.period));
  }
  warn_of_unread_keys(table, OtherKeys::do_not_exist);
  return section;
}

/// A section replaces every setting, though it looks as if it changed only those that it gives.
inline void warn_of_omissions(const Table& section, const IdleSettings& root) {
  const auto check = [&section](const char* key, bool root_sets_it) {
    if (root_sets_it && !section.has(key)) {
      section.warn(key, "is left out, so it is 0 here; sections inherit nothing");
    }
  };
  check("IdleCount", root.count != 0);
  check("IdleTime", root.time != Duration{});
  check("IdleScaleFactor", root.scale_factor != 0);
  check("IdleCountMin", root.count_min != 0 && section.has("IdleScaleFactor"));
}

inline void read_sections(Table& parent, const char* key, const NamedZone& local, Runner& runner) {
  for (Table& table : parent.tables(key)) {
    Section section = read_section(table, runner.idle.rule, local);
    if (!runner.counts_slots()) warn_of_omissions(table, runner.idle);
    if (!runner.sections.empty() && std::ranges::any_of(section.periods, &Period::always)) {
      table.warn("", "always matches, and the last match wins, so those above it never apply");
    }
    runner.sections.push_back(std::move(section));
  }
}

inline void warn_of_off_peak_keys(Table& table) {
  const auto check = [&table](const char* key, auto read) {
    (table.*read)(key);
    if (!table.has(key)) return;
    table.warn(key, "has done nothing since Runner 14.0; use [[runners.machine.autoscaling]]");
  };
  check("OffPeakPeriods", &Table::texts);
  check("OffPeakTimezone", &Table::text);
  check("OffPeakIdleCount", &Table::integer);
  check("OffPeakIdleTime", &Table::integer);
}

inline void read_machine(Table& table, const NamedZone& local, Runner& runner) {
  runner.idle = read_machine_settings(table);
  runner.max_builds = table.integer("MaxBuilds");
  runner.max_growth_rate = table.integer("MaxGrowthRate");
  if (runner.max_growth_rate < 0) {
    table.warn("MaxGrowthRate",
               "is negative, so Runner never creates a machine; ebb takes it as 0");
  }
  runner.driver = table.text("MachineDriver");
  runner.machine_name = table.text("MachineName");
  if (runner.machine_name.find("%s") == std::string::npos) {
    table.warn("MachineName", "needs a %s, without which Runner cannot manage its machines");
  }
  for (Table::Text& option : table.texts("MachineOptions")) {
    runner.machine_options.emplace_back(std::move(option.value));
  }
  warn_of_off_peak_keys(table);
  read_sections(table, "autoscaling", local, runner);
  warn_of_unread_keys(table);
}

inline void read_autoscaler(Table& table, const NamedZone& local, Runner& runner) {
  runner.idle = {.rule = IdleRule::slots, .time = std::chrono::minutes{5}};
  runner.capacity_per_instance = std::max(1, table.integer("capacity_per_instance"));
  runner.max_builds = table.integer("max_use_count");
  runner.max_instances = table.integer("max_instances");
  runner.driver = table.text("plugin");
  for (const char* key :
       {"update_interval", "update_interval_when_expecting", "instance_acquire_timeout"}) {
    table.duration(key);
  }
  if (const toml::node* settings = table.node("plugin_config")) {
    if (!settings->is_table()) table.fail("plugin_config", "expected a table");
    std::ostringstream json;
    json << toml::json_formatter{*settings};
    runner.plugin_config = Secret{json.str()};
  }
  Table throttle = table.table("scale_throttle");
  runner.throttle_limit = throttle.integer("limit");
  runner.throttle_burst = throttle.integer("burst");
  warn_of_unread_keys(throttle, OtherKeys::do_not_exist);
  read_sections(table, "policy", local, runner);
  warn_of_unread_keys(table);
}

}  // namespace ebb::io::gitlab::detail
