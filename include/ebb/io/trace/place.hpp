#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>

#include "ebb/io/printable.hpp"

namespace ebb::io {

/// A line of a file.
struct Place {
  std::string file{};
  std::size_t line = 1;

  [[nodiscard]] std::string text() const { return fmt::format("{}:{}", printable(file), line); }
};

}  // namespace ebb::io
