#include "ebb/io/json.hpp"

#include <sstream>
#include <string>

#include "ebb/io/read_trace.hpp"
#include "support/catch.hpp"

namespace ebb::json_test {

using namespace std::chrono_literals;

SchedulerListing scheduler(const std::string& text) {
  return io::parse_json(text, "list", io::read_scheduler_listing);
}
CloudListing cloud(const std::string& text) {
  return io::parse_json(text, "list", io::read_cloud_listing);
}
Outcome outcome(const std::string& text) { return io::parse_json(text, "reply", io::read_outcome); }

const std::string busy_scheduler = R"({"coverage": "complete",
  "hosts": [{"host": 7, "cordoned": true}, {"host": "b", "busy": true}],
  "jobs": [{"job": 1, "host": "7", "since": "2026-01-05T09:00:00+01:00", "source": "github",
            "org": "acme", "repo": "app", "workflow": "CI", "job_key": "t", "job_name": "test ",
            "arch": "arm64", "cpus": 2.5, "memory_mb": 4096, "disk_mb": 10, "labels": ["gpu"]},
           {"job": "2", "host": null, "held": true, "estimate_s": 1.5, "open_ended": true}]})";

TEST_CASE("a scheduler's listing is read in full, and so is what is written of it") {
  const SchedulerListing listing = GENERATE(
      scheduler(busy_scheduler), scheduler(io::json_line(io::as_json(scheduler(busy_scheduler)))));
  CHECK(listing.coverage == Coverage::complete);
  CHECK((listing.hosts.at(0).cordoned && !listing.hosts.at(0).busy && listing.hosts.at(1).busy));
  const SchedulerJob& running = listing.jobs.at(0);
  CHECK(running.host == listing.hosts[0].id);
  CHECK(running.since == io::parse_time("2026-01-05T08:00:00Z"));
  CHECK(running.job.needs == Resources{millicpus(2500), gibibytes(4), mebibytes(10)});
  CHECK(running.job.architecture == "arm64");
  CHECK(running.job.labels == std::vector<std::string>{"gpu"});
  const SchedulerJob& held = listing.jobs.at(1);
  CHECK((held.held && !held.host && held.job.open_ended));
  CHECK(held.job.estimate == 1500ms);

  io::TraceReader reader{{}};
  std::istringstream trace{
      "started_at,finished_at,source,org,repo,workflow,job_key,job_name,arch,cpus,memory_mb\n"
      "10,20,github,acme,app,CI,t,test ,arm64,2.5,4096\n"};
  reader.read(trace, "trace");
  CHECK(running.job.keys.exact != Fingerprint::none);
  const JobKind kind = std::move(reader).finish().trace.kinds.at(0);
  CHECK(running.job.keys == job_keys(kind.identity()));
}

TEST_CASE("a cloud's listing is read in full, and so is what is written of it") {
  const CloudListing given = cloud(R"({"coverage": "partial", "hosts": [{"host": "a", "owner": "ci",
    "pool": "p", "type": "t", "zone": "z", "market": "spot", "token": "k", "state": "stopping",
    "launched_at": 1767600000, "parent": "s"}]})");
  const bool rewritten = GENERATE(false, true);
  const CloudListing listing = rewritten ? cloud(io::json_line(io::as_json(given))) : given;
  CHECK(listing.coverage == Coverage::partial);
  const CloudHost& host = listing.hosts.at(0);
  CHECK(std::tuple{host.id, host.owner, host.pool, host.token, host.parent} ==
        std::tuple{HostId{"a"}, "ci", "p", "k", HostId{"s"}});
  CHECK(host.offering == Offering{"t", "z", Market::spot});
  CHECK(host.state == CloudState::stopping);
  CHECK(host.launched_at == io::parse_time("2026-01-05T08:00:00Z"));
}

TEST_CASE("a slip in a listing never passes for an idle fleet") {
  CHECK_THROWS_WITH(scheduler(R"({"hosts": [], "jobs": []})"), "list:1: coverage: must be given");
  CHECK_THROWS_WITH(scheduler(R"({"coverage": "complete", "hosts": [], "jobs": null})"),
                    "list:1: jobs: must be given");
  CHECK_THROWS_WITH(scheduler(R"({"coverage": "complete", "hosts": [],
                                  "jobs": [{"job": 1, "hots": "a"}]})"),
                    "list:2: jobs[0].hots: unknown key; did you mean host?");
  CHECK_THROWS_WITH(scheduler(R"({"coverage": "complete", "hosts": [], "jobs": [], "jobs": [1]})"),
                    "list:1: jobs: is given twice");
  CHECK_THROWS_WITH(scheduler(R"({"coverage": "complete", "hosts": [], "jobs": [null]})"),
                    "list:1: jobs[0]: expected a table");
  CHECK_THROWS_WITH(cloud(R"({"coverage": "all"})"),
                    "list:1: coverage: 'all' is not one of: failed stale partial complete");
  CHECK(cloud(R"({"coverage": "failed"})").coverage == Coverage::failed);
}

TEST_CASE("anything but one whole object is refused") {
  const std::string text = GENERATE(
      as<std::string>{}, "", "null", "[]", "7", R"({"status": "done")",
      R"({"status": "done"} {"status": "refused"})", R"({"hosts":)" + std::string(100'000, '['));
  CHECK_THROWS_WITH(outcome(text), Catch::Matchers::StartsWith("reply:1: "));
}

TEST_CASE("outcomes have the defaults of their factories") {
  const Outcome done = outcome(R"({"status": "done", "hosts": ["a", 7]})");
  CHECK(done.hosts == std::vector<HostId>{"a", "7"});
  CHECK(done.scope == Outcome::done().scope);
  CHECK(outcome(R"({"status": "refused"})").scope == Scope::call);
  CHECK(io::json_line(
            io::as_json(outcome(R"({"status":"refused","scope":"zone","message":"no"})"))) ==
        R"({"status":"refused","hosts":[],"scope":"zone","message":"no"})"
        "\n");
}

TEST_CASE("every event can be given") {
  const auto events = io::parse_json(R"({"events": [
    {"event": "job_queued", "at": 1, "job": 1, "cpus": 2},
    {"event": "job_held", "at": 2, "job": 1},
    {"event": "job_started", "at": 3, "job": 1, "host": "a"},
    {"event": "job_finished", "at": 4, "job": 1, "conclusion": "cancelled"},
    {"event": "host_ready", "at": 5, "host": "a"},
    {"event": "host_failed", "at": 6, "host": "a"},
    {"event": "host_reclaimed", "at": 7, "host": "a"},
    {"event": "host_gone", "at": 8, "host": "a"},
    {"event": "work_announced", "at": 9, "job": "nightly", "count": 40}]})",
                                     "poll", io::read_events);
  REQUIRE(events.size() == std::variant_size_v<Event>);
  for (std::size_t i = 0; i < events.size(); ++i) CHECK(events[i].index() == i);
  CHECK(std::get<JobQueued>(events[0]).job.needs.cpu == cpus(2));
  CHECK(std::get<JobStarted>(events[2]).host == HostId{"a"});
  CHECK(std::get<JobFinished>(events[3]).conclusion == Conclusion::cancelled);
  CHECK(std::get<WorkAnnounced>(events[8]).count == 40);
  CHECK(std::get<WorkAnnounced>(events[8]).due == Time{9s});
}

TEST_CASE("a key of another kind of event is refused") {
  CHECK_THROWS_WITH(io::parse_json(R"({"events": [{"event": "host_gone", "at": 1, "host": 1},
                                     {"event": "job_held", "at": 2, "job": 1, "host": 1}]})",
                                   "poll", io::read_events),
                    "poll:2: events[1].host: does not apply to this entry");
}

TEST_CASE("only the backend is told a launch's options") {
  const Launch launch{"k",        "ci",
                      "p",        Role::compute,
                      {"t", "z"}, {cpus(4)},
                      money(0.5), 2,
                      {},         {{"password", "hunter2"}}};
  CHECK(io::launch_request(launch).dump() ==
        R"({"token":"k","owner":"ci","pool":"p","role":"compute","count":2,"type":"t","zone":"z",)"
        R"("market":"on_demand","cpus":4.0,"memory_mb":0,"disk_mb":0,"hourly_price":0.5,)"
        R"("parent":null,"options":{"password":"hunter2"}})");
  CHECK(io::as_json(Action{.launch = launch}).dump().find("hunter2") == std::string::npos);
}

}  // namespace ebb::json_test
