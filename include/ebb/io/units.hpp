#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/model/config.hpp"

/// Amounts as people write them in flags and files. Each `parse_` function throws `InputError`, to
/// which the caller adds the flag or key, and reads back what the matching `format_` one writes.
namespace ebb::io {

inline constexpr Duration longest_duration = std::chrono::days{36'500};
inline constexpr double largest_number = 1e9;

namespace detail {

struct Unit {
  std::string_view name;
  std::int64_t size;
};

/// Largest first.
inline constexpr auto time_units = std::to_array<Unit>(
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"min", 60'000}, {"s", 1000}, {"ms", 1}});

/// As in Docker and Slurm, a gigabyte is 1024 mebibytes however it is spelled.
inline constexpr auto size_units = std::to_array<Unit>({{"TiB", 1 << 20},
                                                        {"TB", 1 << 20},
                                                        {"Ti", 1 << 20},
                                                        {"T", 1 << 20},
                                                        {"GiB", 1 << 10},
                                                        {"GB", 1 << 10},
                                                        {"Gi", 1 << 10},
                                                        {"G", 1 << 10},
                                                        {"MiB", 1},
                                                        {"MB", 1},
                                                        {"Mi", 1},
                                                        {"M", 1}});

[[nodiscard]] inline std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const char* const first = std::to_address(text.begin());
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(first, last, number);
  if (error != std::errc{} || end != last || !(number >= 0)) return std::nullopt;
  return number;
}

/// Adds up terms such as `1h 30m`.
[[nodiscard]] inline std::optional<double> sum_of_terms(std::string_view text,
                                                        std::span<const Unit> units) {
  constexpr std::string_view numerals = "0123456789.";
  const auto take = [&text](std::size_t count) {
    const std::string_view part = text.substr(0, count);
    text.remove_prefix(part.size());
    return ascii::trimmed(part);
  };
  text = ascii::trimmed(text);
  if (text == "0") return 0;
  std::optional<double> sum;
  while (!text.empty()) {
    const auto count = number_in(take(text.find_first_not_of(numerals)));
    const std::string_view name = take(text.find_first_of(numerals));
    const auto unit = std::ranges::find_if(
        units, [name](const Unit& known) { return ascii::equal_ignoring_case(known.name, name); });
    if (!count || unit == units.end()) return std::nullopt;
    sum = sum.value_or(0) + *count * static_cast<double>(unit->size);
  }
  return sum;
}

[[noreturn]] inline void refuse(std::string_view text, std::string_view expected) {
  throw InputError{fmt::format("{} is not {}", excerpt(text), expected)};
}

}  // namespace detail

/// `0.25` or `1e3`, from zero up.
[[nodiscard]] inline double parse_number(std::string_view text) {
  const auto number = detail::number_in(ascii::trimmed(text));
  if (!number || *number > largest_number) detail::refuse(text, "a number from 0 to 1e9");
  return *number;
}

[[nodiscard]] inline int parse_count(std::string_view text) {
  const auto number = detail::number_in(ascii::trimmed(text));
  if (!number || *number > largest_number || *number != std::floor(*number)) {
    detail::refuse(text, "a whole number from 0 to 1e9");
  }
  return static_cast<int>(*number);
}

[[nodiscard]] inline bool parse_boolean(std::string_view text) {
  if (text != "true" && text != "false") detail::refuse(text, "true or false");
  return text == "true";
}

/// `180s`, `1h30m`, `1.5h` or `0`.
[[nodiscard]] inline Duration parse_duration(std::string_view text) {
  const auto milliseconds = detail::sum_of_terms(text, detail::time_units);
  if (!milliseconds) {
    detail::refuse(text, "a duration such as 90s or 1h30m; the units are ms, s, m, h and d");
  }
  if (*milliseconds > static_cast<double>(longest_duration.count())) {
    detail::refuse(text, "a duration of at most 100 years");
  }
  return Duration{std::llround(*milliseconds)};
}

/// Memory or disk: `512MiB`, `64GB` or `0`.
[[nodiscard]] inline Bytes parse_size(std::string_view text) {
  const auto count = detail::sum_of_terms(text, detail::size_units);
  if (!count) detail::refuse(text, "a size such as 64GiB; the units are MiB, GiB and TiB");
  if (*count > largest_number) detail::refuse(text, "a size of at most 950TiB");
  return mebibytes(std::llround(*count));
}

/// `5s` for the mean wait, or `p95=60s` for a percentile.
[[nodiscard]] inline WaitTarget parse_wait_target(std::string_view text) {
  if (text.find_first_of("=pP") == std::string_view::npos) return {.wait = parse_duration(text)};
  std::string_view wait = text;
  const std::string_view measure = ascii::trimmed(ascii::take_until(wait, '='));
  if (ascii::equal_ignoring_case(measure, "mean")) return {.wait = parse_duration(wait)};
  const bool is_percentile = measure.starts_with('p') || measure.starts_with('P');
  const double percent = is_percentile ? detail::number_in(measure.substr(1)).value_or(0) : 0;
  if (percent <= 0 || percent >= 100) {
    detail::refuse(text, "a mean wait such as 5s, or a percentile below 100 such as p95=60s");
  }
  return {.wait = parse_duration(wait), .percentile = percent / 100};
}

/// Exact, as in `1h30m` or `2s500ms`.
[[nodiscard]] inline std::string format_duration(Duration duration) {
  std::string text = duration < Duration{} ? "-" : "";
  std::int64_t rest = std::chrono::abs(duration).count();
  for (const auto& [name, size] : detail::time_units) {
    if (rest >= size) text += fmt::format("{}{}", rest / size, name);
    rest %= size;
  }
  return text.empty() ? "0s" : text;
}

/// Exact, in the largest unit that divides it.
[[nodiscard]] inline std::string format_size(Bytes size) {
  const auto divides = [size](const detail::Unit& unit) { return size.count() % unit.size == 0; };
  const detail::Unit unit = *std::ranges::find_if(detail::size_units, divides);
  return size ? fmt::format("{}{}", size.count() / unit.size, unit.name) : "0";
}

[[nodiscard]] inline std::string format_wait_target(const WaitTarget& target) {
  const std::string wait = format_duration(target.wait);
  return target.percentile ? fmt::format("p{:.10g}={}", *target.percentile * 100, wait) : wait;
}

/// Such as "mean wait" or "p95 wait".
[[nodiscard]] inline std::string wait_name(const WaitTarget& target) {
  return target.percentile ? fmt::format("p{:g} wait", *target.percentile * 100) : "mean wait";
}

/// Such as "1 job" or "2 jobs".
[[nodiscard]] std::string counted(std::integral auto count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ebb::io
