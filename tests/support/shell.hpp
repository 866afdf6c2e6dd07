#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "support/scratch.hpp"

namespace ebb::test {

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
