#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ebb/fleet/pool_view.hpp"

namespace ebb::detail {

/// What an hour of work costs on a new host, once the time that it will stand idle is counted.
///
/// For as long as the pool's hosts usually live, it is refilled and is as full as its size has
/// been. After that it runs only what is left of its first jobs, and is paid for until the last
/// ends.
class Appraisal {
 public:
  /// The first jobs are taken to be like the latest to start that has these `needs`.
  Appraisal(const PoolView& pool, const Resources& needs)
      : pool_{&pool}, life_{to_seconds(std::max({pool.fill.life(), pool.boot_time, Duration{1}}))} {
    if (pool.config->host_types.size() == 1) return;
    fill_ = pool.fill.after_draining(pool.hosts, pool.now);
    const RunningJob* like = latest_job(pool, needs);
    if (!like) return;
    const Outlook::Curve running = Outlook::running(*like, like->started_at);
    for (std::size_t i = 0; i < Outlook::points; ++i) {
      log_done_[i] = std::log1p(-std::min(running[i], 1.0F));
      beyond_life_[i] = Outlook::spans[i] * -std::expm1(-Outlook::seconds_ahead[i] / life_);
      job_beyond_life_ += beyond_life_[i] * running[i];
    }
  }

  /// For a host that starts with `jobs`, which are this `share` of the work that it will hold.
  [[nodiscard]] double hourly_cost(const Offer& offer, std::int64_t jobs, double share) const {
    double paid = life_ * (1 + fill_.slack(offer.capacity.cpu));
    double useful = life_;
    if (jobs > 0 && job_beyond_life_ > 0) {
      for (std::size_t i = 0; i < Outlook::points; ++i)
        paid += beyond_life_[i] * -std::expm1(log_done_[i] * static_cast<double>(jobs));
      useful += job_beyond_life_ * share;
    }
    // A life may end anywhere in a billing step.
    const Billing& billing = pool_->billing;
    paid = std::max(paid + to_seconds(billing.step) / 2, to_seconds(billing.minimum));
    const double price = offer.hourly_price ? to_amount(offer.hourly_price + pool_->slot_price)
                                            : to_cpus(offer.capacity.cpu);
    return price * paid / useful;
  }

  /// How much of `room` beyond what is needed now will be put to use: all of it where that is
  /// little beside the work running, and none in an idle pool.
  [[nodiscard]] double share_taken_up(Cpu room) const {
    const double beside_work = share(room, room + pool_->open.used.cpu);
    return 1 - beside_work * beside_work;
  }

 private:
  using Curve = std::array<double, Outlook::points>;

  [[nodiscard]] static const RunningJob* latest_job(const PoolView& pool, const Resources& needs) {
    const auto order = [&needs](const RunningJob& job) {
      return std::pair{job.needs == needs, job.started_at};
    };
    const RunningJob* latest = nullptr;
    for (const Host* host : pool.hosts) {
      for (const RunningJob& job : host->jobs) {
        if (!latest || order(job) > order(*latest)) latest = &job;
      }
    }
    return latest;
  }

  const PoolView* pool_;
  double life_;
  FillRecord fill_;
  /// Of the chance that one of the first jobs has ended.
  Curve log_done_{};
  /// The seconds that each point stands for, times the chance that refilling has stopped by then.
  Curve beyond_life_{};
  double job_beyond_life_ = 0;
};

}  // namespace ebb::detail
