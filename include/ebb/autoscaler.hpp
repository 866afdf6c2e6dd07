#pragma once

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/drain/drain_ranker.hpp"
#include "ebb/place/by_fit.hpp"
#include "ebb/predict/percentile_estimator.hpp"
#include "ebb/size/pressure_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb {

/// Needs only host types, a size limit and a target wait.
using Autoscaler =
    BasicAutoscaler<PressureSizer, Pack, ByRemainingTime, CheapestMix, PercentileEstimator>;
using DefaultPolicies = Autoscaler::PoolPolicies;

}  // namespace ebb
