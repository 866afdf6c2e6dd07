#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::io {

/// Throws an `InputError` that names the file and the cause.
[[nodiscard]] inline std::ifstream open_file(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (file) return file;
  const std::error_code cause{errno, std::generic_category()};
  throw InputError{printable(path.string() + ": " + cause.message())};
}

}  // namespace ebb::io
