// Shows what a config.toml does about five jobs, with the simulator's cloud in place of a real one.
#include <cstddef>
#include <cstdio>
#include <ebb/examples/gitlab_pool.hpp>
#include <ebb/format.hpp>
#include <ebb/io/gitlab/explain.hpp>
#include <ebb/sim/scheduler.hpp>
#include <exception>
#include <vector>

using namespace std::chrono_literals;
namespace gitlab = ebb::io::gitlab;

namespace {

constexpr ebb::Time monday{std::chrono::sys_days{std::chrono::January / 5 / 2026}};

ebb::Trace five_jobs(const gitlab::Runner& runner) {
  const ebb::Time queued_at = monday + 10min;
  return {{{.labels = ebb::examples::gitlab_job(0, runner).labels}},
          std::vector<ebb::TraceJob>(5, {queued_at, queued_at, queued_at + 20min})};
}

void run(const gitlab::ConfigFile& file) {
  const ebb::sim::Scenario world{gitlab::to_config(file, "example"), ebb::cpus(1)};
  const ebb::Trace trace = five_jobs(file.runners.front());
  const ebb::sim::Workload workload{trace, world};
  int launched = 0;
  int finished = 0;
  const auto count = [&](const ebb::sim::Happening& happening) {
    launched += happening.kind == ebb::sim::Happening::Kind::launch ? 1 : 0;
    finished += happening.kind == ebb::sim::Happening::Kind::finish ? 1 : 0;
  };
  ebb::sim::SimulatedCloud cloud{world, monday, count};
  ebb::sim::SimulatedScheduler scheduler{workload, cloud, count};

  ebb::examples::GitLabPool pool{file, "example", cloud, scheduler};
  auto& controller = pool.controller();
  std::size_t next_job = 0;
  for (ebb::Time now = monday; now < monday + 2h; now += 10s) {
    cloud.advance(now);
    while (scheduler.next_finish() <= now) controller.observe(scheduler.finish_job());
    while (cloud.next_ready() <= now) controller.observe(ebb::HostReady{cloud.finish_boot(), now});
    while (next_job < trace.jobs.size() && trace.jobs[next_job].queued_at <= now)
      controller.observe(scheduler.enqueue(next_job++));
    scheduler.dispatch(controller);
    for (const auto& step : pool.tick(now).steps)
      fmt::print("{} {}\n", ebb::io::format_time(now), step.action);
  }
  fmt::print("{} jobs ran on {} machines, of which {} are left\n", finished, launched,
             cloud.machines().size());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw ebb::io::InputError{"usage: gitlab_pool CONFIG.toml"};
  const gitlab::ConfigFile file = gitlab::read_config(argv[1]);
  for (const gitlab::Warning& warning : file.warnings)
    fmt::print(stderr, "{}\n", format_warning(file, warning));
  run(file);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
