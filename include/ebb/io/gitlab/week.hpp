#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

#include "ebb/schedule/timetable.hpp"

namespace ebb::io::gitlab {

/// Part of a day in which one entry of a timetable is in force. `to` is not included.
struct Stretch {
  std::chrono::minutes from{};
  std::chrono::minutes to{};
  std::optional<std::size_t> entry{};

  friend bool operator==(const Stretch&, const Stretch&) = default;
};

struct Week {
  std::chrono::local_days monday{};
  std::array<std::vector<Stretch>, 7> days{};
};

/// The week that holds `time`, by the clock in `zone`, to the minute.
template <class Value>
[[nodiscard]] Week week_of(const Timetable<Value>& timetable, const TimeZone auto& zone,
                           Time time) {
  using namespace std::chrono;
  const auto today = floor<days>(wall_clock(zone, time));
  Week week{.monday = today - (weekday{today} - Monday)};
  // A day either side covers any zone. The middle of each minute passes over one-second periods.
  const Time start = Time{week.monday.time_since_epoch()} - days{1} + 30s;
  for (Time at = start; at < start + days{9}; at += 1min) {
    const auto into_week = floor<minutes>(wall_clock(zone, at) - week.monday);
    if (into_week < 0min || into_week >= weeks{1}) continue;
    auto& day = week.days[static_cast<std::size_t>(into_week / days{1})];
    const minutes clock = into_week % days{1};
    const auto entry = timetable.entry_at(at);
    if (day.empty() || day.back().entry != entry) day.push_back({.from = clock, .entry = entry});
    day.back().to = clock + 1min;
  }
  return week;
}

}  // namespace ebb::io::gitlab
