#include <string>

#include "ebb/io/decision_log.hpp"
#include "ebb/io/metrics.hpp"
#include "support.hpp"

namespace ebb::test::watching {

using namespace std::chrono_literals;

bool has_line(const io::Exposition& page, const std::string& line) {
  return page.text().find('\n' + line + '\n') != std::string::npos;
}

/// Both sides of a rig's backend, which count the calls that would change something.
struct Backend {
  struct Cloud {
    Backend* backend;
    [[nodiscard]] Outcome launch(const Launch&) const { return backend->called(); }
    [[nodiscard]] Outcome terminate(const HostId&) const { return backend->called(); }
    [[nodiscard]] CloudListing list(const std::string&) const { return backend->rig.cloud; }
  } cloud{this};
  struct Scheduler {
    Backend* backend;
    [[nodiscard]] Outcome cordon(const HostId&) const { return backend->called(); }
    [[nodiscard]] Outcome uncordon(const HostId&) const { return backend->called(); }
    [[nodiscard]] SchedulerListing list() const { return backend->rig.scheduler; }
  } scheduler{this};

  Outcome called() {
    ++calls;
    return Outcome::refused(Scope::zone, "sold\nout \xff");
  }

  Rig rig;
  int calls = 0;
};

TEST_CASE("metrics show the fleet and what was done to it") {
  Config config = one_pool();
  config.pools[0].host_types[0].hourly_price = money(1.25);
  Rig rig{lean_depot(), config};
  rig.add_busy_host("a", 3, 1h);
  rig.add_host("b");
  queue_large_jobs(rig, 2);
  io::Metrics metrics;
  const TickReport report{{{{Verb::cordon}, Outcome::refused()}}, {{Notice::Kind::at_limit}}};
  metrics.count(report, noon);
  metrics.count(report, noon + 1500ms);

  const io::Exposition page = metrics.page(rig.scaler.status());
  for (const char* line :
       {R"(ebb_hosts{pool="default",phase="open"} 2)",
        R"(ebb_hosts{pool="default",phase="lost"} 0)", R"(ebb_cpus{pool="default"} 64)",
        R"(ebb_cpus_used{pool="default"} 3)", R"(ebb_memory_bytes{pool="default"} 274877906944)",
        R"(ebb_hourly_cost{pool="default"} 2.5)", R"(ebb_jobs_queued{pool="default"} 2)",
        R"(ebb_jobs_running{pool="default"} 3)", R"(ebb_listing_complete{side="cloud"} 1)",
        R"(ebb_actions_total{action="cordon",status="refused"} 2)",
        R"(ebb_notices{notice="at_limit"} 1)", R"(ebb_notices_total{notice="at_limit"} 2)",
        "# TYPE ebb_ticks_total counter", "ebb_ticks_total 2", "# TYPE ebb_hosts gauge",
        "ebb_last_tick_timestamp_seconds 1736164801.5"}) {
    INFO(line);
    CHECK(has_line(page, line));
  }
}

TEST_CASE("a pool's name stays within its label") {
  const Status status{{{.name = "a\"} 1\nb\\ é\xff"}}};
  CHECK(has_line(io::Metrics{}.page(status), R"(ebb_cpus{pool="a\"} 1\nb\\ é\\xff"} 0)"));
}

TEST_CASE_METHOD(Backend, "the log has a line of JSON for each call, with its reason and outcome") {
  queue_large_jobs(rig, 1);
  Controller controller{rig.scaler, cloud, scheduler};
  io::DecisionLog log;
  const auto entries = log.entries(controller.tick(noon), noon);
  REQUIRE(entries.size() == 2);
  CHECK(std::ranges::count(entries[0].json, '\n') == 1);
  const auto launch = io::Json::parse(entries[0].json);
  CHECK(launch["at"] == "2025-01-06T12:00:00Z");
  CHECK(launch["action"] == "launch");
  CHECK(launch["reason"]["why"] == "jobs_waiting");
  CHECK(launch["outcome"]["scope"] == "zone");
  CHECK(entries[0].text.ends_with(R"([refused (sold\x0aout \xff)])"));
  CHECK(io::Json::parse(entries[1].json)["notice"] == "no_capacity");

  const TickReport later = controller.tick(noon + 1s);
  REQUIRE(later.notices.size() == 1);
  CHECK(log.entries(later, noon + 1s).empty());
}

TEST_CASE_METHOD(Backend, "a dry run acts on nothing, and says once what it would do") {
  Controller controller{rig.scaler, cloud, scheduler, {.dry_run = true}};
  io::DecisionLog log;
  std::vector<std::string> lines;
  const auto tick = [&] {
    rig.now += 10s;
    for (const auto& entry : log.entries(controller.tick(rig.now), rig.now)) {
      CHECK(io::Json::parse(entry.json)["dry_run"] == true);
      lines.push_back(entry.text.substr(0, entry.text.find(" x ")));
    }
  };
  for (const int jobs : {1, 0, 2, 0}) {
    queue_large_jobs(rig, jobs);
    tick();
  }
  CHECK(lines == std::vector<std::string>{"would launch 1", "would launch 3"});
  CHECK(calls == 0);
}

}  // namespace ebb::test::watching
