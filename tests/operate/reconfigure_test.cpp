#include "support.hpp"

namespace ebb::test::reconfigure {

using namespace std::chrono_literals;

TEST_CASE("a higher limit is used from the next plan") {
  Config config = one_pool();
  config.pools[0].max_hosts = 2;
  Rig rig{lean_depot(), config};
  rig.wait(10min);
  queue_large_jobs(rig, 30);
  REQUIRE(rig.act() == "launch 2");

  config.pools[0].max_hosts = 9;
  config.max_hosts = 5;
  config.pools[0].target_wait = {7s};
  CHECK(rig.scaler.reconfigure(config).empty());
  CHECK(rig.act() == "launch 3");
  CHECK(rig.scaler.status().pools[0].target_wait.wait == 7s);
}

TEST_CASE("a lower limit stops launches and kills nothing") {
  Rig rig;
  for (const char* host : {"a", "b", "c"}) rig.add_busy_host(host, 32, 1h);
  Config config = one_pool();
  config.pools[0].max_hosts = 1;
  REQUIRE(rig.scaler.reconfigure(config).empty());
  queue_large_jobs(rig, 5);
  rig.wait(10min);
  CHECK(rig.plan().empty());
}

TEST_CASE("a host that is past a new max_builds is drained") {
  Rig rig;
  rig.add_busy_host("a", 16, 1h);
  Config config = one_pool();
  config.pools[0].max_builds = 10;
  REQUIRE(rig.scaler.reconfigure(config).empty());
  CHECK(rig.plan().find("cordon a: has started 16 of its 10 jobs") != std::string::npos);
}

TEST_CASE("a configuration that cannot be taken changes nothing") {
  Rig rig;
  Config config = one_pool();
  config.pools[0].max_hosts = 5;
  std::string field;
  SECTION("owner") { config.owner = field = "owner"; }
  SECTION("invalid") {
    config.timeouts.retry = {};
    field = "timeouts.retry";
  }
  SECTION("another host size") {
    config.pools[0].host_types[0].capacity.cpu = cpus(64);
    field = "pools[0].host_types";
  }
  SECTION("another pool") {
    config.pools.push_back(one_pool().pools[0]);
    config.pools[1].name = field = "pools";
  }
  const Problems problems = rig.scaler.reconfigure(config);
  REQUIRE(problems.size() == 1);
  CHECK(problems[0].field == field);
  CHECK(rig.scaler.status().pools[0].max_hosts == 20);
}

}  // namespace ebb::test::reconfigure
