#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <utility>

#include "ebb/control/controller.hpp"
#include "ebb/sim/meter.hpp"
#include "ebb/sim/scheduler.hpp"

namespace ebb::sim {

/// Optional windows on a replay.
struct Observer {
  Listener on_event{};
  /// With the actions of a tick and their reasons, and what is being paid for after it.
  std::function<void(Time, const TickReport&, const Usage&)> on_tick{};
};

namespace detail {

template <Plans Scaler>
class Replay {
 public:
  Replay(const Workload& workload, const Scenario& scenario, Scaler& scaler,
         const Observer& observer)
      : workload_{workload},
        scenario_{scenario},
        scaler_{scaler},
        observer_{observer},
        meter_{workload, scenario},
        cloud_{scenario, workload.first_arrival(), [this](const Happening& what) { note(what); }},
        scheduler_{workload, cloud_, [this](const Happening& what) { note(what); }},
        // No event is lost here, so a listing has nothing to repair.
        controller_{scaler, cloud_, scheduler_, {.list_interval = forever}} {}

  [[nodiscard]] Results run() && {
    Time next_tick = workload_.first_arrival();
    for (Time arrival = next_arrival(); arrival != never || scheduler_.has_work();
         arrival = next_arrival()) {
      const Time now =
          std::min({next_tick, arrival, scheduler_.next_finish(), cloud_.next_ready()});
      cloud_.advance(now);
      catch_up(now);
      if (now < next_tick) continue;
      tick(now);
      next_tick += scenario_.tick * ticks_to_next(now);
    }
    Results results = std::move(meter_).finish();
    results.jobs_estimated = scaler_.counters().jobs_estimated;
    results.target_unreachable = unreachable_;
    results.refusals = cloud_.refusals();
    return results;
  }

 private:
  void note(const Happening& happening) {
    last_happening_ = happening.time;
    if (happening.job) last_progress_ = happening.time;
    meter_.note(happening);
    if (observer_.on_event) observer_.on_event(happening);
  }

  [[nodiscard]] Time next_arrival() {
    const auto& jobs = workload_.jobs();
    while (next_job_ < jobs.size() && !workload_.kind_of(jobs[next_job_]).queue) ++next_job_;
    return next_job_ < jobs.size() ? jobs[next_job_].queued_at : never;
  }

  /// After more than a week in which nothing at all happened, nothing will until a job arrives.
  [[nodiscard]] std::int64_t ticks_to_next(Time now) {
    if (now - last_happening_ < std::chrono::days{8} || scheduler_.has_work()) return 1;
    const auto ages = [](const PoolConfig& pool) {
      return pool.max_age != forever || pool.min_hosts_at;
    };
    if (std::ranges::any_of(scenario_.config.pools, ages) || next_arrival() == never) return 1;
    return std::max<std::int64_t>((next_arrival() - now) / scenario_.tick, 1);
  }

  void catch_up(Time now) {
    if (std::min({next_arrival(), scheduler_.next_finish(), cloud_.next_ready()}) > now) return;
    while (scheduler_.next_finish() <= now) scaler_.observe(scheduler_.finish_job());
    while (cloud_.next_ready() <= now) scaler_.observe(HostReady{cloud_.finish_boot(), now});
    while (next_arrival() <= now) scaler_.observe(scheduler_.enqueue(next_job_++));
    scheduler_.dispatch(scaler_);
  }

  void tick(Time now) {
    const TickReport report = controller_.tick(now);
    for (const HostId& host : cloud_.take_gone()) scaler_.observe(HostGone{host, now});
    if (!report.steps.empty()) scheduler_.dispatch(scaler_);
    if (std::ranges::count(report.notices, Notice::Kind::target_unreachable, &Notice::kind) > 0) {
      unreachable_ += scenario_.tick;
    }
    if (observer_.on_tick) observer_.on_tick(now, report, meter_.usage());
    if (next_arrival() == never && scheduler_.next_finish() == never &&
        now - last_progress_ > std::chrono::days{30} + 4 * scenario_.tick) {
      throw std::runtime_error{"some jobs can never start: no host for them came in 30 days"};
    }
  }

  const Workload& workload_;
  const Scenario& scenario_;
  Scaler& scaler_;
  const Observer& observer_;
  Meter meter_;
  SimulatedCloud cloud_;
  SimulatedScheduler scheduler_;
  Controller<Scaler, SimulatedCloud, SimulatedScheduler> controller_;
  std::size_t next_job_ = 0;
  Time last_happening_{};
  Time last_progress_{};
  Duration unreachable_{};
};

}  // namespace detail

/// Runs every job of `workload` under a real `Controller`. `scaler` must be made from
/// `scenario.autoscaler_config()`. Throws what `require_valid` does.
template <Plans Scaler>
[[nodiscard]] Results replay(const Workload& workload, const Scenario& scenario, Scaler& scaler,
                             const Observer& observer = {}) {
  require_valid(validate(scenario, workload));
  return detail::Replay<Scaler>{workload, scenario, scaler, observer}.run();
}

}  // namespace ebb::sim
