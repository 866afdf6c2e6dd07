#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "ebb/fleet/scheduler_sync.hpp"

/// What changes with the mere passing of time.
namespace ebb::detail {

inline void expire(Fleet& fleet, ManagedHost& host) {
  const Time now = fleet.now();
  const Timeouts& timeouts = fleet.config.timeouts;
  // An event from a clock that runs ahead must not keep a host for ever.
  host.idle_since = std::min(host.idle_since, now);
  if (host.recent_failures > 0) {
    std::erase_if(host.failures, [&](Time at) { return now - at > timeouts.failure_window; });
    host.recent_failures = static_cast<int>(host.failures.size());
  }
  if (host.phase == Phase::booting && host.scheduler == SchedulerState::cordoned) {
    // An uncordon had no answer.
    if (!is_waking(host) && now - host.order.sent_at >= timeouts.retry)
      retire(host, host.cause, now);
  } else if (host.scheduler == SchedulerState::unregistered && !is_stopped(host.cloud)) {
    if (host.has_work() && host.phase != Phase::booting &&
        !std::exchange(host.reported_lost, true)) {
      fleet.report({Notice::Kind::host_lost, host.pool->config.name, host.id});
    }
    if (host.intent == Intent::serve && now >= registration_deadline(host, timeouts)) {
      if (host.booting_since) note_failed_boot(fleet, host);
      retire(host, {Why::unregistered, to_seconds(now - host.unregistered_since)}, now);
    }
  }
}

/// A stuck job counts again after a pause that doubles each time, in case the scheduler has mended.
[[nodiscard]] inline Time revival_of(const ManagedJob& job, const Timeouts& timeouts) {
  return job.since + timeouts.stuck_job * (1 << std::min(job.times_stuck, 4));
}

inline void revive_stuck_jobs(Fleet& fleet) {
  if (fleet.now() < fleet.next_revival) return;
  fleet.next_revival = never;
  const auto is_stuck = [](const ManagedJob& job) { return job.state == JobState::stuck; };
  for (ManagedJob* job : fleet.jobs.where(is_stuck)) {
    const Time due = revival_of(*job, fleet.config.timeouts);
    if (due <= fleet.now()) {
      fleet.jobs.set_state(*job, JobState::queued, fleet.now());
    } else {
      fleet.next_revival = std::min(fleet.next_revival, due);
    }
  }
}

inline void find_stuck_jobs(Fleet& fleet, Pool& pool) {
  using namespace std::chrono_literals;
  const Time now = fleet.now();
  const Timeouts& timeouts = fleet.config.timeouts;
  const Time limit = now - timeouts.stuck_job;
  bool any_overdue = false;
  for (auto& [needs, waiting] : pool.queue) {
    const bool has_room = job_allowance(fleet, pool) > 0 && pool.rooms.has_room_for(needs);
    waiting.room_since = has_room ? std::min(waiting.room_since, now) : never;
    any_overdue = any_overdue || waiting.room_since <= limit;
  }
  if (!any_overdue) return;
  const auto stuck = fleet.jobs.where([&](const ManagedJob& job) {
    return job.state == JobState::queued && job.pool == &pool && job.since <= limit &&
           pool.queue.find(job.needs)->second.room_since <= limit;
  });
  for (ManagedJob* job : stuck) {
    if (job->times_stuck++ == 0) {
      fleet.report({.kind = Notice::Kind::job_stuck, .pool = pool.config.name, .job = job->id});
    }
    fleet.jobs.set_state(*job, JobState::stuck, now);
    fleet.next_revival = std::min(fleet.next_revival, revival_of(*job, timeouts));
  }
  for (auto& [needs, waiting] : pool.queue) {
    if (waiting.room_since <= limit) waiting.room_since = now;
  }
  if (!stuck.empty() && pool.last_start < limit && pool.jobs == 0)
    pool.unused.fail(now, 2min, 30min);
}

inline void expire(Fleet& fleet) {
  using namespace std::chrono_literals;
  const Time now = fleet.now();
  const Timeouts& timeouts = fleet.config.timeouts;
  // EC2 lists a terminated host for about an hour.
  fleet.hosts.forget_the_dead(fleet.cloud_view.last_complete - 1h - timeouts.cloud_lag);
  fleet.jobs.expire(now, timeouts);
  revive_stuck_jobs(fleet);
  for (Pool& pool : fleet.pools) {
    for (ManagedHost* host : pool.hosts) expire(fleet, *host);
    find_stuck_jobs(fleet, pool);
    std::erase_if(pool.announced, [&](const Announced& work) {
      return work.shape.count == 0 || now > work.due + std::max<Duration>(pool.boot_time, 3min);
    });
  }
}

}  // namespace ebb::detail
