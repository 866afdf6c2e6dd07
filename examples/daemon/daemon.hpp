#pragma once

#include "settings.hpp"

namespace ebb::service {

struct Mode {
  /// Acts on nothing, and neither locks nor writes the state, so it can run beside a real one.
  bool dry_run = false;
  bool once = false;
};

/// Runs until a signal stops it. Returns false if it ran `once` and a listing was not complete.
[[nodiscard]] bool run(const Settings& settings, Mode mode);

/// Prints both listings as `ebb plan` reads them. Returns whether they were complete.
[[nodiscard]] bool print_snapshot(const Settings& settings);

}  // namespace ebb::service
