#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "ebb/fleet/pool_view.hpp"
#include "ebb/predict/average.hpp"

namespace ebb {

/// Sets the margin on a forecast so that jobs wait as long as the target allows.
///
/// It keeps an account of the waiting beyond the target, in jobs' allowances, and the margin
/// follows that debt. So a bad day is made up for, and the margin is steady enough for spare room
/// to go where it saves most.
class WaitSteering {
 public:
  /// `span` has passed since the last call, and it takes `lead` to add room.
  void update(const PoolView& pool, Duration span, Duration lead) {
    const WaitTarget& target = pool.config->target_wait;
    const double allowed = target.percentile ? 1 - *target.percentile : to_seconds(target.wait);
    // What was owed to another target says little of this one.
    if (std::exchange(allowed_, allowed) != allowed) unbooked_ = debt_ = recent_debt_ = 0;

    const double days = Days{span}.count();
    const auto starts = static_cast<double>(pool.tally.starts - seen_.starts);
    if (days > 0) jobs_a_day_.add(starts / days, days, 14);
    const double jobs_a_day = jobs_a_day_.value_or(0) + 100;
    // The debt that raises the margin by one.
    const double unit = 3 * jobs_a_day;

    // Waits are booked over some hours, and those of one huge burst only in part.
    unbooked_ = std::min(unbooked_ + overspent(pool, span, starts), unit / 2);
    seen_ = pool.tally;
    const double booked = unbooked_ * days / (days + Days{std::chrono::hours{3}}.count());
    unbooked_ -= booked;

    const double share_of_jobs_late = target.percentile ? allowed : allowed / to_seconds(lead);
    const double opening = std::clamp(std::log(0.06 / share_of_jobs_late) / 2, lowest, highest - 1);
    debt_ = std::clamp(debt_ + booked, (lowest - opening) * unit, (highest - opening) * unit);

    // A run of bad days is met at once, and an old credit does not excuse it.
    const double kept = 1 / (1 + days / 3);
    recent_debt_ = std::max(recent_debt_ + std::min(booked, jobs_a_day * days), 0.0) * kept;
    recent_jobs_ = (recent_jobs_ + starts) * kept;
    const double urgency = std::min(4 * recent_debt_ / (recent_jobs_ + 500), 1.0);
    margin_ = std::min(opening + debt_ / unit + urgency, highest);
  }

  /// In usual errors of the forecast.
  [[nodiscard]] double margin() const { return margin_; }
  /// The margin will rise no further, and the target is still not met.
  [[nodiscard]] bool has_given_up() const { return margin_ >= highest; }

  template <class Archive>
  void archive(Archive& archive) {
    archive(allowed_, jobs_a_day_, recent_jobs_, unbooked_, debt_, recent_debt_);
  }

 private:
  using Days = std::chrono::duration<double, std::chrono::days::period>;

  /// Below this there is hardly any spare room left to give up.
  static constexpr double lowest = -1.5;
  /// Above this, what still waits are bursts that nothing foretold.
  static constexpr double highest = 5;
  /// The target is a limit, so the mean is held just inside it.
  static constexpr double aim = 0.98;

  /// By the jobs that have started since the last call. It is negative if they waited less.
  [[nodiscard]] double overspent(const PoolView& pool, Duration span, double starts) {
    // Waits that a limit or an outage caused are nothing that spare room could have saved.
    const Duration longest =
        2 * pool.boot_time + std::min<Duration>(span, std::chrono::minutes{10});
    if (pool.constrained) constrained_at_ = pool.now;
    if (pool.now - constrained_at_ <= longest) return 0;
    const double spent =
        pool.config->target_wait.percentile
            ? static_cast<double>(pool.tally.late_starts - seen_.late_starts)
            : std::min(to_seconds(pool.tally.waited - seen_.waited), starts * to_seconds(longest));
    return spent / allowed_ - aim * starts;
  }

  /// Seconds a job, or the share of jobs that may be late.
  double allowed_ = 0;
  Tally seen_{};
  Time constrained_at_ = long_ago;
  Average jobs_a_day_;
  double recent_jobs_ = 0;
  double unbooked_ = 0;
  double debt_ = 0;
  double recent_debt_ = 0;
  double margin_ = 0;
};

}  // namespace ebb
