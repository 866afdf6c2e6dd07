#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "ebb/predict/growth_forecast.hpp"
#include "ebb/size/sizer.hpp"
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
    count_room_taken(pool);
    steering_.update(pool, span, lead(pool));
    update(growth_, pool, lead(pool));
    if (!pool.config->standby) return;
    update(growth_over_boot_, pool, tick() + pool.boot_time);
    standby_peak_ /= 1 + to_seconds(span) / to_seconds(std::chrono::hours{6});
  }

  void update(GrowthForecast& forecast, const PoolView& pool, Duration horizon) const {
    forecast.update({pool.now, room_taken_, finishing(pool, horizon), signals_.within(horizon)},
                    horizon);
  }

  /// A job that ends on a host which may start no more gives no room back.
  void count_room_taken(const PoolView& pool) {
    const int jobs = pool.open.jobs + pool.draining.jobs + total_count(pool.queue);
    const auto arrivals = static_cast<double>(pool.arrivals.size());
    const double ended = std::exchange(jobs_, jobs) + arrivals - jobs;
    room_taken_ += arrivals - ended * share_on_lasting_hosts(pool);
  }

  [[nodiscard]] static double share_on_lasting_hosts(const PoolView& pool) {
    if (pool.config->max_builds == unlimited) return 1;
    double lasting = 0;
    double all = 0;
    for (const Host* host : pool.hosts) {
      all += static_cast<double>(host->jobs.size());
      if (host->builds_left > 0) lasting += static_cast<double>(host->jobs.size());
    }
    return all > 0 ? lasting / all : 1 - 1.0 / pool.config->max_builds;
  }

  /// The jobs expected to give room back within `horizon`. A large fleet is sampled.
  [[nodiscard]] static double finishing(const PoolView& pool, Duration horizon) {
    const int running = pool.open.jobs + pool.draining.jobs;
    const auto stride = static_cast<std::size_t>(running / 128) + 1;
    double jobs = 0;
    std::size_t next = 0;
    for (const Host* host : pool.hosts) {
      for (; next < host->jobs.size(); next += stride) {
        const RunningJob& job = host->jobs[next];
        if (host->builds_left > 0)
          jobs += 1 - job.prediction.lifetime.outlasts(horizon, job.elapsed(pool.now));
      }
      next -= host->jobs.size();
    }
    return std::max(jobs, 0.0) * static_cast<double>(stride);
  }

  void add_spare_room(const PoolView& pool, Demand& demand) {
    const double per_host = copies_that_fit(demand.piece, pool.host_size, pool.config->max_builds);
    // On a quiet fleet of large hosts, the margin must still be able to ask for one.
    const double least_error = std::max(0.5, std::sqrt(per_host) / 3);
    const auto growth = [&](const GrowthForecast& forecast, double more_margin) {
      return forecast.jobs(steering_.margin() + more_margin, least_error);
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
  int jobs_ = 0;
  /// In jobs. Only its changes mean anything.
  double room_taken_ = 0;
  double standby_peak_ = 0;
};

}  // namespace ebb
