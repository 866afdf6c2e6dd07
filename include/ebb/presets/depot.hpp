#pragma once

#include <chrono>

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/drain/drain_ranker.hpp"
#include "ebb/place/by_fit.hpp"
#include "ebb/predict/percentile_estimator.hpp"
#include "ebb/size/pressure_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb::presets {

/// One drain at a time, and a second once the first has taken ten minutes. None is undone.
inline constexpr DrainRules depot_drain_rules{.busy_hosts = DrainBusy::yes,
                                              .reopen = false,
                                              .at_once = 1,
                                              .timeout = std::chrono::minutes{10}};

using DepotPolicies = Policies<PressureSizer, Spread, ByEstimate, CheapestMix>;

[[nodiscard]] inline DepotPolicies depot_policies(const PressureThresholds& thresholds = {}) {
  return {PressureSizer{thresholds}, {}, {}, {}, depot_drain_rules};
}

/// A model of the autoscaler that Depot describes: pressure, spread placement, and draining the
/// host whose p90 estimates end soonest. Depot does not publish its thresholds.
[[nodiscard]] inline auto depot(const Config& config, const PressureThresholds& thresholds = {}) {
  return BasicAutoscaler{config, depot_policies(thresholds), PercentileEstimator{}};
}

}  // namespace ebb::presets
