#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ebb/autoscaler.hpp"
#include "ebb/predict/fingerprint.hpp"
#include "ebb/sim/random.hpp"
#include "ebb/sim/scenario.hpp"

namespace ebb::bench {

/// The default autoscaler with twenty jobs to a host, which has room for about twenty-two. Each
/// job that ends is replaced by a new one, and runtimes have been learned.
class BusyFleet {
 public:
  static constexpr Resources host_size{cpus(96), gibibytes(384), gibibytes(2000)};

  explicit BusyFleet(std::int64_t hosts) : scaler{config()} {
    for (int kind = 0; kind < 2000; ++kind) add_kind(kind);
    for (std::int64_t host = 1; host <= hosts; ++host) {
      cloud.hosts.push_back({.id = host, .owner = scaler.owner(), .launched_at = now});
    }
    const ListingTicket ticket = scaler.begin_listing(now);
    scaler.sync(ticket, cloud);
    scaler.sync(ticket, listing());
    for (std::int64_t job = 0; job < hosts * 20; ++job) place_and_start(next_job());
    run_for(std::chrono::minutes{30});
  }

  [[nodiscard]] Job next_job() {
    Job job = kinds_[kind_ = random_.next() % kinds_.size()].job;
    job.id = ++last_id_;
    return job;
  }

  /// `job` is the last from `next_job`.
  void start(const Job& job, const std::optional<HostId>& host) {
    if (!host) {
      scaler.observe(JobFinished{job.id, now, Conclusion::cancelled});
      return;
    }
    scaler.observe(JobStarted{job.id, *host, now});
    running_.emplace(now + runtime_of(kind_), SchedulerJob{job, host, now});
  }
  void place_and_start(const Job& job) { start(job, scaler.place(job, now)); }

  /// Moves on to the next job's end.
  void finish_one() {
    const auto ended = running_.extract(running_.begin());
    now = std::max(now, ended.key());
    scaler.observe(JobFinished{ended.mapped().job.id, now});
  }

  void run_for(Duration span) {
    for (const Time end = now + span; now < end;) {
      finish_one();
      place_and_start(next_job());
    }
  }

  [[nodiscard]] std::vector<const Host*> hosts() const {
    std::vector<const Host*> all;
    all.reserve(cloud.hosts.size());
    for (const CloudHost& host : cloud.hosts) all.push_back(scaler.host(host.id));
    return all;
  }

  /// In no particular order of jobs.
  [[nodiscard]] SchedulerListing listing() const {
    SchedulerListing listing{Coverage::complete};
    for (const CloudHost& host : cloud.hosts) listing.hosts.push_back({host.id});
    for (const auto& [ends, job] : running_) listing.jobs.push_back(job);
    return listing;
  }

  Autoscaler scaler;
  Time now{std::chrono::days{20'000}};
  CloudListing cloud{Coverage::complete};

 private:
  struct Kind {
    Job job;
    double usual_seconds;
  };

  [[nodiscard]] static Config config() {
    Config config = sim::single_pool(host_size.cpu);
    config.pools[0].host_types[0].capacity = host_size;
    return config;
  }

  [[nodiscard]] Duration runtime_of(std::size_t kind) {
    return from_seconds(1 + kinds_[kind].usual_seconds * random_.jitter(0.2));
  }

  void add_kind(int number) {
    const std::string repository = "repo" + std::to_string(number / 20);
    const std::string name = "job " + std::to_string(number % 20);
    const int size = std::array{2, 4, 4, 4, 8}[random_.next() % 5];
    const Job job{.needs = {cpus(size), gibibytes(std::int64_t{3} * size), gibibytes(20)},
                  .keys = job_keys({.repository = repository, .workflow = "CI", .name = name})};
    kinds_.push_back({job, 400 * random_.jitter(0.5)});
    for (int run = 0; run < 20; ++run)
      scaler.estimator().record({job.keys, runtime_of(kinds_.size() - 1)});
  }

  sim::Random random_{1};
  std::vector<Kind> kinds_;
  std::size_t kind_ = 0;
  std::int64_t last_id_ = 0;
  std::multimap<Time, SchedulerJob> running_;
};

/// Made once for each size, since a large one takes seconds.
inline BusyFleet& busy_fleet(std::int64_t hosts) {
  static std::map<std::int64_t, BusyFleet> fleets;
  return fleets.try_emplace(hosts, hosts).first->second;
}

}  // namespace ebb::bench
