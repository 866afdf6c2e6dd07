#pragma once

#include <string>

#include "ebb/io/config/table.hpp"
#include "ebb/model/config.hpp"

namespace ebb::cli {

/// `io::read_toml` and `io::read_config`, compiled once for every command.
[[nodiscard]] io::Table open_config(const std::string& path);
[[nodiscard]] Config load_config(const io::Table& file, const std::string& default_owner);

}  // namespace ebb::cli
