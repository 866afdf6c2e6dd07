#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "ebb/fleet/cloud_sync.hpp"

/// Brings the fleet into line with what the scheduler really has.
namespace ebb::detail {

/// A scheduler may remember the cordon of a host that we stopped and have since resumed.
[[nodiscard]] inline bool is_waking(const ManagedHost& host) {
  return host.phase == Phase::booting && host.order.verb == Verb::resume;
}

inline void take_host(Fleet& fleet, ManagedHost& host, const SchedulerHost& listed,
                      const ListingTicket& ticket) {
  host.scheduler_listed_in = ticket.sequence;
  const bool overtaken = host.scheduler_news > ticket.sequence;
  if (host.busy != listed.busy && (listed.busy || !overtaken)) {
    host.busy = listed.busy;
    host.idle_since = fleet.now();
    refresh(host);
  }
  if (overtaken) return;
  if (host.intent == Intent::stop) {
    if (!listed.cordoned) void_evidence(host);
    return;
  }
  if (!listed.cordoned) {
    if (host.order.is(Verb::uncordon, Outcome::Status::unknown)) {
      host.order.status = Outcome::Status::done;
    }
    if (host.phase != Phase::open) mark_registered(host, SchedulerState::open, fleet.now());
    return;
  }
  const bool may_trail =
      host.order.verb == Verb::uncordon && ticket.requested_at < host.scheduler_settles_at;
  if (host.intent == Intent::serve && may_trail) return;
  const bool is_ours_to_undo = is_waking(host) && host.pool->can_reopen;
  if (host.scheduler != SchedulerState::cordoned) {
    mark_registered(host, SchedulerState::cordoned, fleet.now());
  }
  // An earlier life may have sent it a terminate, so it is never reopened.
  if (host.intent == Intent::serve && !is_ours_to_undo) {
    retire(host, {Why::found_cordoned}, fleet.now());
  }
}

/// The `known` record of a listed job, or a fresh one if that has only an id or is an earlier
/// run's.
inline ManagedJob& record_of(Fleet& fleet, const SchedulerJob& listed, ManagedJob* known,
                             Time since) {
  if (known && !known->described) {
    if (known->host) --known->host->builds;
    fleet.jobs.set_state(*known, JobState::ended, fleet.now());
  } else if (known && (known->state != JobState::ended || listed.host)) {
    return *known;
  }
  return (listed.host || listed.held ? admit : admit_queued)(fleet, listed.job, since);
}

/// Whether we have heard more since the listing was requested. Word that a job is waiting does not
/// outweigh a sighting on a host, since it may have started before the listing was made.
[[nodiscard]] inline bool is_overtaken(const SchedulerJob& listed, const ManagedJob& job,
                                       const ListingTicket& ticket) {
  const bool is_waiting = job.state != JobState::running && job.state != JobState::ended;
  return (listed.host && is_waiting ? job.earlier_run_news : job.news) > ticket.sequence;
}

/// `job` and `host` are what the listed ids lead to, if anything.
inline void take_job(Fleet& fleet, const SchedulerJob& listed, ManagedJob* job, ManagedHost* host,
                     const ListingTicket& ticket) {
  std::optional<Time> since;
  if (listed.since) since = std::min(fleet.clock.steady(*listed.since), fleet.now());
  // Whatever we have heard since, this listing does not show the host empty.
  if (host) host->proven_idle = false;

  // A job that is listed twice was not known before the first time.
  if (!job) job = fleet.jobs.find(listed.job.id);
  if (job && is_overtaken(listed, *job, ticket)) return;
  if (job && !job->described && !since) since = job->started_at;
  job = &record_of(fleet, listed, job, since.value_or(fleet.now()));
  // It was waiting a moment ago, which dates its start well enough.
  const bool just_listed = fleet.now() - job->listed_at <= fleet.config.timeouts.listing_expiry;
  if (!since && just_listed && job->state != JobState::running) since = fleet.now();
  // What a listing says is as old as its request, however late it arrives.
  job->news = job->listed_in = ticket.sequence;
  job->listed_at = ticket.requested_at;
  if (listed.host) {
    if (job->state != JobState::running || job->host != host) start(fleet, *job, host, since);
  } else if (listed.held) {
    fleet.jobs.set_state(*job, JobState::held, fleet.now());
  } else if (job->state == JobState::held || job->state == JobState::running) {
    requeue(fleet, *job, fleet.now());
  }
}

/// Looks ids up a batch at a time, so that their cache misses overlap.
inline void take_jobs(Fleet& fleet, std::span<const SchedulerJob> listed,
                      const ListingTicket& ticket) {
  constexpr std::size_t batch = 128;
  std::array<ManagedJob*, batch> jobs{};
  std::array<ManagedHost*, batch> hosts{};
  while (!listed.empty()) {
    const std::size_t count = std::min(batch, listed.size());
    for (std::size_t i = 0; i < count; ++i) jobs[i] = fleet.jobs.find(listed[i].job.id);
    for (std::size_t i = 0; i < count; ++i)
      hosts[i] = listed[i].host ? fleet.hosts.find(*listed[i].host) : nullptr;
    for (std::size_t i = 0; i < count; ++i) take_job(fleet, listed[i], jobs[i], hosts[i], ticket);
    listed = listed.subspan(count);
  }
}

/// Jobs on a host that the listing omits stay, since that proves nothing about them.
[[nodiscard]] inline bool has_ended(const Fleet& fleet, const ManagedJob& job,
                                    const ListingTicket& ticket) {
  if (job.listed_in == ticket.sequence || job.news > ticket.sequence) return false;
  if (job.state == JobState::running && job.host) {
    // Until the cloud's listings settle, they may not show that an earlier life resumed it.
    const bool has_stopped = job.host->cloud == CloudState::stopped &&
                             fleet.cloud_view.last_complete >= job.host->cloud_settles_at;
    return job.host->scheduler_listed_in == ticket.sequence || has_stopped;
  }
  return job.state != JobState::ended;
}

inline void end_unlisted_jobs(Fleet& fleet, const ListingTicket& ticket) {
  const auto is_over = [&](const ManagedJob& job) { return has_ended(fleet, job, ticket); };
  for (ManagedJob* job : fleet.jobs.where(is_over)) fleet.jobs.end(*job, fleet.now(), fleet.now());
}

/// Takes no longer for a long queue.
inline void end_unlisted_jobs_on_hosts(Fleet& fleet, const ListingTicket& ticket) {
  for (Pool& pool : fleet.pools) {
    for (ManagedHost* host : pool.hosts) {
      for (std::size_t i = host->job_records.size(); i-- > 0;) {
        ManagedJob& job = *host->job_records[i];
        if (job.state == JobState::running && has_ended(fleet, job, ticket))
          fleet.jobs.end(job, fleet.now(), fleet.now());
      }
    }
  }
}

inline void mark_unregistered(Fleet& fleet, ManagedHost& host, const ListingTicket& ticket) {
  if (host.scheduler == SchedulerState::unregistered) return;
  host.scheduler = SchedulerState::unregistered;
  host.unregistered_since = std::max(ticket.requested_at, fleet.now());
  refresh(host);
}

/// When a host that stays unregistered is given up on.
[[nodiscard]] inline Time registration_deadline(const ManagedHost& host, const Timeouts& timeouts) {
  return std::max(host.booting_since.value_or(long_ago) + timeouts.boot,
                  host.unregistered_since + timeouts.unregistered);
}

/// Whether a complete listing, once it has been taken in, would prove the host idle if it shows
/// no job there.
[[nodiscard]] inline bool could_prove_idle(const ManagedHost& host, const ListingTicket& ticket,
                                           const Timeouts& timeouts) {
  if (host.intent == Intent::serve || ticket.requested_at < host.scheduler_settles_at) return false;
  if (host.scheduler != SchedulerState::unregistered) {
    return host.cordon_confirmed && *host.cordon_confirmed < ticket.sequence;
  }
  return host.cordon_answered && *host.cordon_answered < ticket.sequence &&
         ticket.requested_at >= registration_deadline(host, timeouts);
}

inline void reconcile(Fleet& fleet, const ListingTicket& ticket, const SchedulerListing& listing) {
  if (!accept(fleet.scheduler_view, ticket, listing.coverage)) return;
  if (listing.coverage == Coverage::stale) return;
  fleet.scheduler_view.first_usable =
      std::min(fleet.scheduler_view.first_usable, ticket.requested_at);
  const bool complete = listing.coverage == Coverage::complete;

  for (const SchedulerHost& listed : listing.hosts) {
    if (ManagedHost* host = fleet.hosts.find(listed.id)) take_host(fleet, *host, listed, ticket);
  }
  for (Pool& pool : fleet.pools) {
    if (pool.role == Role::storage) continue;
    for (ManagedHost* host : pool.hosts) {
      const bool current = complete && host->scheduler_news < ticket.sequence;
      if (current && host->scheduler_listed_in != ticket.sequence)
        mark_unregistered(fleet, *host, ticket);
      // Each job that the listing shows on the host takes this back.
      host->proven_idle =
          current && !host->busy && could_prove_idle(*host, ticket, fleet.config.timeouts);
    }
  }
  take_jobs(fleet, listing.jobs, ticket);
  if (complete)
    (listing.omits_queue ? end_unlisted_jobs_on_hosts : end_unlisted_jobs)(fleet, ticket);
}

}  // namespace ebb::detail
