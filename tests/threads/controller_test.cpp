#include "ebb/control/controller.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <latch>
#include <string>
#include <thread>

#include "ebb/autoscaler.hpp"
#include "support/catch.hpp"

namespace ebb::test::threads {

using namespace std::chrono_literals;

constexpr int host_count = 4;
constexpr int thread_count = 4;
constexpr std::int64_t jobs_per_thread = 200;
constexpr Time start{std::chrono::sys_days{std::chrono::year{2027} / 1 / 4}};

/// It has four hosts, and is sold out of more.
struct SlowCloud {
  std::function<void()> during_a_call = [] {};

  [[nodiscard]] Outcome launch(const Launch&) const {
    during_a_call();
    return Outcome::refused(Scope::offering);
  }
  [[nodiscard]] static Outcome terminate(const HostId&) { return Outcome::refused(); }
  [[nodiscard]] CloudListing list(const std::string& owner) const {
    during_a_call();
    CloudListing listing{Coverage::complete};
    for (int id = 1; id <= host_count; ++id) listing.hosts.push_back({id, owner});
    return listing;
  }
};

/// Its jobs are known from events alone.
struct HostsOnly {
  [[nodiscard]] static Outcome cordon(const HostId&) { return Outcome::refused(); }
  [[nodiscard]] static Outcome uncordon(const HostId&) { return Outcome::refused(); }
  [[nodiscard]] static SchedulerListing list() {
    SchedulerListing listing{Coverage::partial};
    for (int id = 1; id <= host_count; ++id) listing.hosts.push_back({id});
    return listing;
  }
};

struct Rig {
  Autoscaler scaler{Config{
      .owner = "us",
      .pools = {{.host_types = {{.capacity = {cpus(8)}}}, .max_hosts = 20, .min_hosts = 5}}}};
  SlowCloud cloud;
  HostsOnly scheduler;
  Controller<Autoscaler, SlowCloud, HostsOnly> controller{scaler, cloud, scheduler};
  std::atomic<int> next_job = 1;

  /// What a scheduler thread does.
  void run_jobs() {
    for (int i = 0; i < jobs_per_thread; ++i) {
      const Job job{.id = next_job++, .needs = {cpus(2)}};
      controller.observe(JobQueued{job, start});
      if (const auto host = controller.place(job, start)) {
        controller.observe(JobStarted{job.id, *host, start});
      }
      controller.observe(JobFinished{job.id, start + 1s});
    }
  }

  [[nodiscard]] std::int64_t jobs_started() {
    return controller.with_autoscaler(
        [](const Autoscaler& it) { return it.counters().jobs_started; });
  }
};

TEST_CASE("scheduler threads place jobs while a tick waits on the cloud") {
  Rig rig;
  rig.controller.tick(start);
  // Each call returns only once every thread has finished, which a held lock would never allow.
  int calls = 0;
  rig.cloud.during_a_call = [&] {
    ++calls;
    std::array<std::jthread, thread_count> threads;
    for (std::jthread& thread : threads) thread = std::jthread{&Rig::run_jobs, &rig};
  };
  const TickReport report = rig.controller.tick(start + 10min);
  REQUIRE(report.steps.size() == 1);
  CHECK(calls >= 2);
  CHECK(rig.jobs_started() == jobs_per_thread * thread_count * calls);
}

TEST_CASE("scheduler threads race with ticks, and no job is lost or left behind") {
  Rig rig;
  rig.controller.tick(start);
  std::latch finished{thread_count};
  std::array<std::jthread, thread_count> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      rig.run_jobs();
      finished.count_down();
    }};
  }
  while (!finished.try_wait()) rig.controller.tick(start);
  CHECK(rig.jobs_started() == thread_count * jobs_per_thread);
  for (int id = 1; id <= host_count; ++id) CHECK(rig.scaler.host(id)->jobs.empty());
}

}  // namespace ebb::test::threads
