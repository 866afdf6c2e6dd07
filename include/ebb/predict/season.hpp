#pragma once

#include <array>
#include <chrono>
#include <cstddef>

#include "ebb/model/time.hpp"
#include "ebb/predict/average.hpp"

namespace ebb {

/// How fast jobs usually arrive at each hour of a cycle, such as a day or a week.
template <std::size_t Hours>
class Season {
 public:
  /// `per_second` held for the `span` up to `wall_time`.
  void record(Time wall_time, Duration span, double per_second) {
    constexpr double cycles_remembered = 6;
    rates_[hour_of(wall_time)].add(per_second, to_seconds(span) / 3600, cycles_remembered);
  }

  [[nodiscard]] double per_second(Time wall_time, double unknown) const {
    return rates_[hour_of(wall_time)].value_or(unknown);
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(rates_);
  }

 private:
  [[nodiscard]] static std::size_t hour_of(Time time) {
    return static_cast<std::size_t>(time.time_since_epoch() / std::chrono::hours{1}) % Hours;
  }

  std::array<Average, Hours> rates_{};
};

}  // namespace ebb
