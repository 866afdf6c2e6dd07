#pragma once

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/model/time.hpp"

namespace ebb::io {

/// How to read a date such as 03/04/2026.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// A date that reads as two different days.
class AmbiguousDate : public InputError {
 public:
  using InputError::InputError;
};

/// A time as it was written.
struct WrittenTime {
  /// In UTC if `has_zone`, and otherwise the reading of a clock somewhere.
  Time time{};
  bool has_zone = false;
  bool has_seconds = false;
  /// The order that this date proves, as 25/04/2026 does.
  DateOrder order = DateOrder::unknown;
};

namespace detail {

/// One pass for every spelling. Traces hold millions of times, too many to try formats in turn.
class TimeScanner {
 public:
  TimeScanner(std::string_view text, DateOrder order)
      : text_{ascii::trimmed(text)}, rest_{text_}, order_{order} {}

  WrittenTime scan() {
    if (!scan_unix_time()) {
      result_.time = date();
      result_.time += time_of_day();
      scan_zone();
    }
    if (!rest_.empty()) refuse();
    return result_;
  }

 private:
  struct Number {
    std::int64_t value = 0;
    int digits = 0;
  };

  [[noreturn]] void refuse(
      std::string_view why = "is not a time; write it as 2026-01-05T14:30:00Z or Unix seconds") {
    throw InputError{fmt::format("{} {}", excerpt(text_), why)};
  }

  bool skip(char c) {
    if (rest_.empty() || ascii::lower(rest_.front()) != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool skip(std::string_view word) {
    if (!ascii::equal_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void skip_any(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  /// Spreadsheets and browsers put a no-break space, wide or narrow, before AM and PM.
  void skip_spaces() {
    while (skip(' ') || skip("\u00a0") || skip("\u202f")) continue;
  }

  [[nodiscard]] bool only_letters_remain() const {
    return !rest_.empty() && std::ranges::all_of(rest_, ascii::is_letter);
  }

  [[nodiscard]] bool at_digit() const { return !rest_.empty() && ascii::is_digit(rest_.front()); }

  Number number(int most_digits) {
    Number read;
    for (; read.digits < most_digits && at_digit(); ++read.digits) {
      read.value = read.value * 10 + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    if (read.digits == 0) refuse();
    return read;
  }

  std::int64_t two_digits_below(int limit) {
    const std::int64_t value = number(2).value;
    if (value >= limit) refuse();
    return value;
  }

  Duration fraction() {
    if (!skip('.') && !skip(',')) return {};
    Number read = number(3);
    for (; read.digits < 3; ++read.digits) read.value *= 10;
    skip_any("0123456789");
    return Duration{read.value};
  }

  bool scan_unix_time() {
    const auto numeric = [](char c) { return ascii::is_digit(c) || c == '.' || c == ','; };
    if (!std::ranges::all_of(rest_, numeric)) return false;
    constexpr int digits_of_milliseconds = 13;
    const Number read = number(digits_of_milliseconds);
    const bool milliseconds = read.digits == digits_of_milliseconds;
    if (!milliseconds && read.digits > 10) refuse("is too large for Unix seconds");
    result_.time =
        Time{milliseconds ? Duration{read.value} : Duration{read.value * 1000} + fraction()};
    result_.has_zone = true;
    result_.has_seconds = true;
    return true;
  }

  /// Zero if no month's name comes next.
  int month_name() {
    static constexpr std::array<std::string_view, 12> names{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    if (at_digit()) return 0;
    int month = 1;
    for (const std::string_view name : names) {
      if (skip(name) || skip(name.substr(0, 3))) return month;
      ++month;
    }
    return 0;
  }

  void skip_date_separator() {
    if (!skip('-') && !skip('/')) skip_any("., ");
  }

  std::int64_t final_year() {
    skip_date_separator();
    const Number year = number(4);
    if (year.digits == 2) return year.value + (year.value < 70 ? 2000 : 1900);
    if (year.digits != 4) refuse();
    return year.value;
  }

  std::chrono::sys_days date() {
    if (const int month = month_name(); month != 0) {
      skip_date_separator();
      const Number day = number(2);
      return day_of(final_year(), month, day.value);
    }
    const Number first = number(4);
    const bool dotted = rest_.starts_with('.');
    skip_date_separator();
    const int named_month = month_name();
    const std::int64_t second = named_month != 0 ? named_month : number(2).value;
    if (first.digits == 4) {
      skip_date_separator();
      return day_of(first.value, second, number(2).value);
    }
    const std::int64_t year = final_year();
    // Wherever dates are written with dots, the day comes first.
    const bool day_first = named_month != 0 || (dotted && order_ == DateOrder::unknown) ||
                           day_comes_first(first.value, second);
    return day_first ? day_of(year, second, first.value) : day_of(year, first.value, second);
  }

  bool day_comes_first(std::int64_t first, std::int64_t second) {
    if (first > 12) result_.order = DateOrder::day_first;
    if (second > 12) result_.order = DateOrder::month_first;
    const DateOrder order = order_ == DateOrder::unknown ? result_.order : order_;
    if (order == DateOrder::unknown && first != second) {
      throw AmbiguousDate{
          fmt::format("{} is ambiguous: the day or the month could come first", excerpt(text_))};
    }
    return order == DateOrder::day_first;
  }

  std::chrono::sys_days day_of(std::int64_t year, std::int64_t month, std::int64_t day) {
    const std::chrono::year_month_day date{std::chrono::year{static_cast<int>(year)},
                                           std::chrono::month{static_cast<unsigned>(month)},
                                           std::chrono::day{static_cast<unsigned>(day)}};
    if (month > 12 || day > 31 || !date.ok()) {
      refuse(fmt::format("is not a date: there is no day {} of month {}", day, month));
    }
    return date;
  }

  Duration time_of_day() {
    if (rest_.empty()) return {};
    if (!skip('t')) skip_any(", ");
    std::int64_t hour = two_digits_below(24);
    if (!skip(':')) refuse();
    Duration past_hour = std::chrono::minutes{two_digits_below(60)};
    if (skip(':')) {
      result_.has_seconds = true;
      past_hour += std::chrono::seconds{two_digits_below(61)};
      past_hour += fraction();
    }
    skip_spaces();
    if (const bool afternoon = skip("pm"); afternoon || skip("am")) {
      if (hour > 12) refuse();
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    return std::chrono::hours{hour} + past_hour;
  }

  void scan_zone() {
    skip_spaces();
    result_.has_zone = skip('z') || skip("utc") || skip("gmt");
    if (const bool east = skip('+'); east || skip('-')) {
      Duration offset = std::chrono::hours{two_digits_below(24)};
      if (skip(':') || at_digit()) offset += std::chrono::minutes{two_digits_below(60)};
      result_.time += east ? -offset : offset;
      result_.has_zone = true;
      // Go follows the offset with the zone's abbreviation.
      if (skip(' ') && only_letters_remain()) rest_ = {};
    }
    if (!result_.has_zone && only_letters_remain()) {
      refuse("is ambiguous: zones share abbreviations, so give an offset such as +01:00");
    }
  }

  std::string_view text_;
  std::string_view rest_;
  DateOrder order_;
  WrittenTime result_;
};

}  // namespace detail

/// Reads RFC 3339, Unix seconds, and dates as spreadsheets write them. Throws `InputError`.
[[nodiscard]] inline WrittenTime scan_time(std::string_view text,
                                           DateOrder order = DateOrder::unknown) {
  return detail::TimeScanner{text, order}.scan();
}

/// As `scan_time`, taking a time with no zone as UTC.
[[nodiscard]] inline Time parse_time(std::string_view text) { return scan_time(text).time; }

/// RFC 3339 in UTC, with milliseconds only if there are any.
[[nodiscard]] inline std::string format_time(Time time) {
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{midnight};
  const std::chrono::hh_mm_ss clock{time - midnight};
  const auto milliseconds = clock.subseconds().count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     milliseconds == 0 ? "" : fmt::format(".{:03}", milliseconds));
}

}  // namespace ebb::io
