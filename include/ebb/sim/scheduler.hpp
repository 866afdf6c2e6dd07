#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include "ebb/model/event.hpp"
#include "ebb/sim/cloud.hpp"
#include "ebb/sim/roll.hpp"
#include "ebb/sim/workload.hpp"

namespace ebb::sim {

/// Starts jobs the moment that they fit, oldest first. One that fits may pass one that does not.
class SimulatedScheduler {
 public:
  SimulatedScheduler(const Workload& workload, SimulatedCloud& cloud, Listener listener)
      : workload_{&workload},
        cloud_{&cloud},
        listener_{std::move(listener)},
        queues_(workload.queues()) {}

  Outcome cordon(const HostId& id) { return set_cordon(id, cloud_->now()); }
  Outcome uncordon(const HostId& id) { return set_cordon(id, std::nullopt); }

  const SchedulerListing& list() {
    listing_.hosts.clear();
    for (const auto& [id, host] : cloud_->machines()) {
      if (host.state != Machine::State::ready || host.launch.role != Role::compute) continue;
      listing_.hosts.push_back({id, host.cordoned_at.has_value()});
    }
    return listing_;
  }

  [[nodiscard]] bool has_work() const { return !running_.empty() || !oldest_.empty(); }
  [[nodiscard]] Time next_finish() const {
    return running_.empty() ? never : running_.front().ends;
  }

  JobQueued enqueue(std::size_t job) {
    if (queue_of(job).empty()) oldest_.insert(job);
    queue_of(job).push_back(job);
    report(Happening::Kind::queue, nullptr, job);
    return {workload_->job(job), cloud_->now()};
  }

  /// Ends the job that `next_finish` is about.
  JobFinished finish_job() {
    std::ranges::pop_heap(running_, std::greater{});
    const auto [ends, job, host_id] = running_.back();
    running_.pop_back();
    listed_.remove(static_cast<std::int64_t>(job));
    if (Machine* host = cloud_->find(host_id)) {
      host->used -= kind_of(job).takes;
      --host->jobs;
      report(Happening::Kind::finish, host, job);
    }
    return {job, ends, workload_->jobs()[job].conclusion};
  }

  /// Starts every queued job that `scaler` finds a host for.
  template <class Scaler>
  void dispatch(Scaler& scaler) {
    for (auto next = oldest_.begin(); next != oldest_.end();) {
      const std::size_t job = *next;
      if (const std::optional<HostId> host = scaler.place(workload_->job(job), cloud_->now())) {
        start(job, *cloud_->find(*host));
        scaler.observe(JobStarted{job, *host, cloud_->now()});
        queue_of(job).pop_front();
        if (!queue_of(job).empty()) oldest_.insert(queue_of(job).front());
        next = oldest_.erase(next);
      } else {
        ++next;
      }
    }
  }

 private:
  struct Running {
    Time ends;
    std::size_t job;
    std::int64_t host;

    friend auto operator<=>(const Running&, const Running&) = default;
  };

  [[nodiscard]] const Workload::Kind& kind_of(std::size_t job) const {
    return workload_->kind_of(workload_->jobs()[job]);
  }
  [[nodiscard]] std::deque<std::size_t>& queue_of(std::size_t job) {
    return queues_[*kind_of(job).queue];
  }

  void report(Happening::Kind kind, const Machine* host, std::size_t job) const {
    listener_({cloud_->now(), kind, host, job, kind_of(job).takes.cpu});
  }

  Outcome set_cordon(const HostId& id, std::optional<Time> since) {
    Machine* host = cloud_->find(id);
    if (!host || host->state != Machine::State::ready) return Outcome::refused();
    if (host->cordoned_at.has_value() != since.has_value()) {
      host->cordoned_at = since;
      cloud_->report(since ? Happening::Kind::cordon : Happening::Kind::uncordon, *host);
    }
    return Outcome::done();
  }

  void start(std::size_t job, Machine& host) {
    host.used += kind_of(job).takes;
    ++host.jobs;
    if (host.state != Machine::State::ready || host.cordoned_at ||
        !fits(host.used, host.launch.capacity)) {
      throw std::logic_error{"a job was placed on a host that cannot take it"};
    }
    running_.push_back({cloud_->now() + workload_->jobs()[job].duration(), job, host.id});
    std::ranges::push_heap(running_, std::greater{});
    listed_.add(static_cast<std::int64_t>(job), {workload_->job(job), host.id, cloud_->now()});
    report(Happening::Kind::start, &host, job);
  }

  const Workload* workload_;
  SimulatedCloud* cloud_;
  Listener listener_;
  std::vector<std::deque<std::size_t>> queues_;
  /// The first job of each queue that has any.
  std::set<std::size_t> oldest_;
  /// A heap, with the next to end on top.
  std::vector<Running> running_;
  /// Listing a backlog before every termination would take time as its square.
  SchedulerListing listing_{.coverage = Coverage::complete, .omits_queue = true};
  detail::Roll<SchedulerJob> listed_{listing_.jobs};
};

}  // namespace ebb::sim
