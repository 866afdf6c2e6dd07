#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/schedule/period.hpp"

namespace ebb {

enum class CronDialect : std::uint8_t {
  /// Five fields, of which each matching minute counts whole, as in
  /// `[[runners.autoscaler.policy]]`.
  minutes,
  /// Seven fields from second to year, with the quirks of `[[runners.machine.autoscaling]]`.
  seconds,
};

struct ParsedPeriod {
  /// Empty if the expression is refused, and then `error` says why.
  std::optional<Period> period{};
  std::string error{};
  /// Each way in which the expression does not mean what it seems to.
  std::vector<std::string> warnings{};
};

namespace detail::cron {

enum class Unit : std::uint8_t { second, minute, hour, day, month, weekday, year };

inline constexpr std::array<std::string_view, 12> month_names{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
inline constexpr std::array<std::string_view, 7> weekday_names{
    "sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"};

struct FieldSyntax {
  Unit unit;
  const char* name;
  Period::Field Period::* field;
  int min;
  int max;
  std::span<const std::string_view> names{};
};

inline constexpr std::array<FieldSyntax, 7> fields{{
    {Unit::second, "second", &Period::second, 0, 59},
    {Unit::minute, "minute", &Period::minute, 0, 59},
    {Unit::hour, "hour", &Period::hour, 0, 23},
    {Unit::day, "day", &Period::day, 1, 31},
    {Unit::month, "month", &Period::month, 1, 12, month_names},
    {Unit::weekday, "weekday", &Period::weekday, 0, 7, weekday_names},
    {Unit::year, "year", &Period::year, Period::first_year, Period::last_year},
}};

/// The non-empty pieces between any of `separators`.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t to = std::min(text.find_first_of(separators, from), text.size());
    if (to > from) pieces.push_back(text.substr(from, to - from));
    from = to + 1;
  }
  return pieces;
}

/// What comes before the first `mark`, and what comes after it if there is one.
inline std::pair<std::string_view, std::optional<std::string_view>> cut(std::string_view text,
                                                                        char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, at), text.substr(at + 1)};
}

inline bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The only numbers that an expression can hold: 0 to 59 in one or two digits, and the years.
inline std::optional<int> number(std::string_view text) {
  if (!is_digits(text)) return std::nullopt;
  int value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_year =
      text.size() == 4 && value >= Period::first_year && value <= Period::last_year;
  return is_year || (text.size() <= 2 && value <= 59) ? std::optional{value} : std::nullopt;
}

/// Reads one field, given in lower case, into `parsed.period`, or sets `parsed.error`.
class FieldReader {
 public:
  FieldReader(const FieldSyntax& syntax, CronDialect dialect, ParsedPeriod& parsed)
      : syntax_{syntax},
        quirky_{dialect == CronDialect::seconds},
        parsed_{parsed},
        field_{(*parsed.period).*syntax.field} {}

  void read(std::string_view text) {
    const auto items = split(text, ",");
    if (items.empty()) refuse(text, "holds no value");
    for (const std::string_view item : items) read_item(item);
    const bool may_be_empty = is_day_or_weekday() || syntax_.unit == Unit::year;
    if (!may_be_empty && !field_.any && field_.values.none()) {
      refuse(text, "runs backwards, which crashes GitLab Runner; " + std::string{split_advice});
    }
  }

 private:
  static constexpr const char* split_advice = "ranges do not wrap, so list the two parts";

  [[nodiscard]] bool is_day_or_weekday() const {
    return syntax_.unit == Unit::day || syntax_.unit == Unit::weekday;
  }

  void read_item(std::string_view item) {
    if (item == "*" || item == "?") {
      field_.any = true;
    } else if (read_range(item) || (quirky_ && read_calendar_item(item))) {
      return;
    } else if (quirky_ && field_.any && !is_day_or_weekday()) {
      warn(item, "is ignored, since it follows a *");
    } else {
      refuse(item, "is not a value or range within " + std::to_string(syntax_.min) + "-" +
                       std::to_string(syntax_.max));
    }
  }

  /// `a`, `a-b`, `*/n`, `a/n` or `a-b/n`. False if the item has none of these forms.
  bool read_range(std::string_view item) {
    const auto [range, step_text] = cut(item, '/');
    if (step_text && !is_digits(*step_text)) return false;
    const bool weekdays = syntax_.unit == Unit::weekday;
    // The week runs from Sunday in one dialect, and from Monday in the other.
    const int highest = weekdays && quirky_ ? 6 : syntax_.max;
    std::optional first = weekdays && !quirky_ ? 1 : syntax_.min;
    std::optional last = highest;
    const auto [from, to] = cut(range, '-');
    if (range != "*") first = value(from);
    if (to || !step_text) last = to ? value(*to) : first;
    if (!first || !last) return false;

    if (weekdays && !quirky_ && *last == 0 && *first > 0) last = 7;
    if (weekdays && !quirky_ && *first == 7 && *last < 7) first = 0;
    const int step = step_text ? number(*step_text).value_or(0) : 1;
    if (step < 1 || step > highest) {
      refuse(item, "needs a step from 1 to " + std::to_string(std::min(highest, 59)));
    } else {
      if (to) check_order(item, *first, *last, from != *to);
      for (int at = *first; at <= *last; at += step) add(at);
    }
    return true;
  }

  void check_order(std::string_view item, int first, int last, bool ends_differ) {
    const bool to_sunday = syntax_.unit == Unit::weekday && last == 0;
    if (first > last && !quirky_) {
      refuse(item, "runs backwards; " + std::string{split_advice});
    } else if (first > last) {
      warn(item, to_sunday ? "matches no day, since Sunday counts as 0; list sun separately"
                           : "matches nothing; " + std::string{split_advice});
    } else if (to_sunday && ends_differ) {
      warn(item, "is Sunday only");
    }
  }

  /// `L`, `LW` and `15W` among days; `friL` and `fri#2` among weekdays.
  bool read_calendar_item(std::string_view item) {
    const auto set = [](Period::Field& field, std::optional<int> index, int offset = 0) {
      if (index)
        field.values[static_cast<std::size_t>(*index) + static_cast<std::size_t>(offset)] = true;
      return index.has_value();
    };
    Period& period = *parsed_.period;
    const std::string_view stem = item.substr(0, item.size() - 1);
    if (syntax_.unit == Unit::day) {
      if (item == "l") return set(period.day, Period::last);
      if (item == "lw") return set(period.nearest_workday, Period::last);
      return item.ends_with('w') && set(period.nearest_workday, value(stem));
    }
    if (syntax_.unit != Unit::weekday) return false;
    if (item.ends_with('l')) return set(period.nth_weekday, value(stem), 7 * Period::last);
    const auto [weekday, week] = cut(item, '#');
    return week && week->size() == 1 && *week >= "1" && *week <= "5" &&
           set(period.nth_weekday, value(weekday), 7 * (week->front() - '0'));
  }

  std::optional<int> value(std::string_view text) {
    const auto named = std::ranges::find_if(syntax_.names, [text](std::string_view name) {
      return text == name || text == name.substr(0, 3);
    });
    if (named != syntax_.names.end()) {
      return syntax_.min + static_cast<int>(named - syntax_.names.begin());
    }
    const std::optional<int> given = number(text);
    if (!given || *given < syntax_.min || *given > syntax_.max) return std::nullopt;
    if (!quirky_ || syntax_.names.empty()) return given;
    if (text.size() == 2 && text.front() == '0') {
      warn(text, "is read as 0; drop the leading zero");
      return 0;
    }
    return syntax_.unit == Unit::weekday ? *given % 7 : *given;
  }

  void add(int value) {
    if (syntax_.unit == Unit::year) value -= Period::first_year;
    if (syntax_.unit == Unit::weekday) value %= 7;
    field_.values[static_cast<std::size_t>(value)] = true;
  }

  [[nodiscard]] std::string about(std::string_view item, const std::string& remark) const {
    return std::string{syntax_.name} + " '" + std::string{item} + "' " + remark;
  }
  void warn(std::string_view item, const std::string& remark) {
    parsed_.warnings.push_back(about(item, remark));
  }
  void refuse(std::string_view item, const std::string& remark) {
    if (parsed_.error.empty()) parsed_.error = about(item, remark);
  }

  FieldSyntax syntax_;
  bool quirky_;
  ParsedPeriod& parsed_;
  Period::Field& field_;
};

}  // namespace detail::cron
}  // namespace ebb
