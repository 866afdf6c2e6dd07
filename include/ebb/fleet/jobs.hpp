#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "ebb/fleet/by_id.hpp"
#include "ebb/fleet/hosts.hpp"

namespace ebb::detail {

/// Every job that we know of. All changes of state pass through here, which keeps the pools'
/// queues and the hosts' room in step with them.
class Jobs {
 public:
  [[nodiscard]] ManagedJob* find(const JobId& id) { return jobs_.find(id); }
  /// Running or reserved on our hosts.
  [[nodiscard]] int placed() const { return placed_; }

  /// A fresh record in no queue, in place of any ended job with the same id.
  ManagedJob& add(const Job& job, Pool* pool, const Resources& needs, Time queued_at) {
    ManagedJob& added = jobs_.touch(job.id);
    set_live(added, false);
    added = {.id = job.id,
             .earlier_run_news = added.news,
             .needs = needs,
             .keys = job.keys,
             .estimate = job.estimate,
             .open_ended = job.open_ended,
             .pool = pool,
             .queued_at = queued_at};
    set_live(added, true);
    return added;
  }

  /// Moves a job to any state that holds no room on a host.
  void set_state(ManagedJob& job, JobState state, Time at) {
    leave(job, at);
    job.state = job.pool || state == JobState::ended ? state : JobState::unroutable;
    job.since = at;
    set_live(job, state != JobState::ended);
    if (job.state == JobState::queued) ++job.pool->queue[job.needs].count;
  }

  void reserve(ManagedJob& job, ManagedHost& host, const RunningJob& running) {
    leave(job, running.started_at);
    occupy(job, host, running);
    job.state = JobState::reserved;
    job.since = running.started_at;
    reservations_.emplace_back(job.since, job.id);
  }

  /// `host` is null for one that is not ours.
  void start(ManagedJob& job, ManagedHost* host, Time at) {
    if (host && job.host == host) {
      host->jobs[position_of(job)].started_at = at;
    } else {
      leave(job, at);
      if (host) {
        occupy(job, *host, {.needs = job.needs, .started_at = at});
        unpredicted_.push_back(&job);
      }
    }
    job.state = JobState::running;
    set_live(job, true);
    job.since = at;
  }

  void end(ManagedJob& job, Time at, Time now) {
    if (job.state == JobState::ended) return;
    set_state(job, JobState::ended, at);
    endings_.emplace_back(std::max(at, now), job.id);
  }

  /// Learns from a run at most once, however often its end is reported.
  void learn(ManagedJob& job, Time finished_at, Conclusion conclusion) {
    if (job.started_at && !job.open_ended && finished_at > *job.started_at) {
      unlearned_.push_back({job.keys, finished_at - *job.started_at, finished_at, conclusion});
    }
    job.started_at.reset();
  }

  void expire(Time now, const Timeouts& timeouts) {
    const Duration reservation = timeouts.reservation;
    const Duration remembrance = timeouts.scheduler_lag + timeouts.listing_expiry * 2;
    pop_before(reservations_, now - reservation, [&](ManagedJob& job) {
      if (job.state == JobState::reserved && job.since < now - reservation) {
        set_state(job, JobState::queued, now);
      }
    });
    pop_before(endings_, now - remembrance, [&](ManagedJob& job) {
      if (job.state != JobState::ended) return;
      // No event has reported its end, so the listings on either side of that must date it.
      if (job.since - job.listed_at <= timeouts.listing_expiry)
        learn(job, job.since, Conclusion::success);
      jobs_.erase(job);
    });
  }

  /// The jobs that have not ended and meet `test`, by id.
  template <class Test>
  [[nodiscard]] std::vector<ManagedJob*> where(Test test) {
    std::vector<ManagedJob*> found;
    for (ManagedJob* job : live_) {
      if (test(std::as_const(*job))) found.push_back(job);
    }
    std::ranges::sort(found, {}, &ManagedJob::id);
    return found;
  }

  template <Estimator E>
  [[nodiscard]] static Prediction predict(const ManagedJob& job, E& estimator, Time now) {
    if (job.open_ended) return {};
    return job.estimate ? Prediction::from(job.estimate) : estimator.predict(job.keys, now);
  }

  /// Hands over the runs that have finished, and attaches predictions to those that have started.
  template <Estimator E>
  void consult(E& estimator, std::int64_t& estimated) {
    for (const Run& run : unlearned_) estimator.record(run);
    unlearned_.clear();
    for (const ManagedJob* job : unpredicted_) {
      if (!job->host) continue;
      Prediction& prediction = job->host->jobs[position_of(*job)].prediction;
      prediction = predict(*job, estimator, job->since);
      job->host->cached.expires = long_ago;
      estimated += prediction.estimate ? 1 : 0;
    }
    unpredicted_.clear();
  }

  [[nodiscard]] static std::size_t position_of(const ManagedJob& job) {
    const auto& records = job.host->job_records;
    return static_cast<std::size_t>(std::ranges::find(records, &job) - records.begin());
  }

 private:
  using Timeline = std::deque<std::pair<Time, JobId>>;

  template <class Visit>
  void pop_before(Timeline& timeline, Time limit, Visit visit) {
    for (; !timeline.empty() && timeline.front().first < limit; timeline.pop_front()) {
      if (ManagedJob* job = find(timeline.front().second)) visit(*job);
    }
  }

  void set_live(ManagedJob& job, bool live) {
    if (live == job.among_live.has_value()) return;
    if (live) {
      job.among_live = live_.size();
      live_.push_back(&job);
      return;
    }
    live_.back()->among_live = job.among_live;
    live_[*job.among_live] = live_.back();
    live_.pop_back();
    job.among_live.reset();
  }

  void occupy(ManagedJob& job, ManagedHost& host, const RunningJob& running) {
    job.host = &host;
    host.add(running);
    host.job_records.push_back(&job);
    host.proven_idle = false;
    ++host.builds;
    ++host.pool->jobs;
    ++placed_;
    refresh(host);
  }

  void leave(ManagedJob& job, Time at) {
    if (job.state == JobState::queued) {
      const auto waiting = job.pool->queue.find(job.needs);
      if (--waiting->second.count == 0) job.pool->queue.erase(waiting);
    }
    if (!job.host) return;
    ManagedHost& host = *job.host;
    const std::size_t position = position_of(job);
    host.jobs[position] = host.jobs.back();
    host.jobs.pop_back();
    host.job_records[position] = host.job_records.back();
    host.job_records.pop_back();
    host.used -= job.needs;
    host.cached.expires = long_ago;
    if (job.state == JobState::reserved) {
      --host.builds;
    } else {
      host.idle_since = at;
    }
    --host.pool->jobs;
    --placed_;
    job.host = nullptr;
    refresh(host);
  }

  ById<ManagedJob> jobs_;
  /// Those that have not ended.
  std::vector<ManagedJob*> live_;
  int placed_ = 0;
  Timeline reservations_;
  Timeline endings_;
  std::vector<Run> unlearned_;
  std::vector<const ManagedJob*> unpredicted_;
};

}  // namespace ebb::detail
