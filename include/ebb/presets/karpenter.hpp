#pragma once

#include <chrono>

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/drain/drain_ranker.hpp"
#include "ebb/place/by_fit.hpp"
#include "ebb/predict/no_estimator.hpp"
#include "ebb/size/paced.hpp"
#include "ebb/size/spare_room_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb::presets {

/// The defaults are Karpenter's.
struct KarpenterSettings {
  SpareRoomSizer placeholders{};
  Duration consolidate_after{};
  /// The disruption budget, as a share of the hosts.
  double budget = 0.1;
};

using KarpenterPolicies = Policies<Paced<SpareRoomSizer>, Spread, ByUtilisation, CheapestMix>;

[[nodiscard]] inline KarpenterPolicies karpenter_policies(const KarpenterSettings& settings = {}) {
  // Each decision waits this long to be checked again, and its hosts take jobs meanwhile.
  constexpr std::chrono::seconds recheck{15};
  return {{settings.placeholders, {.between_releases = recheck, .release_share = settings.budget}},
          {},
          {},
          {},
          {.busy_hosts = DrainBusy::no, .idle_time = settings.consolidate_after + recheck}};
}

/// A model of Karpenter with every job marked `do-not-disrupt`: it launches for the jobs that fit
/// nowhere, and removes only hosts that are empty.
[[nodiscard]] inline auto karpenter(const Config& config, const KarpenterSettings& settings = {}) {
  return BasicAutoscaler{config, karpenter_policies(settings), NoEstimator{}};
}

}  // namespace ebb::presets
