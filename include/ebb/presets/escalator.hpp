#pragma once

#include <algorithm>
#include <chrono>
#include <span>
#include <tuple>

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/place/by_fit.hpp"
#include "ebb/predict/no_estimator.hpp"
#include "ebb/size/paced.hpp"
#include "ebb/size/pressure_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb::presets {

/// Escalator has no defaults. These are the example values in its documentation.
struct EscalatorSettings {
  /// Shares of CPU or memory that running and queued jobs request.
  double scale_up = 0.7;
  double slow_removal_below = 0.4;
  double fast_removal_below = 0.1;
  /// Hosts tainted in one scan.
  int slow_removal = 2;
  int fast_removal = 5;
  /// Held by placeholder pods.
  int spare_hosts = 0;
  Duration scan_interval = std::chrono::minutes{1};
  Duration scale_up_cool_down = std::chrono::minutes{2};
  Duration soft_delete_grace = std::chrono::minutes{1};
};

/// Takes no notice of what runs on a host.
struct OldestFirst {
  [[nodiscard]] static Ranking rank(std::span<const Host* const> hosts, const PoolView& pool) {
    Ranking ranking;
    for (const Host* host : hosts)
      ranking.push_back({host, {Why::oldest, to_seconds(pool.now - host->launched_at)}});
    std::ranges::sort(ranking, {}, [](const RankedHost& ranked) {
      return std::tie(ranked.host->launched_at, ranked.host->id);
    });
    return ranking;
  }
};

using EscalatorPolicies = Policies<Paced<PressureSizer>, Spread, OldestFirst, CheapestMix>;

[[nodiscard]] inline EscalatorPolicies escalator_policies(const EscalatorSettings& settings = {}) {
  PressureAggregator requests{{.disk = 0, .failures = 0, .tasks = 0, .others = 0}};
  requests.add_signal(
      [](const Load& load) { return utilisation(load.committed + load.queued, load.capacity); });
  // The shortest cooldown allows one change in each scan.
  const PressureThresholds thresholds{.scale_up = settings.scale_up,
                                      .scale_down = settings.slow_removal_below,
                                      .spare_hosts = settings.spare_hosts,
                                      .cooldown = Duration{1},
                                      .step_down = settings.slow_removal,
                                      .fast_scale_down = settings.fast_removal_below,
                                      .fast_step_down = settings.fast_removal};
  return {{PressureSizer{thresholds, requests},
           {.scan = settings.scan_interval, .lock_after_launch = settings.scale_up_cool_down}},
          {},
          {},
          {},
          {.busy_hosts = DrainBusy::yes, .linger = settings.soft_delete_grace}};
}

/// A model of Atlassian's Escalator with no hard limit on a drain: it taints the oldest hosts when
/// little is requested, and untaints before it launches.
[[nodiscard]] inline auto escalator(const Config& config, const EscalatorSettings& settings = {}) {
  return BasicAutoscaler{config, escalator_policies(settings), NoEstimator{}};
}

}  // namespace ebb::presets
