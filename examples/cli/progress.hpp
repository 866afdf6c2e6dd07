#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace ebb::cli {

/// A line on standard error that rewrites itself and then goes. It shows only on a terminal.
class Progress {
 public:
  explicit Progress(const char* doing) : doing_{doing} {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_ >= 0) std::fputs("\r                                        \r", stderr);
  }

  void show(double done) {
    const int percent = static_cast<int>(std::clamp(done, 0.0, 1.0) * 100);
    if (!on_terminal_ || percent <= shown_) return;
    shown_ = percent;
    fmt::print(stderr, "\r{} {}%", doing_, percent);
  }

 private:
  const char* doing_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  int shown_ = -1;
};

}  // namespace ebb::cli
