#include "gitlab_input.hpp"

#include <fmt/core.h>

#include "ebb/io/gitlab/explain.hpp"
#include "ebb/io/gitlab/read_config.hpp"

namespace ebb::cli {

Option GitLabInput::timezone_option() {
  return {"--timezone", "ZONE", "What Local means in config.toml (default: this machine's zone)",
          [this](const std::string& text) { timezone_ = io::load_time_zone(text); }};
}

void GitLabInput::name(const std::string& path) {
  if (path.empty()) throw io::InputError{"the file's name is empty"};
  path_ = path;
}

const io::gitlab::ConfigFile& GitLabInput::file() const {
  if (file_) return *file_;
  const auto& file =
      file_.emplace(io::gitlab::read_config(path_, timezone_.value_or(io::NamedZone::local())));
  for (const io::gitlab::Warning& warning : file.warnings)
    fmt::print(stderr, "{}\n", format_warning(file, warning));
  return file;
}

}  // namespace ebb::cli
