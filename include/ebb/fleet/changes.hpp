#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "ebb/fleet/fleet.hpp"

/// The changes that events and listings both lead to.
namespace ebb::detail {

/// Routes a job that is new to us. It is in no queue yet.
inline ManagedJob& admit(Fleet& fleet, const Job& job, Time queued_at) {
  const auto [pool, needs] = fleet.route(job);
  ManagedJob& added = fleet.jobs.add(job, pool, needs, queued_at);
  added.news = fleet.next_sequence();
  return added;
}

inline ManagedJob& admit_by_id(Fleet& fleet, const JobId& id, Time at) {
  ManagedJob& added = admit(fleet, {.id = id}, at);
  added.described = false;
  return added;
}

/// Makes a job demand, or reports that nothing can hold it.
inline ManagedJob& admit_queued(Fleet& fleet, const Job& job, Time queued_at) {
  ManagedJob& added = admit(fleet, job, queued_at);
  fleet.jobs.set_state(added, JobState::queued, queued_at);
  if (added.pool) {
    std::vector<Arrival>& arrivals = added.pool->arrivals;
    if (arrivals.size() < most_arrivals) arrivals.push_back({queued_at, added.keys, added.needs});
  } else {
    fleet.report({.kind = Notice::Kind::job_fits_no_pool, .job = job.id});
  }
  return added;
}

/// The wait of a job that was held begins when it is released.
inline void requeue(Fleet& fleet, ManagedJob& job, Time at) {
  job.queued_at = at;
  job.started_at.reset();
  fleet.jobs.set_state(job, JobState::queued, at);
}

/// How many more jobs the limits let the pool run.
[[nodiscard]] inline int job_allowance(const Fleet& fleet, const Pool& pool) {
  return std::max(
      0, std::min(pool.config.max_jobs - pool.jobs, fleet.config.max_jobs - fleet.jobs.placed()));
}

/// The job's record if it may be given room now. Any room that it was given before is let go.
[[nodiscard]] inline ManagedJob* job_to_place(Fleet& fleet, const Job& job) {
  ManagedJob* known = fleet.jobs.find(job.id);
  if (!known || known->state == JobState::ended) known = &admit_queued(fleet, job, fleet.now());
  if (!known->pool || known->state == JobState::running) return nullptr;
  known->news = fleet.next_sequence();
  if (known->state == JobState::held) requeue(fleet, *known, fleet.now());
  if (known->state == JobState::reserved)
    fleet.jobs.set_state(*known, JobState::queued, fleet.now());
  return job_allowance(fleet, *known->pool) > 0 ? known : nullptr;
}

inline void count_start(const ManagedJob& job, const ManagedHost& host, Time at) {
  Pool& pool = *host.pool;
  const Duration wait = std::max(at - job.queued_at, Duration{});
  ++pool.tally.starts;
  pool.tally.waited += wait;
  pool.tally.late_starts += wait > pool.config.target_wait.wait ? 1 : 0;
  const bool steered = pool.packs && job.host == &host;
  pool.steered_share += ((steered ? 1.0 : 0.0) - pool.steered_share) / 32;
  pool.last_start = at;
  pool.unused.clear();
}

/// `host` is null for one that is not ours, and `started_at` is empty if it is not known.
inline void start(Fleet& fleet, ManagedJob& job, ManagedHost* host,
                  std::optional<Time> started_at) {
  const Time at = started_at.value_or(fleet.now());
  const bool was_waiting = job.state == JobState::queued || job.state == JobState::reserved ||
                           job.state == JobState::stuck;
  if (host && was_waiting) count_start(job, *host, at);
  // A job that had ended has been learned from, or will be when its end is reported.
  if (job.state != JobState::ended) job.started_at = started_at;
  if (host && job.host == host && host->jobs[Jobs::position_of(job)].prediction.estimate) {
    ++fleet.counters.jobs_estimated;
  }
  fleet.jobs.start(job, host, at);
  if (!host) return;
  ++fleet.counters.jobs_started;
  OfferHealth& health = host->pool->health[host->offer];
  if (host->launched_at > health.last_good_launch && host->recent_failures == 0) {
    health.last_good_launch = host->launched_at;
    if (host->launched_at >= health.broken.failed_at()) health.broken.clear();
  }
  if (host->builds_left == 0) {
    const auto builds = static_cast<double>(host->builds);
    retire(*host, {Why::worn_out, builds, static_cast<double>(host->pool->config.max_builds)}, at);
  }
}

/// Pauses launches of the offer that a useless host came from.
inline void blame_offer(const Fleet& fleet, const ManagedHost& host) {
  using namespace std::chrono_literals;
  host.pool->health[host.offer].broken.fail(fleet.now(), 2min, 30min);
}

/// One dud among hosts that boot well says nothing of the offer.
inline void note_failed_boot(const Fleet& fleet, const ManagedHost& host) {
  if (host.pool->health[host.offer].last_good_launch < host.launched_at) blame_offer(fleet, host);
}

/// Forgets a host along with its jobs. The hosts attached to it cannot work without it.
inline void remove_host(Fleet& fleet, ManagedHost& host, bool certainly_dead) {
  if (host.phase == Phase::booting && host.booting_since) note_failed_boot(fleet, host);
  while (!host.job_records.empty()) {
    ManagedJob& job = *host.job_records.back();
    if (job.state == JobState::reserved) {
      fleet.jobs.set_state(job, JobState::queued, fleet.now());
    } else {
      job.started_at.reset();
      fleet.jobs.end(job, fleet.now(), fleet.now());
    }
  }
  for (ManagedHost* orphan : host.attached) retire(*orphan, {Why::storage_lost}, fleet.now());
  fleet.hosts.remove(host, certainly_dead, fleet.now());
}

}  // namespace ebb::detail
