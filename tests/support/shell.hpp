#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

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

  std::filesystem::path folder;
};

#ifdef EBB_COMMAND
struct Ran {
  int status = 0;
  std::string out{};
  std::string err{};
};

/// A scratch folder in which `ebb` is the command that was built.
struct Shell : Scratch {
  [[nodiscard]] Ran run(const std::string& line) const {
    const std::string script =
        fmt::format("ebb() {{ '{}' \"$@\"; }}; cd '{}' && ({}) </dev/null >.out 2>.err",
                    EBB_COMMAND, folder.string(), line);
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }
};
#endif

}  // namespace ebb::test
