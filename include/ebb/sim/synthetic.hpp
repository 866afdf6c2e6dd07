#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "ebb/model/trace.hpp"
#include "ebb/sim/random.hpp"

namespace ebb::sim {

/// A made-up CI fleet. It shows what ebb does, and says nothing of what it would save anyone.
struct SyntheticCi {
  std::uint64_t seed = 1;
  int repositories = 24;
  Duration span = std::chrono::days{14};
  /// To each repository, at the height of a working day.
  double pushes_per_hour = 3;
};

namespace detail {

/// A repository's pipeline: stages that follow one another, each of jobs that start together.
class Pipeline {
 public:
  Pipeline(int number, Trace& trace, Random& random) : stages_(3) {
    const auto add = [&](std::size_t stage, const std::string& name, double minutes) {
      stages_[stage].push_back(
          {static_cast<std::uint32_t>(trace.kinds.size()), minutes * 60 * random.jitter(0.4)});
      trace.kinds.push_back({.source = "synthetic",
                             .repository = "repo-" + std::to_string(number),
                             .workflow = "ci",
                             .name = name});
    };
    add(0, "lint", 1);
    add(0, "build", 5);
    for (int shard = random.between(2, 8); shard > 0; --shard)
      add(1, "test (" + std::to_string(shard) + ")", 10);
    add(2, "package", 2);
    if (random.chance(0.4)) add(2, "end to end", 60);
  }

  void push(Time at, Trace& trace, Random& random) const {
    bool passing = true;
    for (auto stage = stages_.begin(); passing && stage != stages_.end(); ++stage) {
      const Time queued_at = at;
      for (const auto& [kind, usual_seconds] : *stage) {
        const bool fails = random.chance(0.03);
        const double seconds = usual_seconds * random.jitter(0.1);
        const std::chrono::seconds duration{
            1 + std::llround(fails ? seconds * random.fraction() : seconds)};
        trace.jobs.push_back({queued_at, queued_at, queued_at + duration, kind,
                              fails ? Conclusion::failure : Conclusion::success});
        at = std::max(at, queued_at + duration);
        passing = passing && !fails;
      }
    }
  }

 private:
  struct Step {
    std::uint32_t kind;
    double usual_seconds;
  };
  std::vector<std::vector<Step>> stages_;
};

/// As a share of the peak, for a time since the start of a Monday.
[[nodiscard]] inline double activity(Duration elapsed) {
  const double hour = std::fmod(to_seconds(elapsed) / 3600, 24);
  const bool weekend = elapsed / std::chrono::days{1} % 7 >= 5;
  return std::max(1 - std::abs(hour - 14) / 9, 0.1) * (weekend ? 0.2 : 1);
}

}  // namespace detail

[[nodiscard]] inline Trace synthetic_trace(const SyntheticCi& fleet = {}) {
  using namespace std::chrono;
  constexpr Time monday = sys_days{January / 5 / 2026};
  Random random{fleet.seed};
  Trace trace;
  for (int number = 1; number <= fleet.repositories; ++number) {
    const detail::Pipeline pipeline{number, trace, random};
    const auto gap = [&] {
      return seconds{std::llround(random.exponential(3600 / fleet.pushes_per_hour))};
    };
    for (Duration at = gap(); at < fleet.span; at += gap()) {
      if (random.chance(detail::activity(at))) pipeline.push(monday + at, trace, random);
    }
  }
  // The figures end at the last arrival, which must not be the straggler of a finished workload.
  std::erase_if(trace.jobs,
                [&](const TraceJob& job) { return job.queued_at >= monday + fleet.span; });
  std::ranges::sort(trace.jobs, {}, [](const TraceJob& job) {
    return std::tuple{job.queued_at, job.kind, job.finished_at, job.conclusion};
  });
  return trace;
}

}  // namespace ebb::sim
