#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

#include "ebb/io/trace/write_csv.hpp"
#include "ebb/io/units.hpp"
#include "ebb/sim/synthetic.hpp"

/// Prints a fortnight of CI as CSV. Each of the repositories asked for brings about 2,400 jobs.
int main(int argc, char** argv) try {
  const ebb::Trace trace =
      ebb::sim::synthetic_trace({.repositories = argc > 1 ? ebb::io::parse_count(argv[1]) : 1});
  ebb::io::write_csv(trace, [](std::string_view line) { fmt::print("{}", line); });
} catch (...) {
  return EXIT_FAILURE;
}
