#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "ebb/fleet/pool.hpp"
#include "ebb/model/trace.hpp"
#include "ebb/model/validate.hpp"
#include "ebb/predict/fingerprint.hpp"
#include "ebb/sim/scenario.hpp"

namespace ebb::sim {

/// A trace as a scenario's scheduler meets it. The trace must outlive it.
class Workload {
 public:
  struct Kind {
    /// With no id.
    Job job{};
    /// What it takes of a host in its pool.
    Resources takes{};
    /// Jobs of one size in one pool share a queue. Empty if no pool can hold it.
    std::optional<std::size_t> queue{};
  };

  Workload(const Trace& trace, const Scenario& scenario) : trace_{&trace} {
    const std::vector<PoolConfig>& pools = scenario.config.pools;
    // A fleet that knows of no labels stands for whichever machines the trace's labels named.
    const bool has_labels = !std::ranges::all_of(pools, &Labels::empty, &PoolConfig::labels);
    kinds_.reserve(trace.kinds.size());
    for (const JobKind& kind : trace.kinds) {
      add({.needs = {kind.cpu ? kind.cpu : scenario.job_cpu, kind.memory},
           .keys = job_keys(kind.identity()),
           .architecture = kind.architecture,
           .labels = has_labels ? kind.labels : Labels{}},
          pools);
    }
    for (const TraceJob& job : trace.jobs) {
      if (kind_of(job).queue) {
        first_arrival_ = std::min(first_arrival_, job.queued_at);
        last_arrival_ = job.queued_at;
      } else {
        ++unplaceable_;
      }
    }
  }

  /// A job's id is its position here.
  [[nodiscard]] const std::vector<TraceJob>& jobs() const { return trace_->jobs; }
  [[nodiscard]] const Kind& kind_of(const TraceJob& job) const { return kinds_[job.kind]; }
  [[nodiscard]] Job job(std::size_t id) const {
    Job job = kind_of(jobs()[id]).job;
    job.id = id;
    return job;
  }

  [[nodiscard]] std::size_t queues() const { return queues_.size(); }
  /// Jobs that no pool can hold. They count in nothing else.
  [[nodiscard]] std::int64_t unplaceable() const { return unplaceable_; }
  [[nodiscard]] bool empty() const { return first_arrival_ == never; }
  [[nodiscard]] Time first_arrival() const { return first_arrival_; }
  [[nodiscard]] Time last_arrival() const { return last_arrival_; }

 private:
  using Labels = decltype(Job::labels);

  void add(Job job, const std::vector<PoolConfig>& pools) {
    Kind& kind = kinds_.emplace_back(Kind{.job = std::move(job)});
    for (std::size_t pool = 0; pool < pools.size() && !kind.queue; ++pool) {
      if (const auto takes = needs_in(pools[pool], kind.job)) {
        kind.takes = *takes;
        kind.queue = queues_.try_emplace({pool, *takes}, queues_.size()).first->second;
      }
    }
  }

  const Trace* trace_;
  std::vector<Kind> kinds_;
  std::map<std::pair<std::size_t, Resources>, std::size_t> queues_;
  std::int64_t unplaceable_ = 0;
  Time first_arrival_ = never;
  Time last_arrival_ = long_ago;
};

/// Ten years at the usual tick is a third of this.
inline constexpr std::int64_t most_ticks = 100'000'000;

[[nodiscard]] inline Problems validate(const Scenario& scenario, const Workload& workload) {
  Problems problems;
  const Checklist check{problems};
  check.positive(scenario.job_cpu, "job_cpu");
  check.positive(scenario.tick, "tick");
  check.not_negative(scenario.warmup, "warmup");
  check.expect(!workload.empty(), "host_types", "no job of the trace fits any of them");
  if (!problems.empty()) return problems;
  const Duration span = workload.last_arrival() - workload.first_arrival();
  check.expect(scenario.warmup == Duration{} || scenario.warmup < span, "warmup",
               "must be shorter than the trace");
  check.expect(span / scenario.tick <= most_ticks, "tick",
               "is so short that the trace needs over 100 million");
  return problems;
}

}  // namespace ebb::sim
