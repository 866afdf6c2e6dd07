// This must not compile. The test passes when the errors name the call that each policy lacks.
#include "ebb/autoscaler.hpp"
#include "ebb/presets/depot.hpp"

struct Wrong {};

const auto no_sizer = ebb::DefaultPolicies{}.with_sizer(Wrong{});
const auto no_placer = ebb::DefaultPolicies{}.with_placer(Wrong{});
const auto no_drainer = ebb::DefaultPolicies{}.with_drainer(Wrong{});
const auto no_supplier = ebb::DefaultPolicies{}.with_supplier(Wrong{});
using NoEstimator =
    ebb::BasicAutoscaler<ebb::PressureSizer, ebb::Spread, ebb::ByEstimate, ebb::CheapestMix, Wrong>;
