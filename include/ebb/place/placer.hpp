#pragma once

#include <concepts>
#include <span>
#include <type_traits>

#include "ebb/fleet/host.hpp"
#include "ebb/fleet/room_index.hpp"

namespace ebb {

/// Picks a host for a job from a shortlist, or null for none. `job.started_at` is the present.
template <class P>
concept Placer = requires(P placer, std::span<const Host* const> hosts, const RunningJob& job) {
  { placer.choose(hosts, job) } -> std::convertible_to<const Host*>;
};

/// A placer that wants the roomiest hosts on its shortlist says so with a `search()` member.
template <Placer P>
[[nodiscard]] constexpr Search search_of(const P& placer) {
  if constexpr (requires { placer.search(); }) {
    return placer.search();
  } else {
    return Search::tightest;
  }
}

/// Of the hosts that can take the job, the one of least `cost`. Ties go to the lowest id.
template <std::invocable<const Host&> Cost>
[[nodiscard]] const Host* cheapest_host(std::span<const Host* const> hosts, const RunningJob& job,
                                        Cost cost) {
  const Host* best = nullptr;
  std::invoke_result_t<Cost, const Host&> least{};
  for (const Host* host : hosts) {
    if (!host->can_take(job.needs)) continue;
    const auto price = cost(*host);
    if (!best || price < least || (price == least && host->id < best->id)) {
      best = host;
      least = price;
    }
  }
  return best;
}

}  // namespace ebb
