#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "ebb/control/test_kit/examiner.hpp"

namespace ebb::test_kit {

/// What only the caller can do to a scheduler.
struct SchedulerRig {
  /// Registered, open and idle.
  HostId host{};
  /// Queues a job that no other host can take, and that runs until it is finished.
  std::function<JobId()> submit{};
  /// Ends a job, whether or not it has started.
  std::function<void(const JobId&)> finish{};
};

namespace detail {

template <Scheduler S>
class SchedulerCheck {
 public:
  SchedulerCheck(S& scheduler, const SchedulerRig& rig, const Options& options)
      : scheduler_{scheduler},
        rig_{rig},
        exam_{[this] { return SchedulerListing{scheduler_.list()}; }, options} {}

  [[nodiscard]] Findings run() && {
    if (exam_.soon([](const SchedulerListing&) { return true; }, Clause::lists_completely,
                   "no listing was complete") &&
        exam_.soon([this](const auto& now) { return is_open(now) && !has_work(now); },
                   Clause::lists_its_hosts, "the host is not listed as open and idle")) {
      exam_.try_an_outage([this] { return scheduler_.cordon(rig_.host); });
      check_busy_host();
      check_cordoned_host();
    }
    return std::move(exam_).findings();
  }

 private:
  void check_busy_host() {
    const JobId job = rig_.submit();
    const auto works = [this](const SchedulerListing& now) { return has_work(now); };
    const auto idles = [this](const SchedulerListing& now) { return !has_work(now); };
    if (exam_.soon(works, Clause::lists_its_jobs, "a host with a job is listed as idle")) {
      cordon();  // It may be refused.
      exam_.never(idles, Clause::cordon_spares_running_jobs,
                  "a running job left the listing when its host was cordoned");
    }
    rig_.finish(job);
    exam_.soon(idles, Clause::lists_its_jobs, "a job that has finished is still listed");
  }

  void check_cordoned_host() {
    const Clause clause = Clause::cordon_keeps_jobs_out;
    exam_.expect(is_done(cordon()) && is_done(cordon()), clause,
                 "cordoning an idle host, and then again, must be done");
    // A scheduler may cordon a host by forgetting it.
    exam_.soon([this](const SchedulerListing& now) { return !is_open(now); }, clause,
               "a cordoned host is listed as open");
    const JobId job = rig_.submit();
    const auto works = [this](const SchedulerListing& now) { return has_work(now); };
    const auto waits = [&job](const SchedulerListing& now) {
      return std::ranges::any_of(now.jobs, [&job](const SchedulerJob& listed) {
        return listed.job.id == job && !listed.host && !listed.held;
      });
    };
    if (exam_.never(works, clause, "a job was given to a cordoned host")) {
      exam_.soon(waits, Clause::lists_its_jobs, "a job that waits for room is not listed so");
    }
    const Outcome reopening = outcome_of([this] { return scheduler_.uncordon(rig_.host); });
    if (!is_unsupported(reopening) &&
        exam_.expect(is_done(reopening), Clause::uncordon_lets_jobs_in,
                     "an uncordon must be done, or refused with Scope::everything")) {
      exam_.soon([&](const SchedulerListing& now) { return is_open(now) && works(now); },
                 Clause::uncordon_lets_jobs_in, "a reopened host did not take the waiting job");
    }
    rig_.finish(job);
  }

  Outcome cordon() {
    return outcome_of([this] { return scheduler_.cordon(rig_.host); });
  }

  [[nodiscard]] bool is_open(const SchedulerListing& listing) const {
    return std::ranges::any_of(listing.hosts, [this](const SchedulerHost& host) {
      return host.id == rig_.host && !host.cordoned;
    });
  }
  [[nodiscard]] bool has_work(const SchedulerListing& listing) const {
    const auto is_busy = [this](const SchedulerHost& host) {
      return host.id == rig_.host && host.busy;
    };
    const auto is_there = [this](const SchedulerJob& job) { return job.host == rig_.host; };
    return std::ranges::any_of(listing.hosts, is_busy) ||
           std::ranges::any_of(listing.jobs, is_there);
  }

  S& scheduler_;
  const SchedulerRig& rig_;
  Examiner<SchedulerListing> exam_;
};

}  // namespace detail

/// Runs two jobs on the rig's host, which is left open if the scheduler can undo a cordon.
template <Scheduler S>
[[nodiscard]] Findings check_scheduler(S& scheduler, const SchedulerRig& rig,
                                       const Options& options = {}) {
  return detail::SchedulerCheck<S>{scheduler, rig, options}.run();
}

}  // namespace ebb::test_kit
