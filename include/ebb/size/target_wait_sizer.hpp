#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "ebb/predict/growth_forecast.hpp"
#include "ebb/size/sizer.hpp"
#include "ebb/size/turnover.hpp"
#include "ebb/size/typical_job.hpp"
#include "ebb/size/wait_steering.hpp"

namespace ebb {

/// Holds room for the queue, and for as much as demand may grow before a new host could be ready.
/// How much that is follows from the pool's target wait, so there is nothing to tune.
class TargetWaitSizer {
 public:
  [[nodiscard]] Demand size(const PoolView& pool) {
    learn(pool);
    Demand demand{.jobs = work_due(pool),
                  .piece = typical_.needs(pool.host_size),
                  .target_unreachable = steering_.has_given_up()};
    if (demand.piece.cpu) add_spare_room(pool, demand);
    demand.reason = {Why::forecast, static_cast<double>(demand.spare.low),
                     to_seconds(pool.config->target_wait.wait)};
    return demand;
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(typical_, signals_, growth_, growth_over_boot_, steering_);
  }

 private:
  /// From wanting room to having it, by a resume where the pool has standby hosts.
  [[nodiscard]] Duration lead(const PoolView& pool) const {
    const auto& standby = pool.config->standby;
    const bool resumes = standby && standby->hosts != 0;
    return tick() + (resumes ? std::min(standby->resume_time, pool.boot_time) : pool.boot_time);
  }
  [[nodiscard]] Duration tick() const { return from_seconds(seconds_between_plans_.value_or(10)); }

  void learn(const PoolView& pool) {
    const Duration span = pool.now - std::min(std::exchange(last_plan_, pool.now), pool.now);
    if (span > Duration::zero())
      seconds_between_plans_.add(std::min(to_seconds(span), 600.0), 1, 1000);
    for (const Arrival& arrival : pool.arrivals) typical_.add(arrival.needs);
    signals_.advance(pool.arrivals, pool.now, pool.wall_time, span);
    room_taken_.update(pool);
    steering_.update(pool, span, lead(pool));
    finishes_ = update(growth_, pool, lead(pool));
    if (!pool.config->standby) return;
    update(growth_over_boot_, pool, tick() + pool.boot_time);
    standby_peak_ /= 1 + to_seconds(span) / to_seconds(std::chrono::hours{6});
  }

  Finishes update(GrowthForecast& forecast, const PoolView& pool, Duration horizon) const {
    const Finishes finishes = expected_finishes(pool, horizon);
    forecast.update({pool.now, room_taken_.jobs(), finishes.freeing_room, signals_.within(horizon)},
                    horizon);
    return finishes;
  }

  void add_spare_room(const PoolView& pool, Demand& demand) {
    const double per_host = copies_that_fit(demand.piece, pool.host_size, pool.config->max_builds);
    // On a quiet fleet of large hosts, the margin must still be able to ask for one.
    const double least_error = std::max(0.5, std::sqrt(per_host) / 3);
    // Room is no use to jobs that a limit will not let start.
    const double usable = pool.job_allowance - total_count(pool.queue) + finishes_.on_worn_hosts;
    const auto growth = [&](const GrowthForecast& forecast, double more_margin) {
      return std::min(forecast.jobs(steering_.margin() + more_margin, least_error), usable);
    };
    const auto whole = [](double amount) {
      return static_cast<int>(std::lround(std::clamp(amount, 0.0, 1e9)));
    };

    // Room comes a host at a time, which overshoots by half a host on average.
    const double wanted = growth(growth_, 0);
    demand.spare = {whole(wanted - per_host / 2), whole(growth(growth_, 0.4) - per_host / 2)};
    demand.open_spare = demand.spare;
    if (!pool.steered && pool.can_reopen) {
      // A scheduler that spreads fills every open host. So only what may be needed before the next
      // plan stays open, and the rest of the spare room is on hosts that drain until reopened.
      const int open = whole(wanted * std::sqrt(to_seconds(tick()) / to_seconds(lead(pool))));
      demand.open_spare = {open, open};
    }
    if (!pool.config->standby) return;
    // A stopped host costs little to keep and a boot to make, so they follow the day's peak.
    standby_peak_ = std::max(standby_peak_, growth(growth_over_boot_, 2));
    demand.standby = {whole((growth(growth_over_boot_, 1) - demand.spare.low) / per_host),
                      whole(standby_peak_ / per_host)};
  }

  TypicalJob typical_;
  ArrivalSignals signals_;
  GrowthForecast growth_;
  GrowthForecast growth_over_boot_;
  WaitSteering steering_;
  Average seconds_between_plans_;
  Time last_plan_ = never;
  RoomTaken room_taken_;
  Finishes finishes_;
  double standby_peak_ = 0;
};

}  // namespace ebb
