#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/schedule/cron_field.hpp"
#include "ebb/schedule/period.hpp"

namespace ebb {

inline constexpr std::size_t max_period_length = 4096;

namespace detail::cron {

inline constexpr std::string_view blanks = " \t\n\f\r";

inline std::string with_aliases_expanded(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> aliases{{
      {"@yearly", "0 0 0 1 1 * *"},
      {"@annually", "0 0 0 1 1 * *"},
      {"@monthly", "0 0 0 1 * * *"},
      {"@weekly", "0 0 0 * * 0 *"},
      {"@daily", "0 0 0 * * * *"},
      {"@hourly", "0 0 * * * * *"},
  }};
  for (const auto& [alias, meaning] : aliases) {
    const std::size_t at = text.find(alias);
    if (at != std::string::npos) text.replace(at, alias.size(), meaning);
  }
  return text;
}

inline std::string in_lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

/// Says how `count` fields, fewer than seven, are read in the dialect that has seven.
inline std::string short_form_note(std::size_t count) {
  return "with " + std::to_string(count) + " fields it is read as minute hour day month weekday" +
         (count == 6 ? " year" : "") + ", and holds for one second a minute; give all 7, from " +
         "second to year";
}

inline void add_warnings(const Period& period, std::size_t count, CronDialect dialect,
                         std::vector<std::string>& warnings) {
  if (count > fields.size()) warnings.emplace_back("everything after the 7th field is ignored");
  if (dialect == CronDialect::seconds && count < fields.size()) {
    warnings.push_back(short_form_note(count));
  } else if (const std::size_t seconds = period.second.values.count();
             !period.second.any && seconds < 60) {
    warnings.push_back("the first field is the second, so it holds for " + std::to_string(seconds) +
                       " s of each matching minute");
  }
  if (!period.day.any && !period.weekday.any) {
    warnings.emplace_back("it gives both a day and a weekday, and holds when either matches");
  }
}

}  // namespace detail::cron

/// Reads a cron expression as a period of time, as GitLab Runner reads that dialect.
[[nodiscard]] inline ParsedPeriod parse_period(std::string_view text, CronDialect dialect) {
  using namespace detail::cron;
  if (text.size() > max_period_length) {
    return {.error = "it is longer than " + std::to_string(max_period_length) + " characters"};
  }
  const bool has_seconds = dialect == CronDialect::seconds;
  const std::string given{text};
  const std::string expression = in_lower_case(has_seconds ? with_aliases_expanded(given) : given);
  std::vector<std::string_view> words = split(expression, blanks);
  const std::size_t count = words.size();
  if (has_seconds ? count < 5 : count != 5) {
    return {.error = (has_seconds ? "expected 7 fields (second minute hour day month weekday year)"
                                  : "expected 5 fields (minute hour day month weekday)") +
                     (", found " + std::to_string(count))};
  }
  if (count < fields.size()) words.insert(words.begin(), has_seconds ? "0" : "*");
  words.resize(fields.size(), "*");

  ParsedPeriod parsed{.period = Period{.text = given}};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    FieldReader{fields[i], dialect, parsed}.read(words[i]);
  }
  if (!parsed.error.empty()) {
    if (has_seconds && count < fields.size()) parsed.error += "; " + short_form_note(count);
    return {.error = std::move(parsed.error)};
  }
  add_warnings(*parsed.period, count, dialect, parsed.warnings);
  return parsed;
}

/// Takes five fields to be whole minutes, and anything else to begin with seconds.
[[nodiscard]] inline ParsedPeriod parse_period(std::string_view text) {
  const bool five = detail::cron::split(text, detail::cron::blanks).size() == 5;
  return parse_period(text, five ? CronDialect::minutes : CronDialect::seconds);
}

}  // namespace ebb
