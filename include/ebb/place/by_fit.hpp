#pragma once

#include "ebb/place/placer.hpp"

namespace ebb {

/// The host that would be least utilised. It avoids hot spots, and leaves no host empty.
struct Spread {
  [[nodiscard]] static constexpr Search search() { return Search::roomiest; }

  [[nodiscard]] static const Host* choose(std::span<const Host* const> hosts,
                                          const RunningJob& job) {
    return cheapest_host(hosts, job, [&job](const Host& host) {
      return utilisation(host.used + job.needs, host.capacity);
    });
  }
};

/// The host that would be most utilised, so that the others can empty.
struct Pack {
  [[nodiscard]] static const Host* choose(std::span<const Host* const> hosts,
                                          const RunningJob& job) {
    return cheapest_host(hosts, job, [&job](const Host& host) {
      return -utilisation(host.used + job.needs, host.capacity);
    });
  }
};

}  // namespace ebb
