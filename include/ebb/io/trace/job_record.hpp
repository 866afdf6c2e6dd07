#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/io/ascii.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::io {

enum class Ending : std::uint8_t { success, failure, cancelled, skipped, unfinished };

/// What a source's word for a job's end means. The sources' vocabularies do not clash.
[[nodiscard]] inline std::optional<Ending> ending_of(std::string_view word) {
  using enum Ending;
  static constexpr auto words = std::to_array<std::pair<std::string_view, Ending>>({
      {"success", success},     {"cancelled", cancelled},   {"failure", failure},
      {"skipped", skipped},     {"passed", success},        {"succeeded", success},
      {"completed", success},   {"neutral", success},       {"canceled", cancelled},
      {"preempted", cancelled}, {"requeued", cancelled},    {"resized", cancelled},
      {"revoked", cancelled},   {"failed", failure},        {"timed_out", failure},
      {"timeout", failure},     {"deadline", failure},      {"node_fail", failure},
      {"boot_fail", failure},   {"out_of_memory", failure}, {"startup_failure", failure},
  });
  for (const auto& [known, ending] : words) {
    if (ascii::equal_ignoring_case(word, known)) return ending;
  }
  return std::nullopt;
}

/// A job as one row of any source describes it, before it is known to belong in the trace.
struct JobRecord {
  JobKind kind{};
  /// When it became runnable, if the source says.
  std::optional<Time> queued_at{};
  /// Stands in for a missing `queued_at`, though the job may not have been runnable yet.
  std::optional<Time> submitted_at{};
  std::optional<Time> started_at{};
  std::optional<Time> finished_at{};
  Ending ending = Ending::success;
  /// The source's own id and attempt. Rows that share one are one job; empty shares with none.
  std::string id{};
  /// Names the execution, for a source that lists it again under a new id, as a `copy`.
  std::string execution{};
  bool copy = false;
};

}  // namespace ebb::io
