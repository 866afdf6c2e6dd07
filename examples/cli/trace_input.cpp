#include "trace_input.hpp"

#include <fmt/core.h>

#include <fstream>
#include <iostream>

#include "ebb/io/read_trace.hpp"

namespace ebb::cli {

std::vector<Option> TraceInput::options() {
  return {{"TRACE", "", "Job history as CSV, plain or gzipped; - is standard input",
           [this](const std::string& path) { paths_.push_back(path); }, Arity::any_number}};
}

Trace TraceInput::read() const {
  io::TraceReader reader;
  for (const std::string& path : paths_) {
    std::ifstream file{path, std::ios::binary};
    if (!file && path != "-") throw io::InputError{path + ": cannot be opened"};
    reader.read(path == "-" ? std::cin : file, path);
  }
  if (reader.left_out() > 0) {
    fmt::print(stderr, "Left out {} rows that were skipped, never ran or took no time.\n",
               reader.left_out());
  }
  Trace trace = reader.finish();
  if (trace.jobs.empty()) throw io::InputError{"the input holds no finished job"};
  return trace;
}

}  // namespace ebb::cli
