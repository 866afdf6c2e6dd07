#pragma once

#include <vector>

#include "ebb/compose/any.hpp"
#include "ebb/sim/replay.hpp"

namespace ebb::sim {

/// An autoscaler to be, with parts chosen at run time and no fleet yet.
struct Contender {
  /// One for each pool, or one for them all.
  std::vector<AnyPolicies> policies;
  AnyEstimator estimator;

  [[nodiscard]] Contender placed_by(const AnyPlacer& placer) const {
    Contender changed = *this;
    for (AnyPolicies& pool : changed.policies) pool.placer = placer;
    return changed;
  }

  [[nodiscard]] AnyAutoscaler autoscaler(const Config& config) const {
    if (policies.size() == 1) return AnyAutoscaler{config, policies.front(), estimator};
    return AnyAutoscaler{config, policies, estimator};
  }
};

[[nodiscard]] inline Results replay(const Workload& workload, const Scenario& scenario,
                                    const Contender& contender, const Observer& observer = {}) {
  AnyAutoscaler scaler = contender.autoscaler(scenario.autoscaler_config());
  return replay(workload, scenario, scaler, observer);
}

}  // namespace ebb::sim
