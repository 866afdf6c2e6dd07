#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "ebb/io/gitlab/explain.hpp"
#include "ebb/io/gitlab/read_config.hpp"
#include "ebb/io/trace/rows.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

namespace ebb::gitlab_test {

using namespace std::chrono_literals;
using namespace io::gitlab;
using io::parse_time;

inline ConfigFile read(const std::string& toml, const io::NamedZone& local = {}) {
  std::istringstream stream{toml};
  return read_config(stream, "config.toml", local);
}

/// A file whose line 6 is the first of `settings`.
inline std::string machine_file(const std::string& settings) {
  return "concurrent = 100\n[[runners]]\nexecutor = 'docker+machine'\n[runners.machine]\n"
         "MachineName = 'ci-%s'\n" +
         settings;
}

/// A file whose line 6 is the first of `settings`.
inline std::string autoscaler_file(const std::string& settings) {
  return "concurrent = 100\n[[runners]]\nexecutor = 'instance'\n[runners.autoscaler]\n"
         "plugin = 'aws'\n" +
         settings;
}

inline std::string error_of(const std::string& toml) {
  try {
    (void)read(toml);
  } catch (const io::InputError& error) {
    return error.what();
  }
  return "no error";
}

inline std::string warnings_of(const ConfigFile& file) {
  std::string text;
  for (const Warning& warning : file.warnings) text += format_warning(file, warning) + "\n";
  return text;
}

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// The rows below the header.
inline std::vector<std::vector<std::string>> read_cases(const std::filesystem::path& path) {
  std::vector<std::vector<std::string>> rows;
  std::ifstream stream{path};
  io::CsvCells csv{','};
  io::Cells cells;
  std::string line;
  std::getline(stream, line);
  while (std::getline(stream, line)) {
    if (csv.feed(line, cells)) rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

}  // namespace ebb::gitlab_test
