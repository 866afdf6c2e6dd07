#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include "ebb/fleet/pool_view.hpp"

namespace ebb {

/// What is still lacking once every host that can be reopened or resumed has been.
struct Shortfall {
  /// Jobs that fit nowhere, largest first, and then any pieces of spare room.
  std::vector<Shape> jobs{};
  Resources capacity{};
  int hosts = 0;

  [[nodiscard]] bool empty() const { return jobs.empty() && fits(capacity, {}) && hosts <= 0; }
};

struct Purchase {
  /// Position in `PoolView::offers`.
  std::size_t offer = 0;
  int count = 1;

  friend bool operator==(const Purchase&, const Purchase&) = default;
};

/// Says what to launch, most urgent first. Limits are applied afterwards.
template <class S>
concept Supplier = requires(S supplier, const Shortfall& shortfall, const PoolView& pool) {
  { supplier.supply(shortfall, pool) } -> std::same_as<std::vector<Purchase>>;
};

}  // namespace ebb
