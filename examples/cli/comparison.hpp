#pragma once

#include <string>
#include <vector>

#include "ebb/sim/compare.hpp"

namespace ebb::cli {

/// ebb beside every peer, and then any `guests`, with progress on a terminal. `placement` is ebb's,
/// or empty for all three; peers cannot place by lifetime, and pack instead.
[[nodiscard]] sim::Comparison compare_with_peers(const sim::Workload& workload,
                                                 const sim::Scenario& scenario,
                                                 const std::string& placement,
                                                 const std::vector<sim::Entrant>& guests = {});

}  // namespace ebb::cli
