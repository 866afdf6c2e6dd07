#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/adapters/slurm/client.hpp"
#include "ebb/adapters/slurm/host_list.hpp"
#include "ebb/io/trace/job_record.hpp"
#include "ebb/io/trace/slurm_tres.hpp"
#include "ebb/predict/fingerprint.hpp"

namespace ebb::adapters::slurm {

enum class Stage : std::uint8_t { held, queued, running, finished };

/// A job as squeue shows it, which it goes on doing for `MinJobAge` after the end.
struct JobRow {
  /// Slurm's id, such as "17" or "17_3".
  std::string number{};
  /// What it takes of each of its nodes.
  Job job{};
  Stage stage{};
  Conclusion conclusion{};
  /// False if it waits in a partition that we do not serve.
  bool served = true;
  std::size_t width = 1;
  std::vector<std::string> nodes{};
  std::optional<Time> eligible_at{};
  std::optional<Time> started_at{};
  std::optional<Time> finished_at{};

  /// ebb sees a job on each node. Only the first has events, so that the run is learned once.
  [[nodiscard]] Job part(std::size_t position) const {
    Job each = job;
    if (position > 0) each.id = fmt::format("{}/node{}", job.id.text(), position + 1);
    return each;
  }
};

/// Whether more nodes would not start a job that is pending for this reason.
[[nodiscard]] inline bool waits_for_something_else(std::string_view reason) {
  static constexpr auto prefixes = std::to_array<std::string_view>(
      {"Account", "Assoc", "BeginTime", "BurstBuffer", "Dependency", "Invalid", "JobArrayTaskLimit",
       "JobHeld", "Licenses", "Max", "PartitionDown", "PartitionInactive", "PartitionTimeLimit",
       "QOS", "Reservation"});
  return reason.find("held") != std::string_view::npos ||
         std::ranges::any_of(prefixes, [reason](auto each) { return reason.starts_with(each); });
}

/// Where there is no time, Slurm prints "N/A", "NONE" or "Unknown".
[[nodiscard]] inline std::optional<Time> time_from(std::string_view seconds) {
  if (seconds.empty() || !io::ascii::is_digit(seconds.front())) return std::nullopt;
  return Time{std::chrono::seconds{whole_number(seconds)}};
}

/// A job may wait in several partitions at once.
[[nodiscard]] inline std::vector<std::string> label_for(std::string_view partitions,
                                                        const std::vector<std::string>& served) {
  while (!partitions.empty()) {
    const auto found = std::ranges::find(served, io::ascii::take_until(partitions, ','));
    if (found != served.end()) return {*found};
  }
  return {};
}

inline constexpr auto job_columns = std::to_array<std::string_view>(
    {"JobArrayID", "RestartCnt", "State", "Reason", "Account", "UserName", "Name", "Partition",
     "tres-alloc", "NodeList", "EligibleTime", "StartTime", "EndTime"});

/// Throws `io::InputError`.
[[nodiscard]] inline JobRow job_from(const std::array<std::string_view, job_columns.size()>& cells,
                                     const std::vector<std::string>& served) {
  const auto& [number, restarts, state, reason, account, user, name, partitions, resources, nodes,
               eligible, start, end] = cells;
  const Cpu cpu = io::as_cpus(io::read_amount("cpu", io::slurm_resource(resources, "cpu")));
  const Bytes memory =
      io::as_mebibytes(io::slurm_mebibytes("mem", io::slurm_resource(resources, "mem")));
  const double width = io::read_amount("node", io::slurm_resource(resources, "node"));
  JobRow row{.number = std::string{number},
             .width = static_cast<std::size_t>(std::clamp(width, 1.0, double{most_nodes})),
             .eligible_at = time_from(eligible)};
  // A job may be given more than it asked for, and sacct reports what it was given. With the size
  // in its id it then becomes a new job, whose needs and fingerprint are the true ones.
  row.job.id = fmt::format("{}/{:g}cpu/{}MiB{}", number, to_cpus(cpu), memory.count(),
                           restarts == "0" ? "" : fmt::format("/retry{}", restarts));
  const auto copies = static_cast<std::int64_t>(row.width);
  row.job.needs = {Cpu{cpu.count() / copies}, Bytes{memory.count() / copies}};
  // The name as Slurm's database records it.
  std::string recorded_name{name};
  std::ranges::replace(recorded_name, '"', '`');
  row.job.keys = job_keys({.source = "slurm",
                           .organisation = account == "(null)" ? "" : account,
                           .repository = user,
                           .name = recorded_name,
                           .cpu = cpu,
                           .memory = memory});
  row.job.labels = label_for(partitions, served);

  if (state == "PENDING") {
    row.stage = !row.eligible_at || waits_for_something_else(reason) ? Stage::held : Stage::queued;
    row.served = served.empty() || !row.job.labels.empty();
    return row;
  }
  row.nodes = expand_host_list(nodes == "(null)" ? "" : nodes);
  row.started_at = time_from(start);
  // Any state that is not known to be an end keeps its nodes alive.
  const bool in_passing = state == "REQUEUED" || state == "RESIZING";
  const auto ending = in_passing ? std::nullopt : io::ending_of(state);
  row.stage = ending ? Stage::finished : Stage::running;
  if (ending) row.finished_at = time_from(end);
  if (ending == io::Ending::failure) row.conclusion = Conclusion::failure;
  if (ending == io::Ending::cancelled) row.conclusion = Conclusion::cancelled;
  return row;
}

/// Throws `io::InputError`.
[[nodiscard]] inline std::vector<JobRow> read_jobs(const Client& client,
                                                   const std::vector<std::string>& served) {
  std::vector<JobRow> rows;
  client.for_each_row({"squeue", "--all", "--local", "--array", "--states=all", "--noconvert"},
                      job_columns,
                      [&](const auto& cells) { rows.push_back(job_from(cells, served)); });
  return rows;
}

}  // namespace ebb::adapters::slurm
