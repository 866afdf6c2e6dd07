#ifdef EBB_COMMAND

#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "support/shell.hpp"

namespace ebb::test::compare_command {

/// Three hours of uneven bursts, on two architectures.
struct User : Shell {
  User() {
    std::string trace = "started_at,finished_at,repo,job_name,arch\n";
    for (int burst = 0; burst < 24; ++burst) {
      for (int job = 0; job <= burst * 7 % 11; ++job) {
        const int at = 1'800'000'000 + burst * 450;
        trace += fmt::format("{},{},app,test {},{}\n", at, at + 100 + job * 90, job,
                             job % 3 == 0 ? "arm64" : "amd64");
      }
    }
    write("jobs.csv", trace);
  }

  [[nodiscard]] std::string output(const std::string& line) const {
    const Ran ran = run(line);
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return ran.out;
  }
  [[nodiscard]] nlohmann::json rows(const std::string& flags) const {
    return nlohmann::json::parse(output("ebb compare jobs.csv --json " + flags)).at("policies");
  }
};

TEST_CASE_METHOD(User, "compare has ebb untuned, and each model both ways under both placements") {
  std::set<std::string> seen;
  for (const nlohmann::json& row : rows("--target-wait 20s")) {
    const bool is_ebb = row["policy"] == "ebb";
    seen.insert(row["policy"].dump() + row["placement"].dump() + row["tuned"].dump());
    CHECK(row["model"] == !is_ebb);
    CHECK(row["jobs_killed"] == 0);
    if (row["tuned"] == false) continue;
    CHECK_FALSE(is_ebb);
    CHECK(row["mean_wait_s"] <= 20);
    CHECK(row["tried"].size() > 2);
  }
  CHECK(seen.size() == 3 + 4 * 2 * 2);
}

TEST_CASE_METHOD(User, "an untuned row is what replay gives") {
  for (const nlohmann::json& row : rows("--placement spread")) {
    CHECK(row["placement"] == "spread");
    if (row["tuned"] == true) continue;
    const auto alone = nlohmann::json::parse(
        output("ebb replay jobs.csv --json --placement spread --policy " + row["policy"].dump()));
    CHECK(alone["waste"] == row["waste"]);
    CHECK(alone["mean_wait_s"] == row["mean_wait_s"]);
  }
}

TEST_CASE_METHOD(User, "compare says that peers are models, and when they miss the target") {
  const std::string text = output("ebb compare jobs.csv --placement pack --max-hosts 1 --price 2");
  for (const char* part : {"are models", "karpenter cannot reach the target", " cost "}) {
    INFO(part << " in " << text);
    CHECK(text.find(part) != std::string::npos);
  }
  CHECK(text.find("than the best tuned model") == std::string::npos);
}

TEST_CASE_METHOD(User, "compare takes pools, storage and standby from a config") {
  write("ebb.toml", R"(
[[pools]]
name = "x86"
max_hosts = 20
needs_storage = true
host_types = [{ name = "m", cpus = 16, architecture = "amd64", hourly_price = 1, zones = ["a"] }]

[[pools]]
name = "arm"
max_hosts = 20
standby = { resume_time = "20s" }
host_types = [{ name = "g", cpus = 8, architecture = "arm64", hourly_price = 0.4 }]

[storage]
max_hosts = 10
host_types = [{ name = "disk", slots = 4, hourly_price = 0.5, zones = ["a"] }]
)");
  for (const nlohmann::json& row : rows("--config ebb.toml --placement lifetime --warmup 30m")) {
    CHECK(row["cost"] > 0);
    CHECK(row["unused_slot_hours"] > 0);
    CHECK(row["unplaceable"] == 0);
    if (row["tuned"] == true) CHECK(row["tried"][0]["settings"].contains("standby_hosts"));
  }
}

}  // namespace ebb::test::compare_command

#endif
