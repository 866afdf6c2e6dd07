#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "ebb/sim/contender.hpp"

namespace ebb::sim {

struct Setting {
  std::string name;
  std::variant<double, Duration> value;

  friend bool operator==(const Setting&, const Setting&) = default;
};

using Settings = std::vector<Setting>;

/// A contender, with the settings that a user would type to get it.
struct Candidate {
  Contender contender;
  /// Candidates of one family with equal settings are taken to be the same.
  Settings settings{};
  std::optional<int> standby_hosts{};
};

/// The one amount that buys shorter waits as it rises from zero, such as spare room.
struct Lever {
  double start = 1;
  /// Beyond this, more would not help.
  double most = 1000;
  /// It takes only multiples of this.
  double step = 1;
};

/// Any other choice. The search moves through its values one at a time, while that pays.
struct Knob {
  std::vector<double> values{};
  /// The position of the value that is likely to be best.
  std::size_t start = 0;
  /// Try every value, since a good one may lie beyond a bad one.
  bool rugged = false;
};

/// Contenders that differ only in their settings.
struct Family {
  Lever lever{};
  std::vector<Knob> knobs{};
  /// Gets a value for each knob, in order. Several threads call it at once.
  std::function<Candidate(double lever, std::span<const double> knobs)> make{};
};

/// What one replay of a candidate showed.
struct Point {
  Settings settings{};
  std::optional<double> waste{};
  /// Zero with no prices.
  double cost = 0;
  /// The figure that the target is about.
  double wait_seconds = 0;
  bool meets_target = false;
  /// 1 at the target. For a percentile it goes by the share of jobs that were late, which changes
  /// smoothly where the percentile itself jumps.
  double lateness = 0;

  [[nodiscard]] static Point of(Settings settings, const Results& results,
                                const WaitTarget& target) {
    const double wait = results.waits.seconds_against(target);
    const double allowed = to_seconds(target.wait);
    const double late = 1 - results.waits.share_under(target.wait + Duration{1});
    return {std::move(settings),
            results.waste(),
            results.hours.cost,
            wait,
            wait <= allowed,
            target.percentile ? late / std::max(1 - *target.percentile, 1e-9)
                              : wait / std::max(allowed, 1e-9)};
  }

  /// Money where there are prices, and otherwise waste.
  [[nodiscard]] double expense() const { return cost > 0 ? cost : waste.value_or(0); }

  /// The cheaper of two that meet the target. Failing that, the one with the shorter wait.
  [[nodiscard]] bool beats(const Point& other) const {
    const auto rank = [](const Point& point) {
      return std::pair{point.meets_target ? 0 : point.wait_seconds, point.expense()};
    };
    return rank(*this) < rank(other);
  }
};

}  // namespace ebb::sim
