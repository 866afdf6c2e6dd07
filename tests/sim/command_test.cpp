#ifdef EBB_COMMAND

#include <nlohmann/json.hpp>

#include "audit.hpp"
#include "support/shared.hpp"
#include "support/shell.hpp"

namespace ebb::test::sim_command {

const std::string jobs =
    "queued_at,started_at,finished_at,repo,job_name,conclusion\n"
    "1000,1000,1100,app,unit,success\n5000,5000,5100,app,unit,success\n9000,9000,9300,app,unit,"
    "success\n"
    "9000,9000,9010,app,lint,failure\n";

nlohmann::json json_of(const Shell& shell, const std::string& line) {
  const Ran ran = shell.run(line);
  INFO(ran.err);
  REQUIRE(ran.status == 0);
  return nlohmann::json::parse(ran.out);
}

TEST_CASE("replay needs only a trace") {
  const Shell shell;
  shell.write("jobs.csv", jobs);
  const Ran ran = shell.run("ebb replay jobs.csv");
  CHECK(ran.status == 0);
  CHECK(ran.out.find("4 ran, 0 killed") != std::string::npos);
  CHECK(ran.err.empty());
}

TEST_CASE("replay's flags reach the simulator") {
  const Shell shell;
  shell.write("jobs.csv", jobs);
  const auto json = json_of(shell,
                            "ebb replay jobs.csv --host-cpus 2 --job-cpus 2 --boot 45s --tick 1s "
                            "--target-wait 1h --max-hosts 1 --price 3 --json --events e.csv");
  CHECK(json["mean_wait_s"] == Approx((45 * 3 + 345) / 4.0));
  CHECK(json["cost"] == Approx(3 * json["host_hours"].get<double>()));
  CHECK(json["waste"] == Approx(Audit{shell.read("e.csv"), 0}.waste()));
}

TEST_CASE("replay names what is wrong, and leaves its input alone") {
  const Shell shell;
  shell.write("jobs.csv", jobs);
  shell.write("gap.toml",
              "max_hosts = 5\n[host_types]\ncpus = 8\n[[replay.sold_out]]\nzone = 'moon'\n");
  const auto [flags, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"--policy dpot", 2, "depot"},
      {"--boot 180", 2, "--boot"},
      {"--host-cpus 0", 2, "--host-cpus"},
      {"--standby-cost 0.1", 2, "--resume"},
      {"--events jobs.csv", 2, "among the input"},
      {"--events missing/e.csv", 1, "missing/e.csv"},
      {"--tick 0", 3, "tick"},
      {"--warmup 4d", 3, "warmup"},
      {"--host-cpus 2", 3, "no job of the trace fits"},
      {"--config gap.toml", 3, "gap.toml:4"},
  }));
  const Ran ran = shell.run("ebb replay jobs.csv " + flags);
  INFO(ran.err);
  CHECK(ran.status == status);
  CHECK(ran.err.find(cause) != std::string::npos);
  CHECK(ran.out.empty());
  CHECK(shell.read("jobs.csv") == jobs);
}

TEST_CASE("estimate scores successful jobs on what was known when they started") {
  const Shell shell;
  shell.write("jobs.csv", jobs);
  const auto json = json_of(shell, "ebb estimate jobs.csv --json");
  CHECK(json["jobs"] == 3);
  CHECK(json["depot"]["coverage"] == Approx(2 / 3.0));
  CHECK(json["depot"]["within_estimate"] == 0.5);
  CHECK(json["depot"]["pinball_loss"] == Approx(0.9 * 200 / 2));
}

TEST_CASE("on a real trace, Depot's figures follow from its event log, and p90 beats utilisation") {
  const auto trace = shared_data("traces/fleet.csv.gz");
  if (!trace) return;
  const Shell shell;
  const std::string line = "ebb replay '" + trace->string() + "' --policy depot --warmup 4d --json";
  const auto json = json_of(shell, line + " --events e.csv");
  const Audit audit{shell.read("e.csv"), 4 * 86'400};
  CHECK_FALSE(audit.left_jobs_behind());
  CHECK(json["jobs"] == audit.jobs_finished());
  CHECK(json["jobs_killed"] == 0);
  CHECK(json["waste"] == Approx(audit.waste()));
  CHECK(json["mean_wait_s"] == Approx(audit.mean_wait()));
  CHECK(json["p99_wait_s"] == Approx(audit.p99_wait()));
  CHECK(audit.drain_waste() <
        0.6 * json_of(shell, line + " --drain-by utilisation")["drain_waste"].get<double>());
}

}  // namespace ebb::test::sim_command

#endif
