#pragma once

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/units.hpp"

namespace ebb::io {

/// Why a row is not a job of the trace.
enum class LeftOut : std::uint8_t {
  not_a_job,
  skipped,
  never_ran,
  unfinished,
  no_duration,
  other_dates,
  other_labels,
  repeated,
};

/// Accounts for every row that was read.
struct ReadSummary {
  std::size_t jobs = 0;
  std::map<LeftOut, std::size_t> left_out{};
  /// Jobs whose source does not say when they became runnable.
  std::size_t arrivals_from_start = 0;
  std::size_t arrivals_from_submission = 0;
  /// Anything else that the user should know, naming its file and line.
  std::vector<std::string> notes{};
};

/// Sentences on what was left out or guessed. There are none if every row was taken as it is.
[[nodiscard]] inline std::vector<std::string> describe(const ReadSummary& summary) {
  static constexpr auto reasons = std::to_array<std::string_view>(
      {"not a job", "skipped", "never ran", "not finished", "with no positive duration",
       "outside the chosen dates", "without the chosen labels", "repeated"});
  std::vector<std::string> sentences = summary.notes;
  std::vector<std::string> parts;
  std::size_t rows = 0;
  for (const auto& [reason, count] : summary.left_out) {
    parts.push_back(fmt::format("{} {}", count, reasons.at(static_cast<std::size_t>(reason))));
    rows += count;
  }
  if (rows > 0) {
    sentences.push_back(
        fmt::format("Left out {}: {}.", counted(rows, "row"), fmt::join(parts, ", ")));
  }
  const auto guessed = [&sentences](std::size_t count, std::string_view instead) {
    if (count == 0) return;
    sentences.push_back(fmt::format(
        "Guessed the arrival of {} from the {}: the input does not say when a job became runnable.",
        counted(count, "job"), instead));
  };
  guessed(summary.arrivals_from_start, "start");
  guessed(summary.arrivals_from_submission, "time of creation");
  return sentences;
}

}  // namespace ebb::io
