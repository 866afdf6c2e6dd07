#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "ebb/model/config.hpp"

namespace ebb {

/// Free room on one host, real or imagined.
struct Room {
  Resources free{};
  int builds_left = unlimited;

  [[nodiscard]] int copies_of(const Resources& needs) const {
    return copies_that_fit(needs, free, builds_left);
  }

  /// Takes as many of `shape` as fit, and returns how many that is.
  int take(const Shape& shape) {
    const int taken = std::min(shape.count, copies_of(shape.needs));
    free -= shape.needs * taken;
    builds_left -= taken;
    return taken;
  }

  /// Moves what fits out of `jobs`, in their order, and returns whether anything did.
  bool take_from(std::vector<Shape>& jobs) {
    bool took = false;
    for (Shape& shape : jobs) {
      if (!free.cpu) break;
      const int taken = take(shape);
      shape.count -= taken;
      took = took || taken > 0;
    }
    if (took) std::erase_if(jobs, [](const Shape& shape) { return shape.count == 0; });
    return took;
  }
};

inline void sort_largest_first(std::vector<Shape>& jobs) {
  std::erase_if(jobs, [](const Shape& shape) { return shape.count <= 0; });
  std::ranges::sort(jobs, std::greater{}, &Shape::needs);
}

}  // namespace ebb
