#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/model/time.hpp"

namespace ebb::io::gitlab {

/// Reads a duration as Go does: `1h30m` or `0.5s`, but neither `600` nor `1d`.
[[nodiscard]] inline std::optional<Duration> parse_go_duration(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  static constexpr std::array<Unit, 8> seconds_in{{{"ns", 1e-9},
                                                   {"us", 1e-6},
                                                   {"µs", 1e-6},
                                                   {"μs", 1e-6},
                                                   {"ms", 1e-3},
                                                   {"s", 1},
                                                   {"m", 60},
                                                   {"h", 3600}}};
  constexpr std::string_view numerals = "0123456789.";
  constexpr double longest = to_seconds(std::chrono::years{292});
  const auto take = [&text](std::size_t count) {
    const std::string_view part = text.substr(0, count);
    text.remove_prefix(part.size());
    return part;
  };

  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) take(1);
  if (text == "0") return Duration{};
  double seconds = 0;
  do {
    const std::string_view number = take(text.find_first_not_of(numerals));
    const auto* unit =
        std::ranges::find(seconds_in, take(text.find_first_of(numerals)), &Unit::first);
    double count = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), count);
    if (error != std::errc{} || end != number.data() + number.size()) return std::nullopt;
    if (unit == seconds_in.end()) return std::nullopt;
    seconds += count * unit->second;
  } while (!text.empty());
  if (seconds > longest) return std::nullopt;
  return from_seconds(negative ? -seconds : seconds);
}

/// As in `1h30m` or `0s`.
[[nodiscard]] inline std::string format_go_duration(Duration duration) {
  using namespace std::chrono_literals;
  std::string text = duration < 0s ? "-" : "";
  const Duration length = std::chrono::abs(duration);
  if (length >= 1h) text += fmt::format("{}h", length / 1h);
  if (length % 1h >= 1min) text += fmt::format("{}m", length % 1h / 1min);
  if (length % 1min > 0s || text.empty()) text += fmt::format("{:g}s", to_seconds(length % 1min));
  return text;
}

}  // namespace ebb::io::gitlab
