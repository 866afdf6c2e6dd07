#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "ebb/io/gitlab/config.hpp"

namespace ebb::cli {

/// A config.toml of GitLab Runner's, and the zone of the machine that it is from.
class GitLabInput {
 public:
  /// It writes to this object, so that must stay where it is.
  [[nodiscard]] Option timezone_option();
  /// Throws `io::InputError` if `path` is empty.
  void name(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool has_timezone() const { return timezone_.has_value(); }
  /// The first call reads the file and prints its warnings. Throws `io::InputError`.
  [[nodiscard]] const io::gitlab::ConfigFile& file() const;

 private:
  std::string path_;
  std::optional<io::NamedZone> timezone_;
  mutable std::optional<io::gitlab::ConfigFile> file_;
};

}  // namespace ebb::cli
