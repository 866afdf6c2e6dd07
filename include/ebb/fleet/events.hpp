#pragma once

#include <algorithm>
#include <vector>

#include "ebb/fleet/changes.hpp"
#include "ebb/model/event.hpp"

/// Events are hints. One that is lost, late or repeated does no harm that a listing cannot mend.
namespace ebb::detail {

/// The subject of an event. Only an event that is acted on may count as news of it, or a late one
/// would silence a listing and put nothing in its place.
inline ManagedJob* subject_of_event(Fleet& fleet, const JobId& id) {
  ManagedJob* job = fleet.jobs.find(id);
  fleet.counters.events_skipped += job ? 0 : 1;
  return job;
}

/// The subject of an event, marked as newer than any listing under way.
inline ManagedHost* host_in_the_news(Fleet& fleet, const HostId& id) {
  ManagedHost* host = fleet.hosts.find(id);
  if (host) host->scheduler_news = fleet.next_sequence();
  fleet.counters.events_skipped += host ? 0 : 1;
  return host;
}

inline void mark_ready(ManagedHost& host, Time at) {
  if (host.scheduler == SchedulerState::unregistered && host.intent != Intent::stop) {
    mark_registered(host, SchedulerState::open, at);
  }
}

/// Announced work that has arrived must not be counted twice.
inline void redeem_announcement(const ManagedJob& job) {
  for (Announced& work : job.pool->announced) {
    const bool is_due = job.queued_at >= work.due - job.pool->boot_time;
    if (is_due && work.shape.count > 0 && work.shape.needs == job.needs) {
      --work.shape.count;
      return;
    }
  }
}

inline void apply(Fleet& fleet, const JobQueued& event) {
  const Time at = fleet.clock.steady(event.at);
  ManagedJob* known = fleet.jobs.find(event.job.id);
  if (!known || (known->state == JobState::ended && at > known->since)) {
    const ManagedJob& job = admit_queued(fleet, event.job, at);
    if (job.pool) redeem_announcement(job);
  } else if (known->state == JobState::held && at >= known->since) {
    known->news = fleet.next_sequence();
    requeue(fleet, *known, at);
  }
}

inline void apply(Fleet& fleet, const JobHeld& event) {
  ManagedJob* job = subject_of_event(fleet, event.job);
  if (!job || job->state == JobState::running || job->state == JobState::ended) return;
  job->news = fleet.next_sequence();
  fleet.jobs.set_state(*job, JobState::held, fleet.clock.steady(event.at));
}

[[nodiscard]] inline bool is_a_new_start(const ManagedJob& job, const ManagedHost* host, Time at) {
  if (job.state == JobState::ended) return at > job.since;
  if (job.state != JobState::running) return true;
  // The job may be all that keeps a lost host alive, so only a listing can move it.
  if (job.host && job.host->phase == Phase::lost) return false;
  return job.host != host && at > job.since;
}

inline void apply(Fleet& fleet, const JobStarted& event) {
  const Time at = fleet.clock.steady(event.at);
  ManagedHost* host = host_in_the_news(fleet, event.host);
  ManagedJob* job = subject_of_event(fleet, event.job);
  if (job && !is_a_new_start(*job, host, at)) return;
  if (host) mark_ready(*host, at);
  // Even a job whose arrival we missed must keep its host alive.
  if (!job) job = &admit_by_id(fleet, event.job, at);
  job->news = fleet.next_sequence();
  start(fleet, *job, host, at);
}

inline void apply(Fleet& fleet, const JobFinished& event) {
  const Time at = fleet.clock.steady(event.at);
  ManagedJob* job = subject_of_event(fleet, event.job);
  // Remembering it keeps its other events, if they are only late, from making a ghost.
  if (!job) job = &admit_by_id(fleet, event.job, at);
  job->news = fleet.next_sequence();
  fleet.jobs.learn(*job, at, event.conclusion);
  fleet.jobs.end(*job, at, fleet.now());
}

inline void apply(Fleet& fleet, const HostReady& event) {
  if (ManagedHost* host = host_in_the_news(fleet, event.host)) {
    mark_ready(*host, fleet.clock.steady(event.at));
  }
}

inline void apply(Fleet& fleet, const HostFailed& event) {
  ManagedHost* host = host_in_the_news(fleet, event.host);
  const Time at = fleet.clock.steady(event.at);
  if (!host || host->recent_failures >= host->pool->config.max_failures) return;
  host->failures.push_back(at);
  host->recent_failures = static_cast<int>(host->failures.size());
  if (host->recent_failures < host->pool->config.max_failures) return;
  const auto failures = static_cast<double>(host->recent_failures);
  // One bad host among good ones is replaced at once. A host that never worked hints at the image.
  if (host->builds <= host->recent_failures) blame_offer(fleet, *host);
  retire(*host, {Why::failing, failures, failures}, at);
}

inline void apply(Fleet& fleet, const HostReclaimed& event) {
  using namespace std::chrono_literals;
  ManagedHost* host = host_in_the_news(fleet, event.host);
  if (!host) return;
  // The cloud wants this offering back, so the replacement should be another.
  if (host->pool->offers.size() > 1) {
    host->pool->health[host->offer].refused.fail(fleet.now(), 3min, 3min);
  }
  for (ManagedHost* attached : host->attached) retire(*attached, {Why::reclaimed}, fleet.now());
  if (host->phase == Phase::open) {
    // Its jobs will be lost and queued again.
    for (const RunningJob& job : host->jobs) {
      host->pool->announced.push_back({{job.needs, 1}, fleet.clock.steady(event.at)});
    }
  }
  retire(*host, {Why::reclaimed}, fleet.now());
}

inline void apply(Fleet& fleet, const HostGone& event) {
  if (ManagedHost* host = host_in_the_news(fleet, event.host)) remove_host(fleet, *host, true);
}

inline void apply(Fleet& fleet, const WorkAnnounced& event) {
  const auto [pool, needs] = fleet.route(event.job);
  if (pool && event.count > 0) {
    pool->announced.push_back({{needs, event.count}, fleet.clock.steady(event.due)});
  } else {
    ++fleet.counters.events_skipped;
  }
}

}  // namespace ebb::detail
