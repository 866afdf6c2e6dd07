#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace ebb {

/// A setting that cannot be used.
struct Problem {
  std::string field{};
  std::string message{};

  friend bool operator==(const Problem&, const Problem&) = default;
};

using Problems = std::vector<Problem>;

/// Throws `std::invalid_argument` naming every problem; without exceptions, prints them and aborts.
inline void require_valid(const Problems& problems) {
  if (problems.empty()) return;
  std::string text;
  for (const Problem& problem : problems) {
    text += (text.empty() ? "" : "; ") + problem.field + ": " + problem.message;
  }
#ifdef __cpp_exceptions
  throw std::invalid_argument{text};
#else
  std::fputs(text.c_str(), stderr);
  std::abort();
#endif
}

}  // namespace ebb
