#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "ebb/fleet/pool_view.hpp"
#include "ebb/model/validate.hpp"

namespace ebb {

/// What pressure is worked out from: the hosts that take jobs or soon will, and the queue.
struct Load {
  int hosts = 0;
  Resources capacity{};
  Resources committed{};
  int running_tasks = 0;
  Resources queued{};
  int host_failures = 0;

  [[nodiscard]] static Load of(const PoolView& pool) {
    return {.hosts = pool.open.hosts + pool.booting.hosts,
            .capacity = pool.serving_capacity(),
            .committed = pool.open.used,
            .running_tasks = pool.open.jobs,
            .queued = total_needs(pool.queue),
            .host_failures = pool.recent_failures};
  }
};

/// Each weight scales a signal that reads 1 when the fleet is full.
struct PressureWeights {
  double cpu = 1;
  double memory = 1;
  double disk = 1;
  /// The queue's needs as a share of capacity.
  double queue = 1;
  /// Recent host failures per host.
  double failures = 0.5;
  /// Running tasks as a share of `tasks_per_host` on every host.
  double tasks = 0.25;
  int tasks_per_host = 100;
  /// How much of the gap between the strongest signal and 1 the other signals can close.
  double others = 0.25;
};

[[nodiscard]] inline Problems validate(const PressureWeights& weights) {
  Problems problems;
  const Checklist check{problems};
  check.not_negative(weights.cpu, "cpu");
  check.not_negative(weights.memory, "memory");
  check.not_negative(weights.disk, "disk");
  check.not_negative(weights.queue, "queue");
  check.not_negative(weights.failures, "failures");
  check.not_negative(weights.tasks, "tasks");
  check.positive(weights.tasks_per_host, "tasks_per_host");
  check.fraction(weights.others, "others");
  return problems;
}

/// Sums a fleet's load up in one number. The strongest signal dominates and the others still count.
class PressureAggregator {
 public:
  /// Reads 1 when the fleet is full. One that is negative or not a number counts for nothing.
  using Signal = std::function<double(const Load&)>;

  PressureAggregator() = default;
  explicit PressureAggregator(const PressureWeights& weights) : weights_{weights} {
    require_valid(validate(weights));
  }

  PressureAggregator& add_signal(Signal signal) {
    signals_.push_back(std::move(signal));
    return *this;
  }

  [[nodiscard]] double pressure(const Load& load) const {
    double strongest = 0;
    double others_slack = 1;
    const auto weigh = [&](double signal) {
      if (std::isnan(signal)) return;
      others_slack *= 1 - std::clamp(std::min(signal, strongest), 0.0, 1.0);
      strongest = std::max(strongest, signal);
    };
    const double hosts = std::max(load.hosts, 1);
    weigh(weights_.cpu * share(load.committed.cpu, load.capacity.cpu));
    weigh(weights_.memory * share(load.committed.memory, load.capacity.memory));
    weigh(weights_.disk * share(load.committed.disk, load.capacity.disk));
    const bool starved = load.hosts == 0 && load.queued.cpu;
    weigh(weights_.queue * (starved ? 1 : utilisation(load.queued, load.capacity)));
    weigh(weights_.failures * load.host_failures / hosts);
    weigh(weights_.tasks * load.running_tasks / (hosts * weights_.tasks_per_host));
    for (const Signal& signal : signals_) weigh(signal(load));
    return strongest + weights_.others * std::max(1 - strongest, 0.0) * (1 - others_slack);
  }

 private:
  PressureWeights weights_{};
  std::vector<Signal> signals_;
};

}  // namespace ebb
