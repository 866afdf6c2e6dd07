#pragma once

#include <chrono>

#include "ebb/model/time.hpp"

namespace ebb::adapters {

[[nodiscard]] inline Time wall_clock() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

}  // namespace ebb::adapters
