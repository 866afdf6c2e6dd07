#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/config/keys.hpp"
#include "ebb/io/config/table.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/time_zone.hpp"
#include "ebb/io/units.hpp"
#include "ebb/model/validate.hpp"
#include "ebb/schedule/minimum.hpp"

namespace ebb::io {
namespace detail {

inline void parse_into(int& value, std::string_view text) {
  value = ascii::equal_ignoring_case(text, "unlimited") ? unlimited : parse_count(text);
}
inline void parse_into(Duration& value, std::string_view text) {
  value = ascii::equal_ignoring_case(text, "never") ? forever : parse_duration(text);
}
inline void parse_into(Cpu& value, std::string_view text) {
  value = millicpus(std::llround(parse_number(text) * 1000));
}
inline void parse_into(std::optional<int>& value, std::string_view text) {
  value = parse_count(text);
}
inline void parse_into(bool& value, std::string_view text) { value = parse_boolean(text); }
inline void parse_into(double& value, std::string_view text) { value = parse_number(text); }
inline void parse_into(Bytes& value, std::string_view text) { value = parse_size(text); }
inline void parse_into(Money& value, std::string_view text) { value = money(parse_number(text)); }
inline void parse_into(Market& value, std::string_view text) { value = parse_name<Market>(text); }
inline void parse_into(WaitTarget& value, std::string_view text) {
  value = parse_wait_target(text);
}

template <class Value>
void read_key(const Table& table, const char* key, Value& value) {
  const auto parse = [](std::string_view text) {
    Value parsed{};
    parse_into(parsed, text);
    return parsed;
  };
  value = table.get(key, parse).value_or(value);
}
inline void read_key(const Table& table, const char* key, std::string& value) {
  value = table.text(key).value_or(value);
}
inline void read_key(const Table& table, const char* key, std::vector<std::string>& value) {
  value = table.texts(key);
}

template <class Record>
[[nodiscard]] Record read_keys(const Table& table) {
  Record record;
  for_each_key(record, [&](const char* key, auto field) { read_key(table, key, record.*field); });
  return record;
}

[[nodiscard]] inline std::vector<HostType> read_host_types(const Table& parent) {
  std::vector<HostType> types;
  for (const Table& table : parent.tables("host_types")) {
    types.push_back(read_keys<HostType>(table));
    types.back().capacity = read_keys<Resources>(table);
  }
  return types;
}

inline void read_schedule(const Table& parent, PoolConfig& pool) {
  std::vector<ScheduledMinimum> schedule;
  for (const Table& table : parent.tables("schedule")) {
    const auto zone = [](const std::string& name) { return load_time_zone(name); };
    schedule.push_back({.periods = table.texts("periods"),
                        .min_hosts = table.require("min_hosts", parse_count),
                        .zone = table.get("time_zone", zone).value_or(NamedZone{})});
    if (pool.max_hosts > 0 && schedule.back().min_hosts > pool.max_hosts) {
      table.fail("min_hosts", "must not be above max_hosts");
    }
  }
  if (schedule.empty()) return;
  const ScheduleFindings findings = schedule_minimum(pool, schedule);
  // A warning is of a period that does not mean what it seems to, and each has a plain spelling.
  for (const Problems& problems : {findings.errors, findings.warnings}) {
    if (!problems.empty()) parent.fail(problems.front().field, problems.front().message);
  }
}

[[nodiscard]] inline PoolConfig read_pool(const Table& table) {
  auto pool = read_keys<PoolConfig>(table);
  if (pool.max_hosts == unlimited) table.fail("max_hosts", "must be a number, to bound the bill");
  pool.host_types = read_host_types(table);
  if (table.has("standby")) pool.standby = read_keys<Standby>(table.table("standby"));
  pool.launch_options = table.pairs("launch_options");
  read_schedule(table, pool);
  return pool;
}

/// Turns the name of a field of `Config` into that of its key.
[[nodiscard]] inline std::string key_for(std::string field, bool has_pools) {
  const auto replace = [&field](std::string_view from, std::string_view to) {
    const std::size_t at = field.find(from);
    if (at != std::string::npos) field.replace(at, from.size(), to);
  };
  replace(".capacity.cpu", ".cpus");
  replace(".capacity", "");
  if (!has_pools) replace("pools[0].", "");
  return field;
}

}  // namespace detail

/// Throws an `InputError` with a line for each of `problems`, which name fields of `Config`.
inline void refuse_problems(const Table& file, const Problems& problems) {
  constexpr std::size_t most_shown = 10;
  std::string lines;
  for (std::size_t i = 0; i < std::min(problems.size(), most_shown); ++i) {
    lines += i > 0 ? "\n" : "";
    lines += file.about(detail::key_for(problems[i].field, file.has("pools")), problems[i].message);
  }
  if (!lines.empty()) throw InputError{lines};
}

/// A valid configuration, or else throws `InputError`. Every key that nothing has read is refused,
/// so read any tables of your own from `file` first.
[[nodiscard]] inline Config read_config(const Table& file, const std::string& default_owner = {}) {
  Config config;
  if (file.has("pools")) {
    config = detail::read_keys<Config>(file);
    for (const Table& pool : file.tables("pools")) config.pools.push_back(detail::read_pool(pool));
  } else {
    config.pools.push_back(detail::read_pool(file));
  }
  config.owner = file.text("owner").value_or(default_owner);
  const Table storage = file.table("storage");
  config.storage = detail::read_keys<StorageConfig>(storage);
  config.storage.host_types = detail::read_host_types(storage);
  config.billing = detail::read_keys<Billing>(file.table("billing"));
  config.timeouts = detail::read_keys<Timeouts>(file.table("timeouts"));
  // One file serves all of ebb's programs, and each checks its own tables.
  for (const char* table : {"cloud", "scheduler", "daemon", "replay"}) file.skip(table);
  file.refuse_unknown_keys();
  refuse_problems(file, validate(config));
  return config;
}

}  // namespace ebb::io
