#pragma once

#include <cstdlib>

namespace ebb::fuzz {

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace ebb::fuzz
