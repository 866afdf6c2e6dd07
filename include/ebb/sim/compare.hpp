#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ebb/autoscaler.hpp"
#include "ebb/sim/peers.hpp"
#include "ebb/sim/tune.hpp"

namespace ebb::sim {

[[nodiscard]] inline Contender default_contender() {
  return {{type_erased(DefaultPolicies{})}, LifetimeEstimator{}};
}

/// How the scheduler places jobs.
struct Placement {
  std::string name;
  AnyPlacer placer;

  [[nodiscard]] static Placement lifetime() { return {"lifetime", ByLifetime{}}; }
  [[nodiscard]] static Placement pack() { return {"pack", Pack{}}; }
  [[nodiscard]] static Placement spread() { return {"spread", Spread{}}; }
};

/// A policy under one placement, to be replayed as it comes and, given a family, tuned.
struct Entrant {
  std::string policy;
  std::string placement;
  Candidate untuned;
  std::optional<Family> family{};
};

struct Standing {
  std::string policy{};
  std::string placement{};
  Trial untuned{};
  /// Empty for an entrant with no family. Its points include the untuned one.
  std::optional<Tuning> tuned{};

  [[nodiscard]] const Trial& best() const { return tuned ? tuned->best : untuned; }
};

struct Comparison {
  WaitTarget target{};
  std::vector<Standing> standings{};

  /// The best of the tuned entrants that meet the target, under one placement or any. Null if none.
  [[nodiscard]] const Standing* best_tuned(const std::optional<std::string>& placement = {}) const {
    const Standing* best = nullptr;
    for (const Standing& each : standings) {
      if (!each.tuned || !each.best().point.meets_target) continue;
      if (placement.value_or(each.placement) != each.placement) continue;
      if (!best || each.best().point.beats(best->best().point)) best = &each;
    }
    return best;
  }
};

/// ebb as it comes, which is never tuned.
[[nodiscard]] inline Entrant ebb_entrant(const Placement& placement) {
  return {"ebb", placement.name, {default_contender().placed_by(placement.placer)}};
}

/// Where the scenario leaves the number of standby hosts open, that is tuned too.
[[nodiscard]] inline Entrant peer_entrant(const Peer& peer, const Placement& placement,
                                          const Scenario& scenario, const FleetScale& scale) {
  const auto placed = [placer = placement.placer](Candidate candidate) {
    candidate.contender = candidate.contender.placed_by(placer);
    return candidate;
  };
  Family family = peer.family(scale);
  family.make = [placed, make = std::move(family.make)](double lever,
                                                        std::span<const double> knobs) {
    return placed(make(lever, knobs));
  };
  const auto is_open = [](const PoolConfig& pool) { return pool.standby && !pool.standby->hosts; };
  if (std::ranges::any_of(scenario.config.pools, is_open))
    family = with_standby(std::move(family), scale);
  return {peer.name, placement.name, placed(peer.untuned()), std::move(family)};
}

/// ebb under each of `ours`, and every peer under each of `theirs`.
[[nodiscard]] inline std::vector<Entrant> entrants(const Replayer& replayer,
                                                   const std::vector<Placement>& ours,
                                                   const std::vector<Placement>& theirs) {
  const FleetScale scale = FleetScale::of(replayer.workload(), replayer.scenario());
  std::vector<Entrant> all;
  std::ranges::transform(ours, std::back_inserter(all), ebb_entrant);
  for (const Placement& placement : theirs) {
    for (const Peer& peer : peers())
      all.push_back(peer_entrant(peer, placement, replayer.scenario(), scale));
  }
  return all;
}

/// Replays and tunes every entrant. The standings are in the entrants' order.
[[nodiscard]] inline Comparison compare(Replayer& replayer, const std::vector<Entrant>& field) {
  const auto stand = [&replayer](const Entrant& entrant) {
    Standing standing{entrant.policy, entrant.placement, try_out(replayer, entrant.untuned)};
    if (!entrant.family) return standing;
    standing.tuned = tune(replayer, *entrant.family);
    standing.tuned->add(standing.untuned);
    return standing;
  };
  return {replayer.target(), in_parallel(field, stand)};
}

}  // namespace ebb::sim
