#include <cstdlib>

#include "ebb/io/gitlab/cache.hpp"
#include "gitlab/support.hpp"

namespace ebb::gitlab_test::config {

const std::string section = "[[runners.machine.autoscaling]]\n";
const std::string policy = "[[runners.autoscaler.policy]]\n";

TEST_CASE("a file is read as Runner reads it") {
  const ConfigFile file = read(
      "\xef\xbb\xbf"
      "CONCURRENT = 1_0\r\n[[Runners]]\r\nexecutor = 'docker+machine'\r\n"
      "token_expires_at = 0001-01-01T00:00:00Z\r\n"
      "MACHINE = {\r\n idlecount = 4, # four\r\n IdleScaleFactor = 2,\r\n machinename = "
      "'%s',\r\n}\r\n"
      "[Runners.Machine]\r\nIDLETIME = 60\r\n[Runners.unknown]\r\nescape = \"\\e\\x41\"\r\n");
  CHECK(file.concurrent == 10);
  CHECK(file.runners.at(0).idle == IdleSettings{.count = 4, .time = 1min, .scale_factor = 2});
  CHECK(warnings_of(file).empty());
}

TEST_CASE("an error names its key and line") {
  const auto [toml, error] = GENERATE(table<std::string, std::string>({
      {machine_file("IdleCount = 4.0"),
       ":6: runners.machine.IdleCount: expected an integer, found a float"},
      {machine_file("IdleTime = '10m'"),
       ":6: runners.machine.IdleTime: expected an integer, found a string"},
      {machine_file("IdleScaleFactor = nan"),
       ":6: runners.machine.IdleScaleFactor: expected a finite"},
      {machine_file("OffPeakIdleCount = '0'"),
       ":6: runners.machine.OffPeakIdleCount: expected an integer"},
      {machine_file("MachineOptions = [\n'a',\n1]"),
       ":8: runners.machine.MachineOptions: expected an array of strings"},
      {machine_file("[runners.machine.autoscaling]"),
       ":6: runners.machine.autoscaling: expected [[runners.machine.autoscaling]]"},
      {machine_file(section + "Periods = '* * * * * * *'"),
       ":7: runners.machine.autoscaling.Periods: expected an array"},
      {machine_file(section + "Periods = ['* * * * * * *',\n'* * 22-6 * * * *']"),
       ":8: runners.machine.autoscaling.Periods: in '* * 22-6 * * * *', hour '22-6' runs "
       "backwards"},
      {machine_file(section + "Timezone = 'CEST'"),
       ":7: runners.machine.autoscaling.Timezone: unknown time zone 'CEST'"},
      {autoscaler_file(policy + "idle_time = '1d'"),
       ":7: runners.autoscaler.policy.idle_time: expected a duration"},
      {autoscaler_file(policy + "periods = ['* * * * * * *']"),
       ":7: runners.autoscaler.policy.periods: in '* * * * * * *', expected 5 fields"},
      {"\nconcurrent = 0", ":2: concurrent: must be at least 1"},
      {"[runners]", ":1: runners: expected [[runners]]"},
      {"[.runners]", ":1:2: not valid TOML"},
      {"a = 1\na = 2", ":2:"},
      {std::string(5000, '.'), ":1: a line may hold at most 4096 dots"},
  }));
  const std::string message = error_of(toml);
  CAPTURE(message);
  CHECK(message.starts_with("config.toml" + error));
}

TEST_CASE("a small file that would make millions of nodes is refused") {
  CHECK(has(error_of("a = [" + std::string(500'000, ',')), "config.toml: may hold at most 500000"));
}

TEST_CASE("settings that do nothing are pointed out") {
  const auto [toml, warning] = GENERATE(table<std::string, std::string>({
      {machine_file("OffPeakIdleCount = 0"),
       ":6: warning: runners.machine.OffPeakIdleCount: has done nothing"},
      {machine_file("idle_time = 60"), "idle_time: does nothing; did you mean IdleTime?"},
      {machine_file("IdelCount = 1"), "did you mean IdleCount?"},
      {machine_file("MaxBuild = 1"), "did you mean MaxBuilds?"},
      {machine_file("limit = 1"), "it belongs in [[runners]]"},
      {machine_file("[runners.docker]\nIdleCount = 1"), "it belongs in [runners.machine]"},
      {machine_file("[[runner.machine.autoscaling]]"), "did you mean runners?"},
      {machine_file("IdleCountMin = 1"), "does nothing without IdleScaleFactor"},
      {machine_file("IdleCount = 1\nidlecount = 2"), "is given again on line 7"},
      {machine_file(section), "never applies"},
      {machine_file("IdleTime = 60\n" + section + "Periods = ['* * * * * sun *']"),
       "IdleTime: is left out, so it is 0"},
      {machine_file(section + "Periods = ['* * * * * sat-sun *']"),
       ":7: warning: runners.machine.autoscaling.Periods: in '* * * * * sat-sun *'"},
      {machine_file("[runners.autoscaler]\nmax_instances = 1"), "does nothing unless the executor"},
      {autoscaler_file(policy + "IdleCount = 1"), "did you mean idle_count?"},
      {autoscaler_file(policy + "spare = 1"), "no such key"},
      {autoscaler_file(policy + "idle_time = 600"), "nanoseconds"},
      {autoscaler_file(policy + "periods = ['* 8-15 * * *']\n" + policy),
       ":8: warning: runners.autoscaler.policy: always matches"},
  }));
  const ConfigFile file = read(toml);
  CAPTURE(warnings_of(file));
  CHECK(file.warnings.size() == 1);
  CHECK(has(warnings_of(file), warning));
}

TEST_CASE("Local is the zone that the caller gives") {
  const ConfigFile file = read(machine_file(section + "Periods = ['* * 9 * * * *']\nIdleCount = 3"),
                               io::load_time_zone("Asia/Tokyo"));
  CHECK(status_at(file.runners.at(0), parse_time("2026-01-05T00:30:00Z"), 0).idle_target == 3);
}

TEST_CASE("secrets appear in no explanation, warning or error") {
  STATIC_REQUIRE(!fmt::is_formattable<Secret>::value);
  const ConfigFile file = read(R"([[runners]]
    token = "glrt-77777777777"
    tokn = "77777777777"
    executor = "docker+machine"
    machine = {MachineOptions = ["api-token=77777777777"], MachineOption = ["77777777777"]}
    cache = {Type = "s3", s3 = {AccessKey = "77777777777", SecretKey = "77777777777"}})");
  CHECK_FALSE(has(explain(file, {}, 0) + warnings_of(file), "777"));

  for (const char* line :
       {"token = 7777777777777777777777777", "token = 777e777", "token = 777", "token = t777",
        "token = \"777", R"(token = "777\7")", "token = '7' 777", "777 = 1\n777 = 2",
        "[runners.777]\n[runners.777]", "machine = ['777']"}) {
    const std::string message = error_of(std::string{"[[runners]]\n"} + line);
    CAPTURE(line, message);
    CHECK(message.starts_with("config.toml:"));
    CHECK_FALSE(has(message.substr(message.find(' ')), "7"));
  }
}

TEST_CASE("names are unique, and safe to print") {
  const std::string runner = "[[runners]]\nexecutor = 'instance'\nname = \"a\\e\"\n";
  const ConfigFile file = read(runner + runner);
  CHECK(file.runners.at(1).name == "a\x1b-2");
  CHECK_FALSE(has(explain(file, {}, 0), "\x1b"));
}

TEST_CASE("the week shows when each section is in force") {
  const ConfigFile file =
      read(machine_file("IdleCount = 1\n" + section +
                        "Periods = ['* * 9-17 * * mon-fri *']\nTimezone = "
                        "'Europe/Berlin'\nIdleCount = 8\nIdleScaleFactor = 0.5"));
  // The clocks go forward on this week's Sunday.
  CHECK(explain(file, parse_time("2026-03-25T10:00:00Z"), 7) ==
        R"(config.toml at 2026-03-25T10:00:00Z, with 7 jobs running on each runner

runner-1 (docker+machine)
  Keeps 3 machines idle: 7 in use x IdleScaleFactor 0.5, rounded down, at least 1 and at most IdleCount 8, from the section on line 7.
  Any further machine goes after 0s idle.
  It can reach 108 machines, running 100 jobs (concurrent 100, limit none).

  Week of 2026-03-23 (Europe/Berlin)
  Days     Hours         Idle  Settings
  Mon-Fri  00:00-09:00      1  IdleCount = 1, IdleTime = 0
           09:00-18:00      3  IdleCount = 8, IdleCountMin = 0, IdleScaleFactor = 0.5, IdleTime = 0 (line 7)
           18:00-24:00      1  IdleCount = 1, IdleTime = 0
  Sat-Sun  00:00-24:00      1  IdleCount = 1, IdleTime = 0
)");
}

TEST_CASE("instances are counted from slots") {
  const ConfigFile file = read(autoscaler_file(
      "capacity_per_instance = 8\nplugin_config = {zone = 'a'}\n" + policy + "idle_count = 5"));
  CHECK(file.most_machines(file.runners.at(0)) == 14);
  CHECK(has(launch_options(file.runners[0]).at(1).second, R"("zone" : "a")"));
}

TEST_CASE("settings that are written out read back the same") {
  const IdleSettings machines{.count = 9, .time = 20min, .scale_factor = 2, .count_min = 3};
  CHECK(has(to_toml(machines), "IdleScaleFactor = 2.0"));
  CHECK(read("[[runners]]\n" + to_toml(machines)).runners.at(0).idle == machines);

  const IdleSettings slots{IdleRule::slots, 4, 1h + 1500ms, 0.15, 0, 30, false};
  CHECK(read(autoscaler_file(to_toml(slots))).runners.at(0).sections.at(0).idle == slots);
}

TEST_CASE("durations are Go's") {
  CHECK(parse_go_duration("1h30m") == 90min);
  CHECK(parse_go_duration(".5s") == 500ms);
  CHECK(parse_go_duration("0") == 0s);
  for (const char* bad : {"", "600", "1d", "h", "1 h", "1.2.3s", "9999999999999h"}) {
    CAPTURE(bad);
    CHECK_FALSE(parse_go_duration(bad));
  }
}

TEST_CASE("machine names begin with the short token") {
  CHECK(short_token("GR1348941abcdefghijk").reveal() == "abcdefghi");
  CHECK(short_token("glrtr-abc").reveal() == "abc");
  setenv("EBB_TEST_TOKEN", "_-Ab_c-DEFGH", 1);
  for (const std::string token : {"$EBB_TEST_TOKEN", "glrt-${EBB_TEST_TOKEN}x"}) {
    const ConfigFile file =
        read("[[runners]]\ntoken = '" + token + "'\nmachine.MachineName = 'ci-%s'");
    CHECK(machine_name(file.runners.at(0), Time{5s}, 0xbeef) == "runner-abc-de-ci-5-0000beef");
  }
  CHECK(machine_name({.machine_name = "%s"}, {}, 0) == "0-00000000");
}

TEST_CASE("cache keys are cleaned, and cannot leave their project") {
  CHECK(cache_key("", "build", "main") == "build/main");
  CHECK(cache_key("a%2Fb\\c/%2e%2E/d  ") == "a/b/d");
  CHECK(cache_key("../../a") == "a");
  CHECK(cache_key("a/..").empty());
  CHECK(hashed_cache_key("abcdef") == "ab/abcdef");

  const Runner runner{.cache = {.path = "a//b/", .shared = true}};
  CHECK(cache_object_path(runner, 1, "x/./y/") == "a/b/project/1/x/y");
  CHECK_FALSE(cache_object_path(runner, 1, ""));
  CHECK_FALSE(cache_object_path(runner, 1, "../10/x"));
}

}  // namespace ebb::gitlab_test::config
