#include <benchmark/benchmark.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iterator>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include "busy_fleet.hpp"

/// The argument is the number of hosts.
namespace ebb::fleet_bench {

using namespace std::chrono_literals;
using bench::busy_fleet;
using bench::BusyFleet;

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// Includes queueing the job, predicting its runtime and holding its room.
void place_by_lifetime(benchmark::State& state) {
  BusyFleet& fleet = busy_fleet(state.range());
  for ([[maybe_unused]] auto _ : state) {
    fleet.finish_one();
    const Job job = fleet.next_job();
    std::optional<HostId> host;
    state.SetIterationTime(seconds_of([&] { host = fleet.scaler.place(job, fleet.now); }));
    fleet.start(job, host);
  }
}

/// Over nothing but an array of free room.
void place_by_best_fit_scan(benchmark::State& state) {
  BusyFleet& fleet = busy_fleet(state.range());
  std::vector<Resources> rooms;
  std::ranges::transform(fleet.hosts(), std::back_inserter(rooms), &Host::free);
  for ([[maybe_unused]] auto _ : state) {
    const Resources needs = fleet.next_job().needs;
    const Resources* best = nullptr;
    state.SetIterationTime(seconds_of([&] {
      for (const Resources& room : rooms) {
        if (fits(needs, room) && (!best || room.cpu < best->cpu)) best = &room;
      }
      benchmark::DoNotOptimize(best);
    }));
  }
}

/// A job's end, and another's placement and start.
void observe_and_place(benchmark::State& state) {
  BusyFleet& fleet = busy_fleet(state.range());
  for ([[maybe_unused]] auto _ : state) {
    fleet.finish_one();
    fleet.place_and_start(fleet.next_job());
  }
}

/// Two threads each place 2,000 jobs a second, and a third plans ten times a second, under one
/// lock as in `Controller`. The times include waiting for it.
void place_beside_plans(benchmark::State& state) {
  BusyFleet& fleet = busy_fleet(state.range());
  std::mutex mutex;
  std::vector<double> times;
  const auto place_jobs = [&] {
    for (int i = 0; i < 5000; ++i) {
      std::this_thread::sleep_for(500us);
      std::unique_lock lock{mutex, std::defer_lock};
      const double waited = seconds_of([&] { lock.lock(); });
      fleet.finish_one();
      const Job job = fleet.next_job();
      std::optional<HostId> host;
      times.push_back(waited + seconds_of([&] { host = fleet.scaler.place(job, fleet.now); }));
      fleet.start(job, host);
    }
  };
  benchmark::DoNotOptimize(fleet.scaler.plan(fleet.now));
  for ([[maybe_unused]] auto _ : state) {
    const std::jthread planner{[&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(100ms)) {
        const std::scoped_lock lock{mutex};
        benchmark::DoNotOptimize(fleet.scaler.plan(fleet.now));
      }
    }};
    const std::jthread first{place_jobs};
    const std::jthread second{place_jobs};
  }
  std::ranges::sort(times);
  state.counters["p50_us"] = times[times.size() / 2] * 1e6;
  state.counters["p99_us"] = times[times.size() * 99 / 100] * 1e6;
  state.counters["max_us"] = times.back() * 1e6;
}

/// Each comes after ten seconds of jobs ending and starting, so caches are as a real one finds
/// them.
template <class Work>
void time_each_tick(benchmark::State& state, Work work) {
  BusyFleet& fleet = busy_fleet(state.range());
  benchmark::DoNotOptimize(fleet.scaler.plan(fleet.now));
  for ([[maybe_unused]] auto _ : state) {
    fleet.run_for(10s);
    state.SetIterationTime(seconds_of([&] { work(fleet); }));
  }
}

void plan_steady(benchmark::State& state) {
  time_each_tick(state,
                 [](BusyFleet& fleet) { benchmark::DoNotOptimize(fleet.scaler.plan(fleet.now)); });
}

void plan_plain_read(benchmark::State& state) {
  const std::vector<const Host*> hosts = busy_fleet(state.range()).hosts();
  time_each_tick(state, [&hosts](const BusyFleet&) {
    Resources free;
    for (const Host* host : hosts) {
      free += host->capacity;
      for (const RunningJob& job : host->jobs) free -= job.needs;
    }
    benchmark::DoNotOptimize(free);
  });
}

void sync_full_listing(benchmark::State& state) {
  BusyFleet& fleet = busy_fleet(state.range());
  const SchedulerListing listing = fleet.listing();
  for ([[maybe_unused]] auto _ : state) {
    const ListingTicket ticket = fleet.scaler.begin_listing(fleet.now);
    fleet.scaler.sync(ticket, fleet.cloud);
    fleet.scaler.sync(ticket, listing);
  }
}

void sync_unordered_map_lookups(benchmark::State& state) {
  const BusyFleet& fleet = busy_fleet(state.range());
  const SchedulerListing listing = fleet.listing();
  // They were inserted as they arrived, which is not the order of the listing.
  std::vector<JobId> arrivals;
  arrivals.reserve(listing.jobs.size());
  for (const SchedulerJob& job : listing.jobs) arrivals.push_back(job.job.id);
  std::ranges::sort(arrivals);
  std::unordered_map<JobId, int> jobs;
  std::unordered_map<HostId, int> hosts;
  for (const JobId& id : arrivals) jobs[id] = 1;
  for (const CloudHost& host : fleet.cloud.hosts) hosts[host.id] = 1;
  for ([[maybe_unused]] auto _ : state) {
    int found = 0;
    for (const CloudHost& host : fleet.cloud.hosts) found += hosts.at(host.id);
    for (const SchedulerHost& host : listing.hosts) found += hosts.at(host.id);
    for (const SchedulerJob& job : listing.jobs) found += jobs.at(job.job.id) + hosts.at(*job.host);
    benchmark::DoNotOptimize(found);
  }
}

void by_hosts(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(10)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMicrosecond);
}
BENCHMARK(place_by_lifetime)->Apply(by_hosts)->UseManualTime()->Iterations(50'000);
BENCHMARK(place_by_best_fit_scan)->Apply(by_hosts)->UseManualTime()->Iterations(50'000);
BENCHMARK(observe_and_place)->Apply(by_hosts)->Iterations(50'000);
BENCHMARK(place_beside_plans)->Arg(10'000)->Unit(benchmark::kSecond)->Iterations(1);
BENCHMARK(plan_steady)->Apply(by_hosts)->UseManualTime()->Iterations(60);
BENCHMARK(plan_plain_read)->Apply(by_hosts)->UseManualTime()->Iterations(60);
BENCHMARK(sync_full_listing)->Apply(by_hosts);
BENCHMARK(sync_unordered_map_lookups)->Apply(by_hosts);

}  // namespace ebb::fleet_bench
