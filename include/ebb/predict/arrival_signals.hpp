#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <span>
#include <utility>

#include "ebb/predict/followers.hpp"
#include "ebb/predict/season.hpp"

namespace ebb {

/// Several guesses at how many jobs will arrive soon. A forecast learns what each is worth.
class ArrivalSignals {
 public:
  static constexpr std::size_t count = 8;
  using Guesses = std::array<double, count>;

  /// Takes in the `arrivals` of the `span` that ends `now`.
  void advance(std::span<const Arrival> arrivals, Time now, Time wall_time, Duration span) {
    followers_.advance(now);
    for (const Arrival& arrival : arrivals) followers_.arrive(arrival.keys, arrival.at);
    uncounted_ += static_cast<double>(arrivals.size());
    wall_time_ = wall_time;
    if (span <= Duration::zero()) return;
    const double seconds = to_seconds(span);
    const double per_second = std::exchange(uncounted_, 0) / seconds;
    for (std::size_t i = 0; i < recent_.size(); ++i)
      recent_[i] += (per_second - recent_[i]) * seconds / (memories[i] + seconds);
    // What piled up during an outage says nothing of this hour.
    if (span > std::chrono::hours{1}) return;
    daily_.record(wall_time, span, per_second);
    weekly_.record(wall_time, span, per_second);
  }

  [[nodiscard]] Guesses within(Duration ahead) const {
    const double seconds = to_seconds(ahead);
    const double daily = daily_.per_second(wall_time_ + ahead, recent_.back());
    const double weekly = weekly_.per_second(wall_time_ + ahead, daily);
    const double following = followers_.expected(ahead);
    return {following,
            followers_.expected(2 * ahead) - following,
            recent_[0] * seconds,
            recent_[1] * seconds,
            recent_[2] * seconds,
            recent_[3] * seconds,
            daily * seconds,
            weekly * seconds};
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(followers_, daily_, weekly_);
  }

 private:
  /// Of the recent rates, in seconds.
  static constexpr std::array<double, 4> memories{60, 300, 1500, 7200};

  Followers followers_;
  std::array<double, memories.size()> recent_{};
  Season<24> daily_;
  Season<168> weekly_;
  Time wall_time_{};
  /// Arrivals that no time has passed since.
  double uncounted_ = 0;
};

}  // namespace ebb
