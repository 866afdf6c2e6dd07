#include <nlohmann/json.hpp>

#include "gitlab/support.hpp"
#include "support/shell.hpp"

#ifdef EBB_COMMAND
namespace ebb::gitlab_test::command {

using nlohmann::json;

/// Three hours of pipelines of several sizes, and a config.toml that keeps too much for them.
struct Operator : test::Shell {
  Operator() {
    std::string csv = "job_name,cpus,queued_at,started_at,finished_at\n";
    for (int job = 0; job < 120; ++job) {
      const int at = 1'767'600'000 + job / 4 * 360 + job * job % 50;
      csv += fmt::format("test,{0},{1},{1},{2}\n", 1 + job % 64, at, at + 200 + job * 37 % 400);
    }
    write("jobs.csv", csv);
    write("config.toml", config("[runners.machine]\nIdleCount = 15\nIdleTime = 3600"));
  }

  [[nodiscard]] static std::string config(const std::string& machine) {
    return "concurrent = 7\n[[runners]]\nexecutor = 'docker+machine'\ntoken = 'hush'\nlimit = "
           "20\n" +
           machine + "\nMaxBuilds = 9\nMachineName = 'ci-%s'\nMachineOptions = ['key=hush']\n";
  }

  [[nodiscard]] json figures(const std::string& arguments) const {
    const test::Ran ran = run("ebb " + arguments + " --json");
    REQUIRE(ran.err.empty());
    return json::parse(ran.out);
  }
};

TEST_CASE_METHOD(Operator, "ebb gitlab gives each runner's idle target") {
  const json runner = figures("gitlab config.toml --in-use 7")["runners"].at(0);
  CHECK(runner["idle_target"] == 15);
  CHECK(runner["idle_time_s"] == 3600);
  CHECK(runner["idle_kept"] == 13);
}

TEST_CASE_METHOD(Operator, "the settings that are printed give the figures that are promised") {
  const json found = figures("compare jobs.csv --gitlab config.toml");
  const json& own = found["policies"].at(1);
  const json& best = found["policies"].at(2);
  CHECK(best["mean_wait_s"] <= found["target_wait_s"]);
  CHECK(found["target_wait_s"].get<double>() ==
        Approx(own["mean_wait_s"].get<double>()).margin(0.1));
  CHECK(found["gitlab"]["best_fixed_saving"] > 0.1);
  for (const json& contender : found["policies"]) {
    CHECK(contender["jobs"] == 120);
    CHECK(contender["peak_hosts"] <= 20);
    CHECK(contender["launches"] >= 120 / 9);
  }

  CHECK(figures("replay jobs.csv --gitlab config.toml")["gitlab"] == found["gitlab"]);
  write("config.toml", config(found["gitlab"]["best_fixed_toml"]));
  const json pasted = figures("replay jobs.csv --gitlab config.toml --policy gitlab");
  CHECK(pasted["waste"] == best["waste"]);
  CHECK(pasted["mean_wait_s"] == best["mean_wait_s"]);
  CHECK_FALSE(pasted.contains("gitlab"));
}

TEST_CASE_METHOD(Operator, "a replay shows the three side by side, and no secret") {
  const test::Ran ran = run("ebb replay jobs.csv --gitlab config.toml --events events.csv");
  for (const char* part : {"your settings", "best fixed", "ebb's default", "[runners.machine]"})
    CHECK(has(ran.out, part));
  CHECK_FALSE(has(ran.out + ran.err + read("events.csv"), "hush"));
}

TEST_CASE_METHOD(Operator, "--timezone says what Local means") {
  write("config.toml", config("[runners.machine]") + R"([[runners.machine.autoscaling]]
    Periods = ["* * 8-11 * * * *"]
    IdleCount = 15)");
  const std::string replay = "replay jobs.csv --gitlab config.toml --policy gitlab --timezone ";
  CHECK(figures(replay + "UTC")["waste"] > figures(replay + "America/New_York")["waste"]);
}

TEST_CASE_METHOD(Operator, "flags that make no sense with or without --gitlab are refused") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"--policy gitlab", "needs --gitlab"},
      {"--timezone UTC", "needs --gitlab"},
      {"--gitlab ''", "empty"},
      {"--gitlab missing.toml", "missing.toml: No such file"},
      {"--gitlab config.toml --config config.toml", "give one"},
      {"--gitlab config.toml --events config.toml", "among the input"},
  }));
  const test::Ran ran = run("ebb replay jobs.csv " + arguments);
  CHECK(ran.status != 0);
  CHECK_THAT(ran.err, Catch::Contains(message));
}

}  // namespace ebb::gitlab_test::command
#endif
