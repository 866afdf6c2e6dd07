#pragma once

#include <concepts>
#include <vector>

#include "ebb/fleet/pool_view.hpp"

namespace ebb {

/// Grow when there is less than `low`; shrink only while `high` would remain.
template <class Amount>
struct Band {
  Amount low{};
  Amount high{};
};

/// What a pool should hold. Every part must be met; a part left at zero asks for nothing.
struct Demand {
  /// Jobs that must each fit on some host.
  std::vector<Shape> jobs{};
  /// The capacity of the hosts that are open or booting, used or not.
  Band<Resources> capacity{};

  /// Room left over after `jobs` counts in pieces of this size, so fragments count for nothing.
  Resources piece{};
  /// Pieces on hosts that are open, booting or can be reopened.
  Band<int> spare{};
  /// Of those, the pieces on hosts that are open now.
  Band<int> open_spare{};
  /// Stopped hosts, in a pool that has them.
  Band<int> standby{};

  /// The most hosts to release in one plan.
  int max_releases = unlimited;
  Reason reason{};
  /// The sizer has given up on its target.
  bool target_unreachable = false;
};

/// Says how much a pool should hold. It may learn from each view, but a plan commits nothing:
/// `PoolView::last_grown` and `last_shrunk` say what was really done.
template <class S>
concept Sizer = requires(S sizer, const PoolView& pool) {
  { sizer.size(pool) } -> std::same_as<Demand>;
};

/// The queue, and the announced work that is nearly due.
[[nodiscard]] inline std::vector<Shape> work_due(const PoolView& pool) {
  std::vector<Shape> jobs{pool.queue.begin(), pool.queue.end()};
  jobs.insert(jobs.end(), pool.announced.begin(), pool.announced.end());
  return jobs;
}

}  // namespace ebb
