#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "ebb/model/trace.hpp"
#include "ebb/predict/estimator.hpp"
#include "ebb/predict/fingerprint.hpp"

namespace ebb::sim {

/// One for each job of a trace.
using Estimates = std::vector<std::optional<Duration>>;

/// What `estimator` would have said as each job started, knowing only the runs that had finished.
template <Estimator E>
[[nodiscard]] Estimates estimates_at_start(const Trace& trace, E estimator) {
  std::vector<JobKeys> keys;
  keys.reserve(trace.kinds.size());
  for (const JobKind& kind : trace.kinds) keys.push_back(job_keys(kind.identity()));
  const auto in_order_of = [&trace](Time TraceJob::* time) {
    std::vector<std::size_t> order(trace.jobs.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair{trace.jobs[i].*time, i}; });
    return order;
  };
  const std::vector<std::size_t> finishes = in_order_of(&TraceJob::finished_at);
  auto next = finishes.begin();
  Estimates estimates(trace.jobs.size());
  for (const std::size_t i : in_order_of(&TraceJob::started_at)) {
    const TraceJob& starting = trace.jobs[i];
    for (; next != finishes.end() && trace.jobs[*next].finished_at <= starting.started_at; ++next) {
      const TraceJob& run = trace.jobs[*next];
      estimator.record({keys[run.kind], run.duration(), run.finished_at, run.conclusion});
    }
    estimates[i] = estimator.predict(keys[starting.kind], starting.started_at).estimate;
  }
  return estimates;
}

/// How good p90 estimates were, for the successful jobs that arrived after a warm-up. A figure
/// is empty if there was no job to take it over.
struct EstimateScore {
  std::int64_t jobs = 0;
  /// The share of jobs that had an estimate.
  std::optional<double> coverage{};
  /// Of those, the share that finished within it.
  std::optional<double> within_estimate{};
  /// In seconds, over the jobs that a rival also had an estimate for.
  std::optional<double> pinball_loss{};
};

[[nodiscard]] inline EstimateScore score(const Trace& trace, Duration warmup,
                                         const Estimates& estimates, const Estimates& rival) {
  EstimateScore result;
  double covered = 0;
  double within = 0;
  double shared = 0;
  double loss = 0;
  for (std::size_t i = 0; i < trace.jobs.size(); ++i) {
    const TraceJob& job = trace.jobs[i];
    if (job.conclusion != Conclusion::success ||
        job.queued_at < trace.jobs.front().queued_at + warmup)
      continue;
    ++result.jobs;
    if (!estimates[i]) continue;
    const double overrun = to_seconds(job.duration() - *estimates[i]);
    ++covered;
    within += overrun <= 0 ? 1 : 0;
    if (!rival[i]) continue;
    ++shared;
    loss += overrun > 0 ? 0.9 * overrun : -0.1 * overrun;
  }
  if (result.jobs > 0) result.coverage = covered / static_cast<double>(result.jobs);
  if (covered > 0) result.within_estimate = within / covered;
  if (shared > 0) result.pinball_loss = loss / shared;
  return result;
}

}  // namespace ebb::sim
