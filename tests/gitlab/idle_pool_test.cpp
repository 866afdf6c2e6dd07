// The preset, from a config.toml through the real controller and the simulator.

#include <map>

#include "ebb/drain/drain_ranker.hpp"
#include "ebb/format.hpp"
#include "ebb/io/gitlab/savings.hpp"
#include "ebb/sim/synthetic.hpp"
#include "gitlab/reference_runner.hpp"
#include "gitlab/support.hpp"

namespace ebb::gitlab_test::idle_pool {

using Kind = sim::Happening::Kind;

constexpr Time monday{std::chrono::sys_days{std::chrono::January / 5 / 2026}};

struct Burst {
  Duration at{};
  int jobs = 1;
  Duration takes = 10min;
  std::string label{};
};

Trace trace_of(const std::vector<Burst>& bursts) {
  Trace trace;
  for (const Burst& burst : bursts) {
    const TraceJob job{monday + burst.at, monday + burst.at, monday + burst.at + burst.takes,
                       static_cast<std::uint32_t>(trace.kinds.size())};
    trace.kinds.push_back({.labels = {burst.label}});
    trace.jobs.insert(trace.jobs.end(), static_cast<std::size_t>(burst.jobs), job);
  }
  return trace;
}

/// A replay with a boot of three minutes, and what it looked like after each tick.
struct Story {
  struct Moment {
    int hosts = 0;
    int booting = 0;
    int jobs = 0;
  };

  Story(const std::string& toml, const std::vector<Burst>& bursts)
      : Story{read(toml), trace_of(bursts), to_contender(read(toml))} {}

  Story(const ConfigFile& file, const Trace& history, const sim::Contender& contender) {
    const sim::Scenario scenario{replay_config(file, cpus(1))};
    const Trace trace = assign_to_runners(history, file, cpus(1));
    Moment now;
    const auto on_event = [&](const sim::Happening& happening) {
      const auto is = [&happening](Kind kind) { return happening.kind == kind ? 1 : 0; };
      now.hosts += is(Kind::launch) - is(Kind::terminate);
      now.booting += is(Kind::launch) - is(Kind::ready);
      now.jobs += is(Kind::start) - is(Kind::finish);
      peak = {std::max(peak.hosts, now.hosts), std::max(peak.booting, now.booting),
              std::max(peak.jobs, now.jobs)};
      if (happening.kind == Kind::start) ++starts_on[happening.host->id];
      if (happening.kind == Kind::start) ++starts_in[happening.host->launch.pool];
      if (happening.kind == Kind::launch) launches.push_back(happening.host->launch);
      if (happening.kind == Kind::terminate) removed.push_back(happening.host->id);
    };
    const auto on_tick = [&](Time time, const TickReport& report, const sim::Usage&) {
      moments[time - monday] = now;
      for (const auto& step : report.steps) log += describe(step.action) + "\n";
    };
    results = sim::replay({trace, scenario}, scenario, contender, {on_event, on_tick});
    CHECK(results.jobs == std::ssize(trace.jobs));
    CHECK(results.jobs_killed == 0);
  }

  [[nodiscard]] const Moment& at(Duration time) const { return moments.at(time); }

  sim::Results results{};
  Moment peak{};
  std::map<Duration, Moment> moments{};
  std::map<std::int64_t, int> starts_on{};
  std::map<std::string, int> starts_in{};
  std::vector<Launch> launches{};
  std::vector<std::int64_t> removed{};
  std::string log{};
};

/// A replay lasts from its first job to its last, so these mark its ends.
constexpr Duration instant = 1s;

std::string runner(const std::string& name, int limit, const std::string& settings) {
  return fmt::format(
      "[[runners]]\nname = '{}'\nexecutor = 'docker+machine'\nlimit = {}\n[runners.machine]\n{}\n",
      name, limit, settings);
}

TEST_CASE("in the simulator, five jobs take a pool of two to seven machines, and back") {
  const Story story{
      "concurrent = 50\n" + runner("r", 10, "MaxGrowthRate = 1\nIdleCount = 2\nIdleTime = 1800"),
      {{0s, 1, instant}, {1h, 5, 20min}, {3h, 1, instant}}};
  CHECK(story.at(59min).hosts == 2);
  CHECK(story.at(1h).jobs == 2);
  CHECK(story.peak.booting == 1);
  CHECK(story.at(1h + 19min).jobs == 5);
  CHECK(story.at(1h + 19min).hosts == 7);
  CHECK(story.at(1h + 40min).hosts == 7);
  CHECK(story.at(2h + 10min).hosts == 2);
  CHECK(std::ranges::min(story.removed) > 2);
}

TEST_CASE("a pool does not see the queue, and grows only by refilling") {
  const Story story{machine_file("IdleCount = 2\nIdleTime = 600"), {{0s, 20, 2h}}};
  CHECK(story.peak.booting == 2);
  CHECK(story.at(15min).jobs == 10);
}

TEST_CASE("concurrent caps jobs, and limit caps machines") {
  const auto [limit, machines] = GENERATE(table<int, int>({{40, 30}, {25, 25}, {0, 30}}));
  const Story story{"concurrent = 20\n" + runner("r", limit, "IdleCount = 10\nIdleTime = 3600"),
                    {{0s, 50, 30min}}};
  CHECK(story.peak.jobs == 20);
  CHECK(story.peak.hosts == machines);
}

TEST_CASE("runners share concurrent, and keep their own limits") {
  const std::string toml = "concurrent = 10\n" + runner("a", 8, "IdleTime = 600") +
                           runner("storage", 5, "IdleTime = 600");
  const Story shared{toml, {{0s, 26}}};
  CHECK(shared.peak.jobs == 10);
  CHECK(shared.starts_in == std::map<std::string, int>{{"a", 16}, {"storage (runner)", 10}});

  const Story named{toml, {{0s, 26, 10min, "storage"}}};
  CHECK(named.peak.jobs == 5);
  CHECK(named.peak.hosts == 5);
}

TEST_CASE("on demand, each job that finds no machine has one created") {
  // The second job takes the first one's machine, while its own is still on the way.
  const Story story{machine_file("IdleTime = 600"),
                    {{0s, 1, 2min}, {4min, 1, 5min}, {5min + 30s}, {1h, 1, instant}}};
  CHECK(story.at(5min + 30s).booting == 2);
  CHECK(story.at(59min).hosts == 0);
}

TEST_CASE("a machine goes once it has run MaxBuilds jobs") {
  const int most = GENERATE(1, 3);
  const Story story{
      machine_file(fmt::format("IdleCount = 1\nIdleTime = 600\nMaxBuilds = {}", most)),
      {{0s, 12, 1min}}};
  CHECK(std::ranges::max(std::views::values(story.starts_on)) == most);
}

TEST_CASE("the pool follows its sections through the day") {
  const Story story{machine_file(R"(IdleCount = 1
    [[runners.machine.autoscaling]]
    Periods = ["* * 2 * * mon-fri *"]
    Timezone = "Europe/Berlin"
    IdleCount = 6)"),
                    {{0s, 1, instant}, {3h, 1, instant}}};
  CHECK(story.at(1h - 10s).hosts == 1);
  CHECK(story.at(1h).hosts == 6);
  CHECK(story.at(2h - 10s).hosts == 6);
  CHECK(story.at(2h).hosts == 1);
}

TEST_CASE("a scale factor sizes the pool by the machines in use") {
  const Story story{
      machine_file("IdleCount = 8\nIdleCountMin = 3\nIdleScaleFactor = 0.5\nIdleTime = 3600"),
      {{0s, 10, 3h}, {1h, 20, 1h}}};
  CHECK(story.at(0s).hosts == 3);
  CHECK(story.at(59min).hosts == 10 + 5);
  CHECK(story.at(1h + 30min).hosts == 30 + 8);
}

TEST_CASE("the newer autoscaler counts job slots") {
  const auto file = [](const char* more) {
    return autoscaler_file(
        fmt::format("capacity_per_instance = 4\nmax_instances = 5\n"
                    "policy = [{{idle_count = 5, idle_time = '20m'{}}}]",
                    more));
  };
  const std::vector<Burst> jobs{{0s, 1, instant}, {10min, 9, 30min}, {2h, 40}};
  const Story story{file(""), jobs};
  CHECK(story.at(9min).hosts == 2);
  CHECK(story.at(30min).hosts == 4);
  CHECK(story.at(50min).hosts >= 3);
  CHECK(story.at(1h + 10min).hosts == 2);
  CHECK(story.peak.hosts == 5);
  CHECK(story.peak.jobs == 20);
  CHECK(story.at(2h).hosts == 4);
  CHECK(Story{file(", preemptive_mode = false"), jobs}.at(2h).hosts == 5);
}

TEST_CASE("machine options reach the launch, and no log") {
  const Story story{machine_file("MachineDriver = 'google'\nMachineOptions = ['google-key=hush']"),
                    {{}}};
  CHECK(story.launches.at(0).options == LaunchOptions{{"MachineDriver", "google"},
                                                      {"MachineName", "ci-%s"},
                                                      {"google-key", "hush"}});
  CHECK(has(story.log, "launch"));
  CHECK_FALSE(has(story.log, "hush"));
}

TEST_CASE("a live pool with no limit still has a bound") {
  CHECK(to_config(read(machine_file("IdleCount = 10")), "ci").pools.at(0).max_hosts == 220);
  CHECK_THROWS_WITH(to_config(read("concurrent = 1"), "ci"), Catch::Contains("no runner"));
  CHECK_THROWS_WITH(replay_config(read(machine_file("IdleCount = 5000000")), cpus(1)),
                    Catch::Contains("too many to replay"));
}

TEST_CASE("the sizer and the drainer each work beside other parts") {
  const ConfigFile file = read(machine_file("IdleCount = 2\nIdleTime = 1800"));
  const Trace trace = trace_of({{0s, 6}, {2h, 1, instant}});
  sim::Contender mixed = to_contender(file);
  mixed.policies.at(0).drain_rules = {};
  if (GENERATE(true, false)) {
    mixed.policies.at(0).drainer = ByUtilisation{};
  } else {
    mixed.policies.at(0).sizer = SpareRoomSizer{};
  }
  const Story story{file, trace, mixed};
  CHECK(story.at(30min).hosts >= 6);
  CHECK(story.at(1h + 30min).hosts == 2);
  CHECK(story.launches.size() <= 9);
}

Trace working_day() {
  Trace trace = sim::synthetic_trace({.repositories = 6, .span = 12h});
  std::erase_if(trace.jobs, [first = trace.jobs.front().queued_at](const TraceJob& job) {
    return job.queued_at < first + 8h;
  });
  return trace;
}

TEST_CASE("waste and waits match those of Runner's loop run by itself") {
  const auto settings = GENERATE(as<std::string>{}, "IdleTime = 600", "MaxBuilds = 1",
                                 "IdleCount = 6\nIdleTime = 600", "IdleCount = 6\nMaxBuilds = 2",
                                 "IdleCount = 20\nIdleCountMin = 3\nIdleScaleFactor = 0.5");
  CAPTURE(settings);
  const ConfigFile file = read(machine_file(settings));
  const Trace trace = working_day();
  const sim::Results ours = Story{file, trace, to_contender(file)}.results;
  const MachineRules rules{.idle = file.runners[0].idle, .max_builds = file.runners[0].max_builds};
  const auto theirs = ReferenceRunner{rules, 3min, 10s}.run(trace.jobs);
  CHECK(ours.waste().value_or(0) == Approx(theirs.waste).epsilon(0.03));
  CHECK(ours.waits.mean_seconds() == Approx(theirs.mean_wait).epsilon(0.05));
}

TEST_CASE("fixed settings are shared among runners, in each one's own keys") {
  const ConfigFile file = read("concurrent = 100\n" + runner("a", 30, "") +
                               "[[runners]]\nname = 'b'\nexecutor = 'instance'\nlimit = 10");
  const ConfigFile fixed = FixedSettings{8, 40, 0.5, 5min}.applied_to(file);
  CHECK(fixed.runners.at(0).idle ==
        IdleSettings{.count = 30, .time = 5min, .scale_factor = 0.5, .count_min = 6});
  CHECK(fixed.runners.at(1).idle == IdleSettings{IdleRule::slots, 2, 5min, 0.5, 0, 10, false});
  CHECK(has(to_toml(fixed), "# b\n[[runners.autoscaler.policy]]"));
}

}  // namespace ebb::gitlab_test::idle_pool
