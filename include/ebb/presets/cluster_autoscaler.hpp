#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/drain/drain_ranker.hpp"
#include "ebb/place/by_fit.hpp"
#include "ebb/predict/no_estimator.hpp"
#include "ebb/size/paced.hpp"
#include "ebb/size/spare_room_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb::presets {

/// The defaults are cluster-autoscaler's, whose flags have these names after `--scale-down-`.
struct ClusterAutoscalerSettings {
  SpareRoomSizer placeholders{};
  double utilization_threshold = 0.5;
  Duration unneeded_time = std::chrono::minutes{10};
  Duration delay_after_add = std::chrono::minutes{10};
};

/// The least used first. A host above the threshold is never let go.
struct Underused {
  double threshold = 0.5;

  [[nodiscard]] Ranking rank(std::span<const Host* const> hosts, const PoolView& pool) const {
    Ranking ranking = ByUtilisation{}.rank(hosts, pool);
    std::erase_if(ranking, [this](const RankedHost& ranked) {
      const Host& host = *ranked.host;
      return host.phase == Phase::open && utilisation(host.used, host.capacity) > threshold;
    });
    return ranking;
  }
};

using ClusterAutoscalerPolicies = Policies<Paced<SpareRoomSizer>, Spread, Underused, CheapestMix>;

[[nodiscard]] inline ClusterAutoscalerPolicies cluster_autoscaler_policies(
    const ClusterAutoscalerSettings& settings = {}) {
  return {{settings.placeholders, {.keep_after_launch = settings.delay_after_add}},
          {},
          {settings.utilization_threshold},
          {},
          {.busy_hosts = DrainBusy::yes, .linger = settings.unneeded_time}};
}

/// A model of cluster-autoscaler 1.36 with every job marked `safe-to-evict=on-completion`. Its soft
/// taint on an unneeded host is a cordon here, lifted when the room is wanted.
[[nodiscard]] inline auto cluster_autoscaler(const Config& config,
                                             const ClusterAutoscalerSettings& settings = {}) {
  return BasicAutoscaler{config, cluster_autoscaler_policies(settings), NoEstimator{}};
}

}  // namespace ebb::presets
