#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <tuple>

#include "ebb/autoscaler.hpp"
#include "ebb/io/config.hpp"
#include "ebb/io/json.hpp"
#include "ebb/io/snapshot.hpp"
#include "require.hpp"

namespace ebb::fuzz {
namespace {

void check_config(const std::string& text) {
  const auto rewritten = [](const std::string& toml) {
    std::istringstream stream{toml};
    Config config = io::read_config(io::read_toml(stream, "toml"));
    for (PoolConfig& pool : config.pools) {
      pool.launch_options.clear();
      pool.min_hosts_at = {};
    }
    return io::to_toml(config);
  };
  const std::string once = rewritten(text);
  try {
    require(rewritten(once) == once);
  } catch (const io::InputError&) {
    require(false);
  }
}

void check_snapshot(const std::string& text) {
  std::istringstream stream{text};
  const io::Table file = io::read_json(stream, "json");
  const io::Snapshot snapshot = io::read_snapshot(file, Time{});
  std::ignore = io::read_events(file);
  if (file.has("outcome")) std::ignore = io::read_outcome(file.table("outcome"));
  Config config = io::read_config(file.table("config"));
  config.max_hosts = std::min(config.max_hosts, 1000);
  require(
      !io::json_line(io::as_json(io::explain(Autoscaler{config}, config, snapshot).plan.actions))
           .empty());
}

void check_launches(const std::string& bytes) {
  SavedLaunches launches;
  if (!from_bytes(bytes, launches)) return;
  SavedLaunches again;
  require(from_bytes(to_bytes(launches), again) && to_bytes(again) == to_bytes(launches));
}

}  // namespace
}  // namespace ebb::fuzz

/// Configuration files, snapshots with the plans that they lead to, and saved bytes.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input{data, data + size};
  ebb::fuzz::check_launches(input);
  try {
    (input.starts_with('{') ? ebb::fuzz::check_snapshot : ebb::fuzz::check_config)(input);
  } catch (const ebb::io::InputError& error) {
    ebb::fuzz::require(ebb::io::printable(error.what(), "\n") == error.what());
  }
  return 0;
}
