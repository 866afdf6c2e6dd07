#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include "ebb/fleet/pool_view.hpp"
#include "ebb/model/validate.hpp"

namespace ebb {

struct RankedHost {
  const Host* host = nullptr;
  Reason reason{};
};

using Ranking = std::vector<RankedHost>;

/// Orders hosts from the best to let go to the worst. A host that it leaves out is not released.
template <class D>
concept Drainer = requires(D drainer, std::span<const Host* const> hosts, const PoolView& pool) {
  { drainer.rank(hosts, pool) } -> std::same_as<Ranking>;
};

enum class DrainBusy : std::uint8_t {
  no,
  yes,
  /// Where placement follows a packing placer's advice, hosts empty by themselves.
  unless_steered,
};

/// Which surplus hosts may be released, and how fast.
struct DrainRules {
  DrainBusy busy_hosts = DrainBusy::unless_steered;
  /// Whether a cordoned host is taken back when demand returns.
  bool reopen = true;
  /// How long an empty host must have been so.
  Duration idle_time{};
  /// Busy hosts that may be draining at once. One that has taken `timeout` no longer counts.
  int at_once = unlimited;
  Duration timeout = forever;
  /// The least time from a cordon to the termination.
  Duration linger{};
};

[[nodiscard]] inline Problems validate(const DrainRules& rules) {
  Problems problems;
  const Checklist check{problems};
  check.not_negative(rules.idle_time, "idle_time");
  check.positive(rules.at_once, "at_once");
  check.positive(rules.timeout, "timeout");
  check.not_negative(rules.linger, "linger");
  return problems;
}

}  // namespace ebb
