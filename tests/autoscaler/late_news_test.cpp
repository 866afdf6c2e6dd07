#include "autoscaler/rig.hpp"
#include "support/catch.hpp"

/// Listings and events that arrive out of order.
namespace ebb::test::late_news {

using namespace std::chrono_literals;

TEST_CASE("a job that starts while a listing is under way keeps a host that then drops out") {
  Rig rig;
  rig.add_host("a");
  rig.add_host("b");
  const Job job{.id = 1};
  const ListingTicket ticket = rig.scaler.begin_listing(rig.now);
  if (GENERATE(true, false)) {
    REQUIRE(rig.scaler.place(job, rig.now, [](const Host& host) { return host.id == "b"; }));
  } else {
    rig.scaler.observe(JobQueued{job, rig.now});
  }
  rig.scaler.sync(ticket, SchedulerListing{Coverage::complete, {{"a"}, {"b"}}, {{job, "a"}}});
  CHECK(rig.scaler.host("a")->jobs.size() == 1);
  CHECK(rig.scaler.host("b")->jobs.empty());

  rig.scheduler.hosts = {{"b"}};
  for (int minute = 0; minute < 30; ++minute) {
    rig.wait(1min);
    CHECK(rig.act().find("terminate a") == std::string::npos);
  }
}

TEST_CASE("a listing does not bring back a run that has ended since it was requested") {
  Rig rig;
  rig.add_host("a");
  const Job job{.id = 1};
  rig.start(job, "a");
  const ListingTicket ticket = rig.scaler.begin_listing(rig.now);
  rig.scaler.observe(JobFinished{job.id, rig.now + 1s});
  if (GENERATE(true, false)) rig.scaler.observe(JobQueued{job, rig.now + 2s});
  rig.scaler.sync(ticket, rig.scheduler);
  CHECK(rig.scaler.host("a")->jobs.empty());
}

TEST_CASE("an event that is too old to act on does not silence a listing") {
  Rig rig;
  rig.add_host("a");
  rig.add_host("b");
  const Job job{.id = 1};
  rig.start(job, "a");
  rig.wait(1min);
  rig.scaler.observe(HostGone{"a", rig.now});
  const ListingTicket ticket = rig.scaler.begin_listing(rig.now);
  rig.scaler.observe(JobStarted{job.id, "b", rig.now - 5s});
  rig.scaler.sync(ticket, SchedulerListing{Coverage::complete, {{"b"}}, {{job, "b"}}});
  CHECK(rig.scaler.host("b")->jobs.size() == 1);
}

TEST_CASE("a listing that arrives late does not silence one that was requested after it") {
  Rig rig;
  rig.scheduler = {Coverage::complete, {{"a"}}, {{{.id = 1}, "a"}}};
  const ListingTicket first = rig.scaler.begin_listing(rig.now);
  const ListingTicket second = rig.scaler.begin_listing(rig.now);
  rig.scaler.sync(first, rig.scheduler);
  rig.scaler.sync(second, CloudListing{Coverage::complete, {{.id = "a", .owner = "ci"}}});
  rig.scaler.sync(second, rig.scheduler);
  CHECK(rig.scaler.host("a")->jobs.size() == 1);
}

TEST_CASE("only a listing moves a job off a host that the scheduler has lost") {
  Rig rig;
  rig.add_host("a");
  rig.add_host("b");
  const Job job{.id = 1};
  rig.start(job, "a");
  rig.scheduler = {Coverage::complete, {{"b"}}};
  rig.wait(1min);
  rig.scaler.observe(JobStarted{job.id, "b", rig.now});
  CHECK(rig.scaler.host("a")->jobs.size() == 1);

  rig.scheduler.jobs = {{job, "b"}};
  rig.wait(1min);
  CHECK(rig.scaler.host("a")->jobs.empty());
}

TEST_CASE("a host first listed as stopped keeps its job until the cloud's listings settle") {
  Rig rig;
  rig.cloud.hosts = {{.id = "a", .owner = "ci", .state = CloudState::stopped}};
  rig.scheduler = {Coverage::complete, {{"a"}}, {{{.id = 1}, "a"}}};
  rig.list();
  rig.scheduler = {Coverage::complete};
  rig.wait(1min);
  const bool was_resumed = GENERATE(true, false);
  if (was_resumed) rig.cloud.hosts[0].state = CloudState::running;
  rig.wait(10min);
  CHECK(rig.scaler.host("a")->jobs.empty() != was_resumed);
}

TEST_CASE("storage that a repeated launch names takes no hosts until it is listed") {
  Config config = one_pool();
  config.pools[0].needs_storage = true;
  config.pools[0].min_hosts = 1;
  config.storage = {.host_types = {{.name = "disk", .slots = 4}}, .max_hosts = 1};
  Rig rig{lean_depot(), config};
  const Action first = rig.scaler.plan(rig.now).actions.at(0);
  rig.scaler.record(first, Outcome::unknown(), rig.now);
  rig.wait(1min);
  const Action again = rig.scaler.plan(rig.now).actions.at(0);
  REQUIRE(again.launch.token == first.launch.token);
  rig.scaler.record(again, Outcome::done({"disk"}), rig.now);
  CHECK(rig.act().empty());

  rig.cloud.hosts = {{.id = "disk", .owner = "ci", .pool = first.launch.pool}};
  rig.wait(10s);
  CHECK(rig.act() == "launch 1");
}

}  // namespace ebb::test::late_news
