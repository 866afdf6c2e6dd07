#pragma once

#include <bitset>
#include <chrono>
#include <cstddef>
#include <string>

namespace ebb {

/// The wall-clock readings that a cron expression matches. `parse_period` makes one.
struct Period {
  static constexpr int first_year = 1970;
  static constexpr int last_year = 2099;

  /// The values that one field allows. Years count from `first_year`, and weekdays from Sunday.
  struct Field {
    std::bitset<last_year - first_year + 1> values{};
    /// Given as a bare `*` or `?`.
    bool any = false;

    [[nodiscard]] bool has(long value) const {
      const auto index = static_cast<std::size_t>(value);
      return any || (index < values.size() && values[index]);
    }
  };

  /// Stands for `L` in `day`, `nearest_workday` and `nth_weekday`, which have no other use for 0.
  static constexpr int last = 0;

  std::string text{};
  Field second{}, minute{}, hour{}, day{}, month{}, weekday{}, year{};
  /// `15W`: the days to whose nearest Monday to Friday it applies.
  Field nearest_workday{};
  /// `fri#2`: holds 7 times the week, plus the weekday.
  Field nth_weekday{};

  [[nodiscard]] bool always() const {
    return second.any && minute.any && hour.any && day.any && month.any && weekday.any && year.any;
  }

  [[nodiscard]] bool contains(std::chrono::local_seconds reading) const {
    const auto date = std::chrono::floor<std::chrono::days>(reading);
    const long clock = (reading - date).count();
    return hour.has(clock / 3600) && minute.has(clock / 60 % 60) && second.has(clock % 60) &&
           contains_date(date);
  }

 private:
  /// A day of a month, with what `L`, `W` and `#` need to know of it.
  struct Day {
    long number;
    long weekday;
    long days_in_month;
  };

  [[nodiscard]] bool contains_date(std::chrono::local_days date) const {
    const long day_of_week = std::chrono::weekday{date}.c_encoding();
    // Most periods are weekly, and need no calendar.
    if (day.any && month.any && year.any && nth_weekday.values.none()) {
      return weekday.has(day_of_week);
    }
    const std::chrono::year_month_day civil{date};
    if (!year.has(int{civil.year()} - first_year) || !month.has(unsigned{civil.month()})) {
      return false;
    }
    const Day today{unsigned{civil.day()}, day_of_week,
                    unsigned{(civil.year() / civil.month() / std::chrono::last).day()}};
    if (day.any) return weekday_matches(today);
    return day_matches(today) || (!weekday.any && weekday_matches(today));
  }

  [[nodiscard]] bool weekday_matches(const Day& today) const {
    const long week = (today.number + 6) / 7;
    const bool in_last_week = today.number + 7 > today.days_in_month;
    return weekday.has(today.weekday) || nth_weekday.has(7 * week + today.weekday) ||
           (in_last_week && nth_weekday.has(7L * last + today.weekday));
  }

  [[nodiscard]] bool day_matches(const Day& today) const {
    const auto names = [&today](const Field& field, long number) {
      return field.has(number) || (number == today.days_in_month && field.has(last));
    };
    if (names(day, today.number)) return true;
    for (long number = today.number - 2; number <= today.number + 2; ++number) {
      if (number < 1 || number > today.days_in_month || !names(nearest_workday, number)) continue;
      if (workday_near(number, today) == today.number) return true;
    }
    return false;
  }

  /// The Monday to Friday nearest to day `number`, without leaving the month.
  [[nodiscard]] static long workday_near(long number, const Day& today) {
    const long day_of_week = (today.weekday + number - today.number + 7) % 7;
    if (day_of_week == 6) return number > 1 ? number - 1 : number + 2;
    if (day_of_week == 0) return number < today.days_in_month ? number + 1 : number - 2;
    return number;
  }
};

}  // namespace ebb
