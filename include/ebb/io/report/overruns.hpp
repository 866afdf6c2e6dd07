#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "ebb/sim/backtest.hpp"
#include "ebb/sim/results.hpp"
#include "ebb/sim/workload.hpp"

namespace ebb::io::report {

/// How the runs of one job compared with their estimates.
struct Overruns {
  /// Of its first run. Names that differ only in a commit id or a version are one job.
  std::uint32_t kind = 0;
  sim::Durations runs{};
  /// Runs that outlasted their estimate, and by how much in all.
  std::int64_t late_runs = 0;
  Duration late_by{};
};

/// Every job that the workload runs from `from` on. First come those that ran longest past their
/// estimates, since that is what keeps a draining host alive.
[[nodiscard]] inline std::vector<Overruns> rank_by_overrun(const sim::Workload& workload, Time from,
                                                           const sim::Estimates& estimates) {
  struct Tally {
    Overruns overruns;
    std::vector<Duration> runs{};
  };
  std::map<std::pair<Fingerprint, std::uint32_t>, Tally> tallies;
  for (std::size_t i = 0; i < workload.jobs().size(); ++i) {
    const TraceJob& job = workload.jobs()[i];
    const sim::Workload::Kind& kind = workload.kind_of(job);
    if (!kind.queue || job.queued_at < from) continue;
    const Fingerprint family = kind.job.keys.family;
    const std::pair key{family, family == Fingerprint::none ? job.kind : 0};
    Tally& tally = tallies.try_emplace(key, Tally{{job.kind}}).first->second;
    tally.runs.push_back(job.duration());
    if (!estimates[i] || job.duration() <= *estimates[i]) continue;
    ++tally.overruns.late_runs;
    tally.overruns.late_by += job.duration() - *estimates[i];
  }

  std::vector<Overruns> ranked;
  ranked.reserve(tallies.size());
  for (auto& [key, tally] : tallies) {
    tally.overruns.runs = sim::Durations{std::move(tally.runs)};
    ranked.push_back(std::move(tally.overruns));
  }
  std::ranges::sort(ranked, {}, [](const Overruns& job) {
    return std::tuple{-job.late_by, -job.runs.percentile(1), job.kind};
  });
  return ranked;
}

}  // namespace ebb::io::report
