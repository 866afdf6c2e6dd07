#include "config_input.hpp"

#include "ebb/io/config.hpp"

namespace ebb::cli {

io::Table open_config(const std::string& path) { return io::read_toml(path); }

Config load_config(const io::Table& file, const std::string& default_owner) {
  return io::read_config(file, default_owner);
}

}  // namespace ebb::cli
