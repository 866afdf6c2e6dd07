#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ebb/fleet/backoff.hpp"
#include "ebb/fleet/pool_view.hpp"
#include "ebb/fleet/room_index.hpp"

namespace ebb {

/// One offer for each type and zone, in the order given.
[[nodiscard]] inline std::vector<Offer> offers_of(const std::vector<HostType>& types) {
  std::vector<Offer> offers;
  for (const HostType& type : types) {
    for (const auto& zone : type.zones.empty() ? std::vector<std::string>{""} : type.zones) {
      offers.push_back(
          {{type.name, zone, type.market}, type.capacity, type.hourly_price, type.slots});
    }
  }
  return offers;
}

/// What `job` would take of a host in this pool, or nothing if the pool cannot hold it.
[[nodiscard]] inline std::optional<Resources> needs_in(const PoolConfig& pool, const Job& job) {
  const HostType& first = pool.host_types.front();
  const Resources needs{job.needs.cpu ? job.needs.cpu : cpus(1),
                        first.capacity.memory ? job.needs.memory : Bytes{},
                        first.capacity.disk ? job.needs.disk : Bytes{}};
  const auto is_offered = [&pool](const std::string& label) {
    return std::ranges::find(pool.labels, label) != pool.labels.end();
  };
  const auto holds_it = [&needs](const HostType& type) { return fits(needs, type.capacity); };
  const bool runs_there = job.architecture.empty() || first.architecture.empty() ||
                          job.architecture == first.architecture;
  if (!runs_there || !fits({}, needs) || !std::ranges::all_of(job.labels, is_offered) ||
      !std::ranges::any_of(pool.host_types, holds_it)) {
    return std::nullopt;
  }
  return needs;
}

namespace detail {

/// Queued jobs of one size.
struct Waiting {
  int count = 0;
  /// Since when there has been room for one on an open host.
  Time room_since = never;
};

struct Announced {
  Shape shape{};
  Time due{};
};

/// Why an offer may not be launched just now.
struct OfferHealth {
  /// The cloud refused it.
  Backoff refused{};
  /// Its hosts never registered, or kept failing.
  Backoff broken{};
  /// The latest launch whose host has started a job.
  Time last_good_launch = long_ago;
};

/// The live state of one pool, or of the cluster's storage hosts.
struct Pool {
  Pool(PoolConfig settings, Role purpose)
      : config{std::move(settings)},
        role{purpose},
        offers{offers_of(config.host_types)},
        health(offers.size()),
        host_size{std::ranges::min(offers, {}, &Offer::capacity).capacity},
        rooms{std::ranges::max(offers, {}, &Offer::capacity).capacity.cpu},
        boot_time{config.boot_time},
        can_reopen{config.can_reopen} {}

  /// The offer that a listed host came from. A backend may leave out what it does not track.
  [[nodiscard]] std::size_t offer_like(const Offering& offering) const {
    const auto likeness = [&offering](const Offer& offer) {
      return std::array{offer.offering.type == offering.type, offer.offering.zone == offering.zone,
                        offer.offering.market == offering.market};
    };
    return static_cast<std::size_t>(std::ranges::max_element(offers, {}, likeness) -
                                    offers.begin());
  }

  [[nodiscard]] bool is_steered() const { return packs && steered_share > 0.5; }

  PoolConfig config;
  Role role;
  std::vector<Offer> offers;
  std::vector<OfferHealth> health;
  /// Launches made room that the scheduler did not use.
  Backoff unused{};
  Resources host_size;

  std::vector<ManagedHost*> hosts{};
  RoomIndex rooms;
  std::map<Resources, Waiting, std::greater<>> queue{};
  std::vector<Announced> announced{};
  /// Running or reserved on its hosts.
  int jobs = 0;
  /// Hosts that an earlier life launched.
  int inherited = 0;

  Tally tally{};
  FillRecord fill{};
  /// Since the last plan.
  std::vector<Arrival> arrivals{};
  Duration boot_time;
  bool can_reopen;
  /// The share of recent starts that followed a packing placer's advice.
  double steered_share = 1;
  /// Whether jobs are packed on to its hosts or, for storage, hosts on to its slots.
  bool packs = false;
  bool constrained = false;
  /// A queued job that no host of the pool could hold even when empty, while limits bar another.
  struct Starved {
    Resources needs{};
    Time since{};
  };
  std::optional<Starved> starved{};
  /// Why the last plan released no more hosts.
  Reason holding{Why::awaiting_listing};
  Time last_start = long_ago;
  Time last_grown = long_ago;
  Time last_shrunk = long_ago;
  Time last_rotation = long_ago;
};

}  // namespace detail
}  // namespace ebb
