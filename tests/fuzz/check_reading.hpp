#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "ebb/io/read_trace.hpp"
#include "ebb/io/trace/write_csv.hpp"
#include "require.hpp"

namespace ebb::fuzz {

inline io::ReadResult read_text(const std::string& text) {
  std::istringstream stream{text};
  io::TraceReader reader;
  reader.read(stream, "in");
  return std::move(reader).finish();
}

/// Any input is either refused in printable words, or gives a sound trace whose CSV reads back.
inline void check_reading(const std::string& input) {
  io::ReadResult result;
  try {
    result = read_text(input);
  } catch (const io::InputError& error) {
    require(io::printable(error.what()) == error.what());
    return;
  }
  for (const std::string& sentence : io::describe(result.summary)) {
    require(io::printable(sentence) == sentence);
  }
  const Trace& trace = result.trace;
  require(std::ranges::is_sorted(trace.jobs, {}, &TraceJob::queued_at));
  for (const TraceJob& job : trace.jobs) {
    require(job.duration() > Duration{} && job.kind < trace.kinds.size());
  }

  std::string csv;
  io::write_csv(trace, [&csv](std::string_view line) { csv += line; });
  const auto run_of = [](const TraceJob& job) {
    return std::tuple{job.queued_at, job.started_at, job.finished_at, job.conclusion};
  };
  require(std::ranges::equal(trace.jobs, read_text(csv).trace.jobs, {}, run_of, run_of));
}

}  // namespace ebb::fuzz
