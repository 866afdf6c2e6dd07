#pragma once

#include <csv.h>
#include <fmt/format.h>

#include <array>
#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/printable.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/io/trace/formula.hpp"
#include "ebb/io/trace/kind_table.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::io {

/// Users' text as a cell that stays text, in a spreadsheet and on a terminal.
[[nodiscard]] inline std::string csv_cell(std::string_view text) {
  std::string cell = with_formula_guard(printable(text, "\t\n"));
  if (cell.find_first_of(",;\"\t\n") == std::string::npos) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '"');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

/// Calls `write` with each line of the trace as ebb's CSV.
void write_csv(const Trace& trace, std::invocable<std::string_view> auto&& write) {
  static constexpr std::array<std::string_view, 3> conclusions{"success", "failure", "cancelled"};
  struct KindCells {
    std::string before_conclusion;
    std::string labels;
  };
  std::vector<KindCells> kinds;
  kinds.reserve(trace.kinds.size());
  for (const JobKind& kind : trace.kinds) {
    std::string cells;
    for (const auto name : kind_names) cells += csv_cell(kind.*name) + ',';
    if (kind.cpu) cells += fmt::to_string(to_cpus(kind.cpu));
    cells += ',';
    if (kind.memory) cells += fmt::to_string(kind.memory.count());
    kinds.push_back({std::move(cells), csv_cell(fmt::to_string(fmt::join(kind.labels, ",")))});
  }

  write(
      "queued_at,started_at,finished_at,source,org,repo,workflow,job_key,job_name,arch,cpus,"
      "memory_mb,conclusion,labels\n");
  for (const TraceJob& job : trace.jobs) {
    const KindCells& kind = kinds[job.kind];
    write(fmt::format("{},{},{},{},{},{}\n", format_time(job.queued_at),
                      format_time(job.started_at), format_time(job.finished_at),
                      kind.before_conclusion,
                      conclusions.at(static_cast<std::size_t>(job.conclusion)), kind.labels));
  }
}

}  // namespace ebb::io
