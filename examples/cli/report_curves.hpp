#pragma once

#include <string>
#include <vector>

#include "study.hpp"

namespace ebb::cli {

/// What one policy costs at various waits, under one placement.
struct Curve {
  std::string policy;
  std::string placement;
  /// At the user's target, or at the policy's best or only settings.
  sim::Point chosen;
  /// Every replay, `chosen` among them.
  std::vector<sim::Point> points;
};

/// ebb at several targets, and every other policy at the settings that were tried.
[[nodiscard]] std::vector<Curve> cost_curves(const Subject& subject, const Study& study);

}  // namespace ebb::cli
