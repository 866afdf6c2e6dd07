#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "ebb/fleet/idle_pool.hpp"
#include "ebb/size/sizer.hpp"

namespace ebb {

/// Keeps as many machines or job slots idle as GitLab Runner would, and releases as many hosts as
/// it would. `IdlePoolDrainer` picks the same ones.
class IdlePoolSizer {
 public:
  IdlePoolSizer() = default;
  explicit IdlePoolSizer(IdlePool idle) : idle_{std::move(idle)} {}

  [[nodiscard]] Demand size(const PoolView& pool) {
    const IdlePool::Review review = idle_.review(pool);
    const int target = std::max(review.target, 0);
    Demand demand{.jobs = {pool.queue.begin(), pool.queue.end()},
                  .piece = review.slot,
                  .spare = {target, std::min(target, review.remaining)},
                  .open_spare = {.low = target},
                  .max_releases = static_cast<int>(review.expired.size()),
                  .reason = {Why::idle_pool, static_cast<double>(review.available),
                             static_cast<double>(target)}};
    count_owed_launches(pool);
    if (!review.settings.on_demand()) {
      // Runner does not see the queue. But no refill would ever serve a job too large for it.
      std::erase_if(demand.jobs, [&](const Shape& job) { return fits(job.needs, pool.host_size); });
    } else if (review.settings.rule == IdleRule::machines && owed_ > 0 &&
               copies_that_fit(pool.queue.front().needs, pool.host_size) == 1) {
      demand.spare.low = std::max(pool.booting.hosts + owed_ - total_count(pool.queue), 0);
    }
    return demand;
  }

 private:
  /// On demand, each job that finds no idle machine has one created. That is so even while one is
  /// on its way for an earlier job that has since taken another.
  void count_owed_launches(const PoolView& pool) {
    if (std::exchange(last_grown_, pool.last_grown) != pool.last_grown) owed_ = 0;
    const int waiting = total_count(pool.queue);
    const std::int64_t taken = pool.tally.starts + waiting;
    const std::int64_t owed = owed_ + taken - std::exchange(taken_, taken);
    owed_ = static_cast<int>(std::clamp<std::int64_t>(owed, 0, waiting));
  }

  IdlePool idle_;
  /// Jobs that have started or are waiting, as of the last plan.
  std::int64_t taken_ = 0;
  /// The waiting jobs that came since the last launch.
  int owed_ = 0;
  Time last_grown_ = long_ago;
};

}  // namespace ebb
