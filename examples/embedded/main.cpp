// A scheduler that has its own loop, ids, structs and logger, and replaces one of ebb's policies.
// It uses no Controller, and is built without exceptions or RTTI.
#include <algorithm>
#include <chrono>
#include <ebb/ebb.hpp>
#include <string_view>
#include <tuple>

#include "build_farm.hpp"

namespace {

using namespace std::chrono_literals;

/// Our workers' disks fill up, so the one that has run most tasks goes first, once it is empty.
struct MostWornFirst {
  static ebb::Ranking rank(std::span<const ebb::Host* const> hosts, const ebb::PoolView&) {
    ebb::Ranking ranking;
    for (const ebb::Host* host : hosts) {
      if (host->jobs.empty()) ranking.push_back({host, {ebb::Why::policy, 1.0 * host->builds}});
    }
    std::ranges::sort(ranking, {}, [](const ebb::RankedHost& ranked) {
      return std::tuple{-ranked.host->builds, ranked.host->id};
    });
    return ranking;
  }
};

auto make_autoscaler() {
  const ebb::Config config{
      .owner = "build-farm",
      .pools = {{.host_types = {{.name = "worker", .capacity = {.cpu = ebb::cpus(16)}}},
                 .max_hosts = 10,
                 .boot_time = 1min}}};
  const auto policies = ebb::DefaultPolicies{}.with_drainer(MostWornFirst{});
  return ebb::BasicAutoscaler{config, policies};
}

ebb::Time as_time(std::int64_t unix_seconds) { return ebb::Time{unix_seconds * 1s}; }

ebb::Job as_job(const farm::Task& task) {
  const ebb::Cpu cpu = ebb::cpus(task.cores);
  return {.id = task.number,
          .needs = {.cpu = cpu},
          .keys = ebb::job_keys({.repository = "monorepo", .name = task.target, .cpu = cpu})};
}

class Scheduler {
 public:
  void submit(std::string target, int cores, std::int64_t takes) {
    const farm::Task task{++farm_.tasks_submitted, std::move(target), cores, takes};
    farm_.backlog.push_back(task);
    scaler_.observe(ebb::JobQueued{as_job(task), now()});
  }

  void run_for(std::chrono::seconds duration) {
    for (const ebb::Time end = now() + duration; now() < end; farm_.now += 10) {
      poll_workers();
      dispatch();
      scale();
    }
  }

  [[nodiscard]] bool report() const {
    log(fmt::format("{} of {} tasks finished, on {} workers", farm_.tasks_finished,
                    farm_.tasks_submitted, farm_.workers_made));
    for (const auto& [id, worker] : farm_.workers) {
      log(fmt::format("worker {} stays: {}", id, scaler_.why_kept(id)));
    }
    const bool shrank = std::ssize(farm_.workers) < farm_.workers_made;
    return farm_.tasks_finished == farm_.tasks_submitted && shrank;
  }

 private:
  [[nodiscard]] ebb::Time now() const { return as_time(farm_.now); }
  void log(std::string_view line) const { fmt::print("[{}] {}\n", farm_.now, line); }

  void poll_workers() {
    for (auto& [id, worker] : farm_.workers) {
      if (!worker.registered && farm_.now >= worker.ready_at) {
        worker.registered = true;
        scaler_.observe(ebb::HostReady{id, now()});
      }
      std::erase_if(worker.tasks, [this](const farm::Task& task) {
        if (farm_.now < task.started + task.takes) return false;
        ++farm_.tasks_finished;
        scaler_.observe(ebb::JobFinished{task.number, now()});
        return true;
      });
    }
  }

  void dispatch() {
    std::erase_if(farm_.backlog, [this](farm::Task task) {
      const std::optional<ebb::HostId> host = scaler_.place(as_job(task), now());
      if (!host) return false;
      task.started = farm_.now;
      farm_.workers.at(host->number()).tasks.push_back(task);
      scaler_.observe(ebb::JobStarted{task.number, *host, now()});
      return true;
    });
  }

  void scale() {
    if (wants_listing_ || now() >= last_listed_ + 1min) list();
    const ebb::Plan plan = scaler_.plan(now());
    for (const ebb::Action& action : plan.actions) {
      log(ebb::describe(action));
      scaler_.record(action, carry_out(action), now());
    }
    for (const ebb::Notice& notice : plan.notices) log(ebb::describe(notice));
    wants_listing_ = plan.wants_listing;
  }

  void list() {
    last_listed_ = now();
    const ebb::ListingTicket ticket = scaler_.begin_listing(now());
    scaler_.sync(ticket, machines());
    scaler_.sync(ticket, workers_and_tasks());
  }

  [[nodiscard]] ebb::CloudListing machines() const {
    ebb::CloudListing listing{ebb::Coverage::complete};
    for (const auto& [id, worker] : farm_.workers) {
      listing.hosts.push_back({.id = id, .owner = scaler_.owner(), .token = worker.launch_token});
    }
    return listing;
  }

  [[nodiscard]] ebb::SchedulerListing workers_and_tasks() const {
    ebb::SchedulerListing listing{ebb::Coverage::complete};
    for (const farm::Task& task : farm_.backlog) listing.jobs.push_back({as_job(task)});
    for (const auto& [id, worker] : farm_.workers) {
      if (worker.registered) listing.hosts.push_back({.id = id, .cordoned = !worker.accepting});
      for (const farm::Task& task : worker.tasks) {
        listing.jobs.push_back({as_job(task), id, as_time(task.started)});
      }
    }
    return listing;
  }

  ebb::Outcome carry_out(const ebb::Action& action) {
    switch (action.verb) {
      case ebb::Verb::launch:
        return launch(action.launch);
      case ebb::Verb::cordon:
      case ebb::Verb::uncordon:
        farm_.workers.at(action.host.number()).accepting = action.verb == ebb::Verb::uncordon;
        return ebb::Outcome::done();
      case ebb::Verb::terminate:
        farm_.workers.erase(action.host.number());
        return ebb::Outcome::done();
      case ebb::Verb::stop:
      case ebb::Verb::resume:
        break;
    }
    return ebb::Outcome::refused(ebb::Scope::everything, "workers cannot be stopped");
  }

  ebb::Outcome launch(const ebb::Launch& request) {
    std::vector<ebb::HostId> ids;
    for (int i = 0; i < request.count; ++i) {
      ids.emplace_back(++farm_.workers_made);
      farm_.workers[farm_.workers_made] = {request.token, farm_.now + 60};
    }
    return ebb::Outcome::done(ids);
  }

  farm::State farm_;
  decltype(make_autoscaler()) scaler_ = make_autoscaler();
  ebb::Time last_listed_ = ebb::long_ago;
  bool wants_listing_ = false;
};

}  // namespace

int main() {
  Scheduler scheduler;
  for (int push = 0; push < 6; ++push) {
    scheduler.submit("lint", 2, 60);
    scheduler.submit("release", 8, 1500);
    for (int shard = 1; shard <= 6; ++shard)
      scheduler.submit(fmt::format("test {}", shard), 4, 420);
    scheduler.run_for(10min);
  }
  scheduler.run_for(2h);
  return scheduler.report() ? 0 : 1;
}
