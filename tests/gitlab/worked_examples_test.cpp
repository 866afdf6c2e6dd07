// The figures of each worked example in GitLab's documentation of Runner's autoscaling.

#include "ebb/fleet/machine_rules.hpp"
#include "ebb/io/gitlab/cache.hpp"
#include "gitlab/support.hpp"

namespace ebb::gitlab_test::worked_examples {

using enum Machine::State;

/// Machines under Runner's rules, oldest first.
struct Pool {
  MachineRules rules;
  std::vector<Machine> machines{};

  void pass() {
    const auto [removals, create] = rules.pass(machines);
    std::vector<Machine> kept;
    for (std::size_t i = 0; i < machines.size(); ++i) {
      if (removals[i] == Removal::keep) kept.push_back(machines[i]);
    }
    machines = kept;
    machines.insert(machines.end(), static_cast<std::size_t>(create), {creating});
  }
  /// Moves up to `most` machines on, and says how many there were.
  int change(Machine::State from, Machine::State to, int most = 1000) {
    int changed = 0;
    for (Machine& machine : machines) {
      if (machine.state != from || changed == most) continue;
      machine = {to};
      ++changed;
    }
    return changed;
  }
  /// Runs until every job has a machine and the pool is full, or nothing more can be created.
  void serve(int jobs) {
    do {
      jobs -= change(idle, used, jobs);
      pass();
    } while (change(creating, idle) > 0);
  }
  void wait(Duration time) {
    for (Machine& machine : machines) machine.idle_for += time;
    pass();
  }
  [[nodiscard]] long count(Machine::State state) const {
    return std::ranges::count(machines, state, &Machine::state);
  }
};

std::string runner(const std::string& executor, int limit) {
  return fmt::format("[[runners]]\nname = 'r{1}'\nexecutor = '{0}'\nlimit = {1}\n", executor,
                     limit);
}

TEST_CASE("of four runners, only the docker+machine one has machines") {
  const ConfigFile file =
      read("concurrent = 100\n" + runner("shell", 40) + runner("docker+machine", 30) +
           runner("ssh", 10) + runner("virtualbox", 20));
  REQUIRE(file.runners.size() == 1);
  CHECK(file.most_jobs(file.runners[0]) == 30);
  CHECK(file.most_machines(file.runners[0]) == 30);
  CHECK(file.other_runners == std::vector<std::string>{"r40", "r10", "r20"});
}

TEST_CASE("two runners share concurrent, which does not limit their machines") {
  const ConfigFile file =
      read("concurrent = 100\n" + runner("docker+machine", 80) + runner("docker+machine", 50));
  CHECK(file.most_machines(file.runners.at(0)) == 80);
  CHECK(file.most_machines(file.runners.at(1)) == 50);
  CHECK(has(explain(file, {}, 0), "at most 100 jobs at once, and can reach 130 machines"));
}

TEST_CASE("20 jobs and 10 idle machines make 30, unless the limit is 25") {
  const auto [limit, machines] = GENERATE(table<int, int>({{40, 30}, {25, 25}}));
  const ConfigFile file = read("concurrent = 20\n" + runner("docker+machine", limit) +
                               "[runners.machine]\nIdleCount = 10");
  CHECK(file.most_machines(file.runners.at(0)) == machines);
  CHECK(status_at(file.runners[0], {}, 20).idle_kept == machines - 20);

  Pool pool{{.idle = {.count = 10, .time = 1h}, .limit = limit}};
  pool.serve(20);
  CHECK(pool.count(idle) == machines - 20);
}

TEST_CASE("five jobs take a pool of two to seven machines, one at a time, and back") {
  Pool pool{{.idle = {.count = 2, .time = 1800s}, .limit = 10, .max_growth_rate = 1}};
  pool.serve(0);
  CHECK(pool.count(idle) == 2);
  pool.change(idle, used);
  pool.pass();
  pool.pass();
  CHECK(pool.count(creating) == 1);
  pool.serve(3);
  CHECK(pool.count(used) == 5);
  CHECK(pool.count(idle) == 2);

  SECTION("the extra ones go after half an hour") {
    pool.change(used, idle);
    pool.wait(1800s);
    CHECK(pool.count(idle) == 7);
    pool.wait(1s);
    CHECK(pool.count(idle) == 2);
  }
  SECTION("growth stops at the limit") {
    pool.serve(20);
    CHECK(pool.machines.size() == 10);
    CHECK(pool.count(used) == 10);
  }
}

TEST_CASE("one job leaves three idle machines, and then two") {
  Pool pool{{.idle = {.count = 2, .time = 1800s}}};
  pool.serve(1);
  pool.change(used, idle);
  CHECK(pool.count(idle) == 3);
  pool.wait(1801s);
  CHECK(pool.count(idle) == 2);
}

TEST_CASE("with no idle count, machines are created on demand and all go") {
  Pool pool{{.idle = {.time = 600s}}, {{idle}}};
  CHECK(pool.rules.to_create({}) == 0);
  CHECK(pool.rules.can_create_on_demand({.used = 3}));
  pool.wait(601s);
  CHECK(pool.machines.empty());
}

TEST_CASE("the idle target follows the machines in use") {
  const MachineRules rules{.idle = {.count = 100, .time = 1h, .scale_factor = 1.1, .count_min = 10},
                           .limit = 200};
  CHECK(rules.to_create({.idle = 5, .used = 10}) == 6);
  CHECK(rules.to_create({.idle = 90, .used = 100}) == 10);
  CHECK(rules.idle.target(20) == 22);
  CHECK(IdleSettings{.count = 100, .scale_factor = 1.1}.target(0) == 1);

  Pool pool{rules, std::vector<Machine>(100, {idle})};
  pool.wait(2h);
  CHECK(pool.count(idle) == 10);
}

constexpr std::string_view weekly_sections = R"(
[[runners.machine.autoscaling]]
Periods = ["* * 9-17 * * mon-fri *"]
Timezone = "UTC"
IdleTime = 3600
IdleCount = 50
{}
[[runners.machine.autoscaling]]
Periods = ["* * * * * sat,sun *"]
Timezone = "UTC"
IdleTime = 60
IdleCount = 5
)";

TEST_CASE("working hours and weekends have their own settings") {
  const Runner runner =
      read(machine_file("IdleCount = 10\nIdleTime = 1800" + fmt::format(weekly_sections, "")))
          .runners.at(0);
  const auto at = [&runner](const char* time) { return runner.timetable().at(parse_time(time)); };
  CHECK(at("2026-01-05T09:00:00Z") == IdleSettings{.count = 50, .time = 1h});
  // The documentation has this period end at 16:59, but Runner includes hour 17.
  CHECK(at("2026-01-05T17:30:00Z") == IdleSettings{.count = 50, .time = 1h});
  CHECK(at("2026-01-05T18:00:00Z") == IdleSettings{.count = 10, .time = 30min});
  CHECK(at("2026-01-10T12:00:00Z") == IdleSettings{.count = 5, .time = 1min});
}

TEST_CASE("the complete example: a factor in working hours, under a limit of ten") {
  ConfigFile file = read("concurrent = 50\n" + runner("docker+machine", 10) +
                         "[runners.machine]\nIdleCount = 5\nIdleTime = 600\nMaxBuilds = 100" +
                         fmt::format(weekly_sections, "IdleCountMin = 5\nIdleScaleFactor = 1.5"));
  const Runner& runner = file.runners.at(0);
  const Time working = parse_time("2026-01-05T10:00:00Z");
  CHECK(status_at(runner, working, 0).idle_target == 5);
  CHECK(status_at(runner, working, 6).idle_target == 9);
  CHECK(status_at(runner, working, 6).idle_kept == 4);
  CHECK(status_at(runner, working, 40).idle_target == 50);
  CHECK(status_at(runner, working + 10h, 6).settings == IdleSettings{.count = 5, .time = 600s});
  CHECK(file.most_machines(runner) == 10);
  CHECK(MachineRules{.idle = runner.idle, .max_builds = runner.max_builds}.removal(
            {idle, 0s, 100}, {}) == Removal::max_builds);
}

TEST_CASE("a cache lies under its runner unless it is shared") {
  Runner runner = read(R"([[runners]]
    executor = "docker+machine"
    token = "glrt-t1_AbCdEfGhIjKl"
    [runners.cache]
      Type = "s3"
      Path = "path/to/prefix"
      s3 = {ServerAddress = "s3.example.com", BucketName = "runner", SecretKey = "hush"})")
                      .runners.at(0);
  CHECK(runner.cache.server == "s3.example.com");
  CHECK(runner.cache.bucket == "runner");
  CHECK(runner.cache.key.reveal() == "hush");
  CHECK(cache_object_path(runner, 7, "deps") == "path/to/prefix/runner/AbCdEfGhI/project/7/deps");
  runner.cache.shared = true;
  CHECK(cache_object_path(runner, 7, "deps") == "path/to/prefix/project/7/deps");
}

TEST_CASE("the registry mirror is among the launch options") {
  const ConfigFile file = read(machine_file(R"(MachineDriver = "google"
    MachineOptions = ["google-use-internal-ip", "engine-opt=mtu=1460", "engine-registry-mirror=http://10.11.12.13:12345"])"));
  CHECK(launch_options(file.runners.at(0)) ==
        LaunchOptions{{"MachineDriver", "google"},
                      {"MachineName", "ci-%s"},
                      {"google-use-internal-ip", ""},
                      {"engine-opt", "mtu=1460"},
                      {"engine-registry-mirror", "http://10.11.12.13:12345"}});
}

TEST_CASE("a policy for working hours follows a catch-all") {
  const Runner runner = read(autoscaler_file(R"(policy = [
    {idle_count = 0, idle_time = "0s", periods = ["* * * * *"]},
    {idle_count = 1, idle_time = "30m0s", periods = ["* 8-15 * * mon-fri"]}])"))
                            .runners.at(0);
  CHECK(status_at(runner, parse_time("2026-01-05T15:59:59Z"), 0).idle_target == 1);
  CHECK(status_at(runner, parse_time("2026-01-05T16:00:00Z"), 0).idle_target == 0);
}

TEST_CASE("a pass judges each machine by the older ones alone") {
  const Machine fresh{idle};
  const Machine expired{idle, 2h};
  constexpr Removal keep = Removal::keep;
  const MachineRules two{.idle = {.count = 2, .time = 1h}};
  CHECK(two.pass(std::array{expired, fresh, fresh}).removals == std::vector{keep, keep, keep});
  CHECK(two.pass(std::array{fresh, fresh, expired}).removals ==
        std::vector{keep, keep, Removal::idle});
}

TEST_CASE("machines round a scaled target down, and slots round it up") {
  CHECK(IdleSettings{.count = 200, .scale_factor = 1.15}.target(100) == 114);
  const IdleSettings slots{
      .rule = IdleRule::slots, .count = 2, .scale_factor = 0.5, .scale_factor_limit = 8};
  CHECK(slots.target(0) == 2);
  CHECK(slots.target(7) == 4);
  CHECK(slots.target(100) == 8);
}

}  // namespace ebb::gitlab_test::worked_examples
