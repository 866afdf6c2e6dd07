#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "ebb/schedule/period.hpp"
#include "ebb/schedule/time_zone.hpp"

namespace ebb {

/// A value that depends on the time. The last entry that matches wins.
template <class Value>
class Timetable {
 public:
  Timetable() = default;
  /// `otherwise` holds whenever no entry does.
  Timetable(Value otherwise) : otherwise_{std::move(otherwise)} {}

  /// `value` holds while the clock in `zone` is within any of `periods`.
  void add(std::vector<Period> periods, AnyTimeZone zone, Value value) {
    entries_.push_back({std::move(periods), std::move(zone), std::move(value)});
  }

  /// The entry in force, counting from 0 in the order of adding.
  [[nodiscard]] std::optional<std::size_t> entry_at(Time time) const {
    for (std::size_t index = entries_.size(); index-- > 0;) {
      const Entry& entry = entries_[index];
      const auto matches = [reading = wall_clock(entry.zone, time)](const Period& period) {
        return period.contains(reading);
      };
      if (std::ranges::any_of(entry.periods, matches)) return index;
    }
    return std::nullopt;
  }

  [[nodiscard]] const Value& at(Time time) const {
    const auto index = entry_at(time);
    return index ? entries_[*index].value : otherwise_;
  }

 private:
  struct Entry {
    std::vector<Period> periods;
    AnyTimeZone zone;
    Value value;
  };

  Value otherwise_{};
  std::vector<Entry> entries_;
};

}  // namespace ebb
