#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ebb/io/time_text.hpp"
#include "ebb/io/time_zone.hpp"
#include "ebb/model/resources.hpp"

namespace ebb::io {

/// Labels with commas between them, all of which a job must have. They match in any letter case,
/// and `*` stands for any text.
using LabelPattern = std::string;

struct LabelSize {
  LabelPattern labels{};
  Cpu cpu{};
  /// Zero keeps the job's own.
  Bytes memory{};
};

struct ReadOptions {
  /// If there are any, a job must match one.
  std::vector<LabelPattern> labels{};
  std::vector<LabelPattern> excluded_labels{};
  /// The first that matches replaces a job's size.
  std::vector<LabelSize> sizes{};
  /// Jobs must arrive from `since`, and before `until`.
  std::optional<Time> since{};
  std::optional<Time> until{};
  /// If unknown, each file's own dates must show it.
  DateOrder date_order = DateOrder::unknown;
  /// The zone of times that are written without one. Otherwise they are UTC, and a note says so.
  std::optional<NamedZone> time_zone{};
};

}  // namespace ebb::io
