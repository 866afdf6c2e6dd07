#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/adapters/wall_clock.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/time_text.hpp"

namespace ebb::service {

inline void log(std::string_view text) {
  const std::string line =
      fmt::format("{} {}\n", io::format_time(adapters::wall_clock()), io::printable(text));
  std::fputs(line.c_str(), stderr);
}

/// Something that is tried at every tick, and logged only when its fortunes change.
class Health {
 public:
  explicit Health(std::string subject) : subject_{std::move(subject)} {}

  /// An empty `problem` means that it worked.
  void report(const std::string& problem) {
    if (std::exchange(problem_, problem) == problem) return;
    log(fmt::format("{}: {}", subject_, problem.empty() ? "works again" : problem));
  }

 private:
  std::string subject_;
  std::string problem_;
};

}  // namespace ebb::service
