#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "ebb/sim/family.hpp"

namespace ebb::sim::detail {

/// What is known of a family along its lever, with the knobs held still.
class LeverLine {
 public:
  struct Reading {
    double lever = 0;
    /// The logarithm of lateness, which falls roughly in a straight line as the lever rises.
    double miss = 0;
    double expense = 0;
  };
  /// For each unit of the lever.
  struct Slope {
    double miss = 0;
    double expense = 0;
  };

  LeverLine(const Lever& range, double first, std::optional<Slope> slope)
      : range_{range}, first_{on_grid(first)}, slope_{slope} {}

  void add(double lever, const Point& point) {
    const double miss = std::log(std::max(point.lateness, 0.01));
    readings_.push_back(
        {lever, point.meets_target ? std::min(miss, 0.0) : std::max(miss, 1e-9), point.expense()});
    std::ranges::sort(readings_, {},
                      [](const Reading& r) { return std::pair{std::abs(r.miss), r.lever}; });
    for (const Reading& other : readings_) {
      // Between readings that are close, the slope would be mostly noise, or one cliff.
      const double rise = other.miss - closest().miss;
      const double run = other.lever - closest().lever;
      if (std::abs(rise) < 0.1 || std::abs(run) < 0.2 * closest().lever || rise * run >= 0)
        continue;
      slope_ = {rise / run, std::max((other.expense - closest().expense) / run, 0.0)};
      break;
    }
  }

  /// A line with other knobs, which begins where this one meets the target.
  [[nodiscard]] LeverLine neighbour() const { return {range_, closest().lever + to_go(), slope_}; }

  /// What it would cost with the lever set to just meet the target. A long guess counts as dearer.
  [[nodiscard]] double expense_at_target() const {
    const double change = to_go() * slope_.value_or(Slope{}).expense;
    return closest().expense + change + std::abs(change) / 10;
  }
  [[nodiscard]] bool has_slope() const { return slope_.has_value(); }
  [[nodiscard]] bool meets_target() const {
    return std::ranges::any_of(readings_, [](const Reading& r) { return r.miss <= 0; });
  }
  [[nodiscard]] bool is_within(double tolerance) const {
    return !readings_.empty() && std::abs(closest().miss) <= tolerance;
  }
  [[nodiscard]] bool is_just_under(double tolerance) const {
    return std::ranges::any_of(
        readings_, [=](const Reading& r) { return r.miss <= 0 && r.miss >= -tolerance; });
  }

  /// The position most worth a replay, if any is left.
  [[nodiscard]] std::optional<double> next() const {
    if (readings_.empty()) return first_;
    const Reading* enough = nullptr;
    for (const Reading& each : readings_) {
      if (each.miss <= 0 && (!enough || each.lever < enough->lever)) enough = &each;
    }
    const Reading* too_little = nullptr;
    for (const Reading& each : readings_) {
      if (each.miss <= 0 || (enough && each.lever > enough->lever)) continue;
      if (!too_little || each.lever > too_little->lever) too_little = &each;
    }
    const double least = too_little ? too_little->lever + range_.step : 0;
    const double most = enough ? enough->lever - range_.step : on_grid(range_.most);
    if (least > most + range_.step / 2) return std::nullopt;
    return on_grid(std::min(std::max(guess(too_little, enough), least), most));
  }

 private:
  /// Just under the target, since a result just over it is of no use.
  static constexpr double aim = -0.01;

  [[nodiscard]] const Reading& closest() const { return readings_.front(); }
  [[nodiscard]] double on_grid(double lever) const {
    return std::round(std::clamp(lever, 0.0, range_.most) / range_.step) * range_.step;
  }
  [[nodiscard]] double to_go() const {
    return slope_ ? std::max(-closest().miss / slope_->miss, -closest().lever) : 0;
  }

  [[nodiscard]] double guess(const Reading* too_little, const Reading* enough) const {
    if (too_little && enough) {
      const double part = (too_little->miss - aim) / (too_little->miss - enough->miss);
      return std::lerp(too_little->lever, enough->lever, std::clamp(part, 0.1, 0.9));
    }
    const Reading& edge = enough ? *enough : *too_little;
    if (!slope_)
      return enough ? edge.lever / static_cast<double>(readings_.size() + 1)
                    : std::max(edge.lever * 2.5, range_.start);
    // Each reading that fell short of crossing the target makes the next stride longer.
    const double stride = std::max(1.0, std::exp2(static_cast<double>(readings_.size()) - 2));
    const double reach = edge.lever + stride * (aim - edge.miss) / slope_->miss;
    return std::min(reach, std::max(edge.lever * 4, range_.start));
  }

  Lever range_;
  double first_;
  std::optional<Slope> slope_;
  /// The closest to the target first.
  std::vector<Reading> readings_;
};

}  // namespace ebb::sim::detail
