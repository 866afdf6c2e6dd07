#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ebb/sim/happening.hpp"
#include "ebb/sim/results.hpp"
#include "ebb/sim/workload.hpp"

namespace ebb::sim {

/// What one machine adds to the bill just now.
[[nodiscard]] inline Usage usage_of(const Machine& host) {
  using State = Machine::State;
  if (host.state == State::terminated) return {};
  const double size = to_cpus(host.launch.capacity.cpu);
  Usage usage{.unused_slots = static_cast<double>(host.slots - (host.launch.parent ? 1 : 0)),
              .cost = to_amount(host.launch.hourly_price)};
  if (host.launch.role == Role::storage) return usage;
  if (host.state == State::stopped) {
    usage.standby = size * host.standby_cost;
    usage.cost *= host.standby_cost;
    return usage;
  }
  usage.hosts = 1;
  usage.used = to_cpus(host.used.cpu);
  if (host.state == State::booting) {
    usage.booting = size;
  } else if (host.cordoned_at) {
    usage.draining = size - usage.used;
  } else {
    (host.jobs == 0 ? usage.empty : usage.part_used) = size - usage.used;
  }
  return usage;
}

/// Works a replay's figures out from what happens in it, and from nothing that a policy says.
class Meter {
 public:
  Meter(const Workload& workload, const Scenario& scenario)
      : workload_{&workload},
        billing_{scenario.config.billing},
        results_{.from = workload.first_arrival() + scenario.warmup,
                 .until = workload.last_arrival(),
                 .unplaceable = workload.unplaceable()},
        metered_until_{results_.from} {}

  /// What is being paid for just now.
  [[nodiscard]] const Usage& usage() const { return usage_; }

  void note(const Happening& happening) {
    run_until(happening.time);
    if (!happening.host) return;
    const Machine& host = *happening.host;
    Usage& its_usage = hosts_[host.id];
    usage_.add(its_usage, -1);
    its_usage = usage_of(host);
    usage_.add(its_usage, 1);
    count(happening);
    if (host.state == Machine::State::terminated) hosts_.erase(host.id);
  }

  [[nodiscard]] Results finish() && {
    run_until(results_.until);
    results_.waits = Durations{std::move(waits_)};
    results_.drains = Durations{std::move(drains_)};
    return std::move(results_);
  }

 private:
  using Hours = std::chrono::duration<double, std::ratio<3600>>;

  [[nodiscard]] bool covers(Time time) const {
    return time >= results_.from && time <= results_.until;
  }

  void run_until(Time time) {
    time = std::min(time, results_.until);
    if (time <= metered_until_) return;
    results_.hours.add(usage_, Hours{time - metered_until_}.count());
    results_.peak_hosts =
        std::max(results_.peak_hosts, static_cast<int>(std::lround(usage_.hosts)));
    metered_until_ = time;
  }

  void count(const Happening& happening) {
    using Kind = Happening::Kind;
    const Time now = happening.time;
    const bool in_time = now <= results_.until;
    switch (happening.kind) {
      case Kind::launch:
        results_.launches += covers(now) ? 1 : 0;
        break;
      case Kind::cordon:
        results_.drains_open += in_time ? 1 : 0;
        break;
      case Kind::uncordon:
        results_.drains_open -= in_time && happening.host->state == Machine::State::ready ? 1 : 0;
        break;
      case Kind::stop:
      case Kind::terminate:
        count_shutdown(*happening.host, now);
        break;
      case Kind::start:
        count_wait(workload_->jobs()[*happening.job].queued_at, now);
        break;
      case Kind::finish:
        ++results_.jobs;
        break;
      default:
        break;
    }
  }

  void count_wait(Time arrival, Time start) {
    if (covers(arrival)) waits_.push_back(start - arrival);
  }

  void count_shutdown(const Machine& host, Time now) {
    results_.jobs_killed += host.jobs;
    if (host.state == Machine::State::terminated && covers(now)) {
      const Duration life = now - host.launched_at;
      results_.hours.cost +=
          Hours{billing_.billed(life) - life}.count() * to_amount(host.launch.hourly_price);
    }
    if (!host.cordoned_at) return;
    results_.drains_open -= now <= results_.until ? 1 : 0;
    if (covers(*host.cordoned_at)) drains_.push_back(now - *host.cordoned_at);
  }

  const Workload* workload_;
  Billing billing_;
  Results results_;
  Time metered_until_;
  Usage usage_{};
  std::unordered_map<std::int64_t, Usage> hosts_;
  std::vector<Duration> waits_;
  std::vector<Duration> drains_;
};

}  // namespace ebb::sim
