#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "ebb/model/config.hpp"
#include "ebb/model/error.hpp"
#include "ebb/schedule/cron.hpp"
#include "ebb/schedule/timetable.hpp"

namespace ebb {

struct ScheduledMinimum {
  /// Cron expressions of five fields or seven.
  std::vector<std::string> periods{};
  int min_hosts = 0;
  AnyTimeZone zone{};
};

/// Fields are named as in `schedule[0].periods[1]`.
struct ScheduleFindings {
  Problems errors{};
  Problems warnings{};
};

/// Sets `pool.min_hosts_at` so that the last entry to match wins, unless there are errors.
[[nodiscard]] inline ScheduleFindings schedule_minimum(
    PoolConfig& pool, const std::vector<ScheduledMinimum>& schedule) {
  ScheduleFindings findings;
  Timetable<int> timetable;
  for (std::size_t i = 0; i < schedule.size(); ++i) {
    const ScheduledMinimum& entry = schedule[i];
    const std::string name = "schedule[" + std::to_string(i) + "]";
    if (entry.periods.empty()) findings.errors.push_back({name + ".periods", "must not be empty"});
    if (entry.min_hosts < 0) {
      findings.errors.push_back({name + ".min_hosts", "must not be negative"});
    }
    std::vector<Period> periods;
    for (std::size_t j = 0; j < entry.periods.size(); ++j) {
      const std::string field = name + ".periods[" + std::to_string(j) + "]";
      ParsedPeriod parsed = parse_period(entry.periods[j]);
      for (std::string& text : parsed.warnings)
        findings.warnings.push_back({field, std::move(text)});
      if (parsed.period) {
        periods.push_back(std::move(*parsed.period));
      } else {
        findings.errors.push_back({field, std::move(parsed.error)});
      }
    }
    timetable.add(std::move(periods), entry.zone, entry.min_hosts);
  }
  if (findings.errors.empty()) {
    pool.min_hosts_at = [table = std::move(timetable)](Time time) { return table.at(time); };
  }
  return findings;
}

}  // namespace ebb
