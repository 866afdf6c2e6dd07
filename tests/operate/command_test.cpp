#ifdef EBB_COMMAND

#include <string>

#include "ebb/io/json/write.hpp"
#include "support.hpp"

namespace ebb::test::operate_command {

struct Operator : Shell {
  Operator() {
    std::filesystem::copy(operate_data / "snapshot.json", folder);
    write("ebb.toml", "owner = 'ci'\nmax_hosts = 10\nmin_hosts = 6\nhost_types.cpus = 32\n");
    // The snapshot's running job, which has taken 30 minutes every hour of that morning.
    std::string trace = "started_at,finished_at,repo,job_name,cpus\n";
    for (int hour = 0; hour < 11; ++hour) {
      trace += fmt::format("2026-01-05T{0:02}:00:00Z,2026-01-05T{0:02}:30:00Z,app,e2e,8\n", hour);
    }
    write("jobs.csv", trace);
  }

  [[nodiscard]] io::Json plan(const std::string& flags) const {
    const Ran ran = run("ebb plan snapshot.json --json " + flags);
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return io::Json::parse(ran.out);
  }
};

TEST_CASE_METHOD(Operator, "plan accounts for every host") {
  const Ran ran = run("ebb plan - < snapshot.json");
  CHECK(ran.status == 0);
  for (const char* part :
       {"Would now:\n", "  cordon c: found cordoned\n", "  terminate c: found cordoned\n",
        "  a (open, 8 of 32 CPUs used, ", "  d (booting): booting for 60 s\n",
        "  e: not one of our hosts\n", "  job 2: no pool can hold it\n"}) {
    INFO(part << " in " << ran.out);
    CHECK(ran.out.find(part) != std::string::npos);
  }
}

TEST_CASE_METHOD(Operator, "plan takes a configuration in place of the snapshot's") {
  const io::Json json = plan("--config ebb.toml");
  CHECK(json["actions"][0]["action"] == "launch");
  CHECK(json["actions"][0]["count"] == 3);
  CHECK(json["actions"][0]["reason"]["why"] == "minimum_size");
  CHECK(json["kept"].size() == 4);
}

TEST_CASE_METHOD(Operator, "a job that was learned from a trace is recognised live") {
  const auto minutes_left = [this](const std::string& flags) {
    return plan(flags)["kept"][0]["drain_time_s"].get<double>() / 60;
  };
  REQUIRE(run("ebb learn jobs.csv -o history").status == 0);
  const auto twenty = Approx(20).margin(8);
  CHECK(minutes_left("--history history") == twenty);
  CHECK(minutes_left("") != twenty);
}

TEST_CASE_METHOD(Operator, "given the fleet, learn also finds how much room to hold") {
  std::string trace = "started_at,finished_at,repo,job_name,cpus\n";
  for (int job = 0; job < 600; ++job) {
    const int start = 1'767'500'000 + job / 20 * 1200;
    trace += fmt::format("{},{},app,shard,8\n", start, start + 300);
  }
  write("bursts.csv", trace);
  write("ebb.toml", "owner = 'ci'\nmax_hosts = 20\ntarget_wait = '1s'\nhost_types.cpus = 32\n");
  const auto first_action = [this](const std::string& flags) {
    REQUIRE(run("ebb learn bursts.csv --force -o history " + flags).status == 0);
    return plan("--config ebb.toml --history history")["actions"][0];
  };
  CHECK(first_action("")["action"] == "cordon");
  CHECK(first_action("--config ebb.toml")["reason"]["why"] == "forecast");
}

TEST_CASE_METHOD(Operator, "a history is for the policy that it was learned for") {
  REQUIRE(run("ebb learn jobs.csv --policy depot -o history").status == 0);
  CHECK(run("ebb plan snapshot.json --history history --policy depot").status == 0);
  const Ran ran = run("ebb plan snapshot.json --history history");
  CHECK(ran.err == "ebb: history: was saved by another kind of estimator\n");
}

TEST_CASE_METHOD(Operator, "learn replaces a history only when told to, and never its input") {
  write("history", "precious");
  const std::string trace = read("jobs.csv");
  CHECK(run("ebb learn jobs.csv -o history").status == 2);
  CHECK(run("ebb learn missing.csv -o history --force").status == 3);
  CHECK(read("history") == "precious");
  CHECK(run("ebb learn jobs.csv -o jobs.csv --force").status == 2);
  CHECK(read("jobs.csv") == trace);
  CHECK(run("ebb learn jobs.csv -o history --force").status == 0);
  CHECK(read("history").starts_with("ebb history 1 "));
}

TEST_CASE_METHOD(Operator, "plan says what is wrong with its input") {
  write("bare.json", R"({"cloud": {"coverage": "failed"}, "scheduler": {"coverage": "failed"}})");
  write("half.json", R"({"cloud": {"coverage": "failed"}})");
  const auto [line, status, message] = GENERATE(table<const char*, int, const char*>({
      {"ebb plan bare.json", 2, "give --config"},
      {"ebb plan half.json", 3, "half.json:1: scheduler: must be given"},
      {"ebb plan missing.json", 3, "missing.json: No such file"},
      {"ebb plan snapshot.json --config .", 3, "cannot be read"},
      {"ebb plan snapshot.json --history jobs.csv", 3, "not a file of saved history"},
  }));
  const Ran ran = run(line);
  INFO(ran.err);
  CHECK(ran.status == status);
  CHECK(ran.err.find(message) != std::string::npos);
  CHECK(ran.out.empty());
}

}  // namespace ebb::test::operate_command

#endif
