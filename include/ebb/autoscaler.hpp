#pragma once

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/drain/drain_ranker.hpp"
#include "ebb/place/by_lifetime.hpp"
#include "ebb/predict/lifetime_estimator.hpp"
#include "ebb/size/target_wait_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb {

/// Needs only host types, a size limit and a target wait.
using Autoscaler =
    BasicAutoscaler<TargetWaitSizer, ByLifetime, ByRemainingTime, CheapestMix, LifetimeEstimator>;
using DefaultPolicies = Autoscaler::PoolPolicies;

template <Sizer S, Placer P, Drainer D, Supplier U>
BasicAutoscaler(const Config&, const Policies<S, P, D, U>&)
    -> BasicAutoscaler<S, P, D, U, LifetimeEstimator>;

}  // namespace ebb
