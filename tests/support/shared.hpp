#pragma once

#include <filesystem>
#include <optional>

#include "support/catch.hpp"

namespace ebb::test {

/// A file or folder of third-party data that is not part of the project. Says so if it is missing.
inline std::optional<std::filesystem::path> shared_data(const std::filesystem::path& name) {
  auto path = std::filesystem::path{EBB_SHARED_DIR} / name;
  if (std::filesystem::exists(path)) return path;
  WARN("skipped: " << path << " is missing");
  return std::nullopt;
}

}  // namespace ebb::test
