#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "ebb/sim/compare.hpp"

namespace ebb::cli {

/// What a saving is measured against.
struct Baseline {
  /// What it does, to follow "Your present set-up is".
  std::string description;
  sim::Contender contender;
  sim::Scenario scenario;
  /// Every setting that was tried, if it was tuned.
  std::vector<sim::Point> tried{};
};

/// The arguments that describe the user's present set-up.
class BaselineInput {
 public:
  /// They write to this object, so it must stay where it is.
  [[nodiscard]] std::vector<Option> options();

  [[nodiscard]] bool given() const { return fixed_hosts_ || spare_hosts_ || idle_time_; }
  /// Throws `UsageError` if they describe two set-ups.
  void check() const;
  /// With none given, the spare count and idle time that meet the target most cheaply.
  [[nodiscard]] Baseline baseline(const sim::Workload& workload, sim::Scenario scenario,
                                  const AnyPlacer& placer) const;

 private:
  std::optional<int> fixed_hosts_;
  std::optional<double> spare_hosts_;
  std::optional<Duration> idle_time_;
};

}  // namespace ebb::cli
