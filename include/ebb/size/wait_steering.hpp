#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "ebb/fleet/pool_view.hpp"
#include "ebb/predict/average.hpp"

namespace ebb {

/// Sets the margin on a forecast so that, in the long run, jobs wait as long as the target allows.
///
/// It keeps an account of the waiting beyond the target, and the margin follows that debt. So a bad
/// day is made up for, and the margin is steady enough for room to go where it saves most.
class WaitSteering {
 public:
  /// `span` has passed since the last call, and it takes `lead` to add room.
  void update(const PoolView& pool, Duration span, Duration lead) {
    const WaitTarget& target = pool.config->target_wait;
    const double allowed = target.percentile ? 1 - *target.percentile : to_seconds(target.wait);
    // What was owed to another target says little of this one.
    if (std::exchange(allowed_, allowed) != allowed) debt_ = unbooked_ = 0;

    const double days = Days{span}.count();
    const auto starts = static_cast<double>(pool.tally.starts - seen_.starts);
    if (days > 0) jobs_a_day_.add(starts / days, days, 14);
    age_days_ += days;
    const double jobs_a_day = jobs_a_day_.value_or(0) + 100;

    // Waits that a limit or an outage caused are nothing that spare room could have saved.
    const Duration boot = 2 * pool.boot_time + std::min<Duration>(span, pool.boot_time);
    if (pool.constrained) constrained_at_ = pool.now;
    if (pool.now - constrained_at_ > boot) {
      const double spent =
          target.percentile
              ? static_cast<double>(pool.tally.late_starts - seen_.late_starts)
              : std::min(to_seconds(pool.tally.waited - seen_.waited), starts * to_seconds(boot));
      const double days_to_settle = std::min(3 + age_days_, 6.0);
      unbooked_ += (spent / allowed - starts) / days_to_settle;
      unbooked_ = std::min(unbooked_, jobs_a_day / 2);
    }
    seen_ = pool.tally;

    // A burst is over by the time that its waits are known, so there is no hurry to book them.
    const double booked = unbooked_ * days / (days + Days{std::chrono::hours{3}}.count());
    unbooked_ -= booked;
    const double share_of_jobs_late = target.percentile ? allowed : allowed / to_seconds(lead);
    const double opening = std::clamp(std::log(0.06 / share_of_jobs_late) / 2, lowest, highest - 1);
    debt_ = std::clamp(debt_ + booked, (lowest - opening) * jobs_a_day,
                       (highest - opening) * jobs_a_day);
    margin_ = opening + debt_ / jobs_a_day;
  }

  /// In usual errors of the forecast.
  [[nodiscard]] double margin() const { return margin_; }
  /// The margin will rise no further, and the target is still not met.
  [[nodiscard]] bool has_given_up() const { return margin_ > highest - 0.05; }

  template <class Archive>
  void archive(Archive& archive) {
    archive(allowed_, jobs_a_day_, age_days_, unbooked_, debt_);
  }

 private:
  using Days = std::chrono::duration<double, std::chrono::days::period>;

  /// Below this there is hardly any spare room left to give up.
  static constexpr double lowest = -1.5;
  /// Above this, what still waits are bursts that nothing foretold.
  static constexpr double highest = 5;

  /// Seconds a job, or the share of jobs that may be late.
  double allowed_ = 0;
  Tally seen_{};
  Time constrained_at_ = long_ago;
  Average jobs_a_day_;
  double age_days_ = 0;
  double unbooked_ = 0;
  double debt_ = 0;
  double margin_ = 0;
};

}  // namespace ebb
