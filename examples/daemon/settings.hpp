#pragma once

#include <chrono>
#include <filesystem>
#include <variant>

#include "ebb/adapters/ec2/options.hpp"
#include "ebb/adapters/process.hpp"
#include "ebb/adapters/slurm/client.hpp"
#include "ebb/model/config.hpp"

namespace ebb::service {

struct Settings {
  std::filesystem::path file{};
  Config config{};
  std::variant<adapters::Command, adapters::Ec2Options> cloud{};
  std::variant<adapters::Command, adapters::SlurmOptions> scheduler{};
  /// From the end of one tick to the start of the next.
  Duration interval = std::chrono::seconds{10};
  Duration save_interval = std::chrono::minutes{5};
  std::filesystem::path state_directory{};
  std::filesystem::path metrics_file{};
};

/// Throws `io::InputError`.
[[nodiscard]] Settings read_settings(const std::filesystem::path& file);

}  // namespace ebb::service
