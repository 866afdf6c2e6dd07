#include "control/rig.hpp"

namespace ebb::test::life {

Config keeping(int min_hosts, int max_hosts = 20) {
  Config config = one_pool(max_hosts);
  config.pools[0].min_hosts = min_hosts;
  return config;
}

Config with_standby() {
  Config config = one_pool();
  config.pools[0].standby = Standby{.hosts = 1};
  return config;
}

auto open_hosts(const Rig& rig) {
  return std::ranges::count_if(rig.world.living, &sim::faults::Machine::is_open);
}

TEST_CASE("a pool grows from zero and goes back to it") {
  Rig rig;
  rig.run_for(1min);
  CHECK(rig.steps.empty());
  rig.start(6, 4, 2min);
  CHECK(rig.launched() == 3);
  rig.run_for(2min);
  CHECK(rig.alive() == 0);
}

TEST_CASE("old hosts are replaced one at a time, each after its replacement is open") {
  Config config = keeping(3);
  config.pools[0].max_age = 1h;
  Rig rig{config};
  rig.run_for(59min);
  for (int i = 0; i < 6 * 15; ++i) {
    rig.run_for(10s);
    REQUIRE(open_hosts(rig) >= 3);
    REQUIRE(rig.alive() <= 4);
  }
  for (const int id : {1, 2, 3}) CHECK_FALSE(rig.host(id).exists());
  CHECK(rig.launched() == 6);
}

TEST_CASE("a pool at its limit replaces an old host after it has gone") {
  Config config = keeping(1, 1);
  config.pools[0].max_age = 1h;
  Rig rig{config};
  rig.run_for(65min);
  CHECK(rig.host(2).is_open());
}

TEST_CASE("no more busy hosts drain at once than the cap allows") {
  Config config = one_pool();
  config.pools[0].max_drains = 2;
  Rig rig{config, frugal({.busy_hosts = DrainBusy::yes})};
  rig.start(5, 8, 1h);
  rig.run_for(20min);
  CHECK(open_hosts(rig) == 3);
}

TEST_CASE("no more hosts boot at once than the cap allows") {
  Config config = one_pool();
  config.pools[0].max_booting = 2;
  Rig rig{config};
  rig.submit(5, 8, 1h);
  for (const int launched : {2, 4, 5}) {
    rig.run_for(1min);
    CHECK(rig.launched() == launched);
  }
}

TEST_CASE("no host is launched for jobs beyond the job limit") {
  Config config = one_pool();
  config.max_jobs = 3;
  Rig rig{config};
  rig.submit(5, 8, 1h);
  rig.run_for(10min);
  CHECK(rig.launched() == 3);
}

TEST_CASE("a host that has started its last job takes no more") {
  Config config = keeping(1);
  config.pools[0].max_builds = 1;
  Rig rig{config};
  rig.start(1, 1, 10min);
  CHECK(rig.host(1).cordoned);
  rig.run_for(10min);
  CHECK_FALSE(rig.host(1).exists());
  CHECK(rig.host(2).is_open());
}

TEST_CASE("a host that never becomes ready is replaced") {
  Rig rig;
  rig.weather().force(Fault::never_boots);
  rig.submit(1, 8, 1h);
  rig.run_for(20min);
  CHECK_FALSE(rig.host(1).exists());
  CHECK(rig.host(2).jobs == 1);
}

TEST_CASE("a broken image is probed with one host at a time, and less and less often") {
  Rig rig;
  rig.weather().set(Fault::never_boots, 1);
  rig.submit(8, 8, 1h);
  rig.run_for(6h, 30s);
  CHECK(rig.launched() <= 8 + 12);
  rig.weather().calm();
  rig.run_for(50min);
  CHECK(rig.waiting() == 0);
}

TEST_CASE("a host that keeps failing jobs is drained and replaced") {
  Rig rig{keeping(1)};
  rig.start(4, 1, 10min);
  for (int i = 0; i < 3; ++i) {
    CHECK(rig.host(1).is_open());
    rig.world.tell(HostFailed{1, rig.world.now});
    rig.run_for(1min);
  }
  CHECK(rig.host(1).cordoned);
  CHECK(rig.host(1).jobs == 4);
  CHECK(rig.host(2).is_open());
}

TEST_CASE("a job that the scheduler passes over is reported, and stops holding a host") {
  Rig rig;
  rig.submit(1, 8, 1min);
  rig.world.tasks[0].passed_over_until = never;
  rig.run_for(8min);
  CHECK(rig.alive() == 0);
  rig.run_for(6h, 30s);
  CHECK(rig.noticed(Notice::Kind::job_stuck) == 1);
  CHECK(rig.launched() <= 8);
}

TEST_CASE("a host that is busy with unlisted work is taken to be full") {
  Rig rig{one_pool(), frugal(), {.hides_running_jobs = true, .sends_events = false}};
  rig.start(1, 8, 1h);
  rig.start(1, 8, 1h);
  CHECK(rig.launched() == 2);
}

TEST_CASE("a spot notice cordons the host, and another offering is ready before it goes") {
  std::vector types{host_type("m", 8, 1), host_type("m", 8, 3)};
  types[0].market = Market::spot;
  Rig rig{one_pool(20, types)};
  rig.start(1, 8, 1h);
  rig.world.tell(HostReclaimed{1, rig.world.now});
  rig.run_for(2min);
  CHECK(rig.host(1).cordoned);
  CHECK(rig.host(2).is_open());
  CHECK(rig.host(2).tags.offering.market == Market::on_demand);
  rig.world.shut_down(rig.host(1), CloudState::terminated);
  rig.run_for(10s);
  CHECK(rig.host(2).jobs == 1);
}

TEST_CASE("a terminate that was accepted but ignored is sent again") {
  Rig rig;
  rig.start(1, 8, 1min);
  rig.weather().force(Fault::ignored_terminate);
  rig.run_for(2min);
  REQUIRE(rig.alive() == 1);
  if (GENERATE(false, true)) rig.world.tell(HostGone{1, rig.world.now});
  rig.run_for(9min);
  CHECK(rig.alive() == 0);
}

TEST_CASE("an unanswered launch is sent again unchanged") {
  Rig rig;
  rig.weather().force(Fault::lost_request);
  rig.submit(2, 8, 1h);
  rig.run_for(2min);
  REQUIRE(rig.sent(Verb::launch) == 2);
  CHECK(rig.steps[0].action.launch == rig.steps[1].action.launch);
  CHECK(rig.waiting() == 0);
}

TEST_CASE("a standby host is resumed for a job, whether or not its cordon is remembered") {
  Rig rig{with_standby(),
          frugal({.reopen = GENERATE(false, true)}),
          {.forgets_cordon_on_stop = GENERATE(false, true)}};
  rig.take_advice();
  rig.run_for(3min);
  REQUIRE(rig.host(1).state() == CloudState::stopped);
  rig.submit(1, 8, 1h);
  rig.run_for(70s);
  CHECK(rig.host(1).jobs == 1);
}

TEST_CASE("a standby host that cannot be resumed gives way to a launch") {
  Rig rig{with_standby()};
  rig.run_for(3min);
  rig.weather().force(Fault::sold_out);
  rig.start(1, 8, 1h);
  rig.run_for(5min);
  CHECK_FALSE(rig.host(1).exists());
}

TEST_CASE("a cloud that cannot stop hosts is not asked for ever") {
  Rig rig{with_standby(), frugal(), {.can_stop = false}};
  rig.run_for(30min);
  CHECK(rig.sent(Verb::stop) == 1);
  CHECK(rig.alive() == 0);
}

TEST_CASE("hosts of other owners are neither counted nor touched") {
  Rig rig{one_pool(1)};
  rig.world.create({.owner = "them", .pool = "default", .offering = {"m"}}).cordoned = true;
  rig.start(1, 8, 1min);
  rig.run_for(30min);
  CHECK(rig.alive() == 1);
  CHECK(rig.host(1).exists());
}

}  // namespace ebb::test::life
