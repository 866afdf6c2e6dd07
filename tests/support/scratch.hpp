#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "support/catch.hpp"

namespace ebb::test {

/// A folder that lasts as long as a test.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "ebb-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream{folder / name, std::ios::binary} << text;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file{folder / name, std::ios::binary};
    return {std::istreambuf_iterator<char>{file}, {}};
  }

  /// Writes a shell script that runs in this folder.
  void script(const std::string& name, const std::string& body) const {
    write(name, "#!/bin/sh\ncd \"${0%/*}\"\n" + body + "\n");
    std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
  }

  std::filesystem::path folder;
};

}  // namespace ebb::test
