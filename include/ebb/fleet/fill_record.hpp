#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <utility>

#include "ebb/fleet/host.hpp"

namespace ebb {

/// How well a pool's hosts have filled and how long they have lived, over about a week.
class FillRecord {
 public:
  /// Takes `hosts` to have been as they are since the last call.
  void add(std::span<const Host* const> hosts, Time now) {
    const double span = to_seconds(now - std::min(std::exchange(last_, now), now));
    const double kept = 1 / (1 + span / to_seconds(std::chrono::weeks{1}));
    for (double* sum : {&used_, &used_by_root_, &stranded_, &empty_, &busy_, &ages_}) *sum *= kept;
    for (const Host* host : hosts) {
      if (!host->jobs.empty()) {
        add_busy(*host, span, span);
        busy_ += span;
        ages_ += span * to_seconds(now - host->launched_at);
      } else if (host->phase <= Phase::draining) {
        empty_ += span * to_cpus(host->capacity.cpu);
      }
    }
  }

  /// The record once `hosts` have run out. Most room is stranded late in a host's life, so without
  /// this a growing pool would seem to fill better than it does.
  [[nodiscard]] FillRecord after_draining(std::span<const Host* const> hosts, Time now) const {
    FillRecord record = *this;
    for (const Host* host : hosts) {
      if (host->jobs.empty()) continue;
      double job_seconds = 0;
      for (const RunningJob& job : host->jobs)
        job_seconds += Outlook::dot(Outlook::spans, Outlook::running(job, now));
      record.add_busy(*host, to_seconds(host->outlook(now).drain_time()),
                      job_seconds / static_cast<double>(host->jobs.size()));
    }
    return record;
  }

  /// The idle room to expect with hosts of this size, as a share of the room in use. What is
  /// stranded beside jobs is taken to grow as the square root of the size, so one size speaks for
  /// all.
  [[nodiscard]] double slack(Cpu size) const {
    if (used_ <= 0) return 0;
    return empty_ / used_ + stranded_ / used_by_root_ * std::sqrt(to_cpus(size));
  }

  /// The mean age of a busy host.
  [[nodiscard]] Duration life() const { return from_seconds(busy_ > 0 ? ages_ / busy_ : 0); }

 private:
  void add_busy(const Host& host, double seconds, double seconds_a_job) {
    const double size = to_cpus(host.capacity.cpu);
    const double used = utilisation(host.used, host.capacity) * size * seconds_a_job;
    used_ += used;
    used_by_root_ += used * std::sqrt(size);
    stranded_ += std::max(size * seconds - used, 0.0);
  }

  Time last_ = never;
  /// In CPU-seconds.
  double used_ = 0;
  double used_by_root_ = 0;
  double stranded_ = 0;
  double empty_ = 0;
  /// In host-seconds.
  double busy_ = 0;
  double ages_ = 0;
};

}  // namespace ebb
