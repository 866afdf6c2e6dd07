#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ebb/drain/drainer.hpp"
#include "ebb/fleet/idle_pool.hpp"

namespace ebb {

/// Lets go only of the hosts that GitLab Runner would remove: those past their idle time that the
/// idle target does not need.
struct IdlePoolDrainer {
  IdlePool idle{};

  [[nodiscard]] Ranking rank(std::span<const Host* const> hosts, const PoolView& pool) const {
    std::vector<const Host*> offered{hosts.begin(), hosts.end()};
    std::ranges::sort(offered);
    Ranking ranking;
    for (const Host* host : idle.review(pool).expired) {
      if (std::ranges::binary_search(offered, host))
        ranking.push_back({host, {Why::empty, to_seconds(pool.now - host->idle_since)}});
    }
    return ranking;
  }
};

}  // namespace ebb
