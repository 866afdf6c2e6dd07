#pragma once

#include <tuple>

#include "ebb/place/placer.hpp"

namespace ebb {

/// The fullest host and, of equals, the newest. With one job to a machine that is GitLab Runner's
/// choice.
struct Newest {
  [[nodiscard]] static const Host* choose(std::span<const Host* const> hosts,
                                          const RunningJob& job) {
    return cheapest_host(hosts, job, [](const Host& host) {
      return std::tuple{host.free().cpu, -host.launched_at.time_since_epoch()};
    });
  }
};

}  // namespace ebb
