#pragma once

#include <filesystem>
#include <string>

#include "ebb/io/config/read.hpp"
#include "ebb/io/config/toml.hpp"
#include "ebb/io/config/write.hpp"

namespace ebb::io {

/// A valid configuration, or else throws `InputError`. docs/configuration.md lists the keys.
[[nodiscard]] inline Config read_config(const std::filesystem::path& path,
                                        const std::string& default_owner = {}) {
  return read_config(read_toml(path), default_owner);
}

}  // namespace ebb::io
