#include "control/rig.hpp"

namespace ebb::test::cluster {

Config three_pools() {
  const auto pool = [](const char* name, const char* architecture) {
    PoolConfig config = one_pool().pools[0];
    config.name = name;
    config.host_types[0].architecture = architecture;
    return config;
  };
  Config config{.owner = "us",
                .pools = {pool("x86", "x86_64"), pool("arm", "arm64"), pool("gpu", "x86_64")}};
  config.pools[2].labels = {"gpu", "large"};
  return config;
}

Config with_storage(int slots) {
  Config config = one_pool();
  config.pools[0].needs_storage = true;
  config.pools[0].host_types[0].zones = {"a", "b"};
  config.storage = {.host_types = {{.name = "disk", .zones = {"a", "b"}, .slots = slots}},
                    .max_hosts = 10};
  return config;
}

TEST_CASE("a job goes to the first pool with its architecture and labels") {
  Rig rig{three_pools()};
  const auto pool_for = [&rig](const char* architecture, std::vector<std::string> labels) {
    rig.world.submit(
        {.needs = {cpus(8)}, .architecture = architecture, .labels = std::move(labels)}, 1h);
    const auto before = rig.launched();
    rig.run_for(90s);
    return rig.launched() == before + 1 ? rig.world.machines.back().tags.pool : "none";
  };
  CHECK(pool_for("", {}) == "x86");
  CHECK(pool_for("arm64", {}) == "arm");
  CHECK(pool_for("x86_64", {"gpu"}) == "gpu");
  CHECK(pool_for("arm64", {"gpu"}) == "none");
  CHECK(pool_for("riscv", {}) == "none");
  rig.run_for(10min);
  CHECK(rig.noticed(Notice::Kind::job_fits_no_pool) == 2);
}

TEST_CASE("a pool of mixed architectures is refused") {
  Config config = three_pools();
  config.pools[0].host_types.push_back({"other", {cpus(8)}, {}, "arm64"});
  CHECK_THROWS_WITH(Rig{config},
                    "pools[0].host_types[1].architecture: a pool has one architecture; give this "
                    "type a pool of its own");
}

TEST_CASE("a pool that is full of small hosts makes way for a large job") {
  Config config = one_pool(2, {host_type("small", 4, 1), host_type("large", 16, 9)});
  config.pools[0].min_hosts = 2;
  Rig rig{config};
  rig.run_for(10min);
  rig.submit(1, 16, 1h);
  rig.run_for(3min);
  CHECK(rig.waiting() == 0);
  CHECK(rig.launched() == 3);
}

TEST_CASE("a pool does not keep a shared limit from another's job") {
  Config config = three_pools();
  config.max_hosts = config.pools[0].min_hosts = 2;
  Rig rig{config};
  rig.run_for(10min);
  rig.world.submit({.needs = {cpus(1)}, .architecture = "arm64"}, 5min);
  rig.run_for(3min);
  CHECK(rig.waiting() == 0);
  rig.run_for(10min);
  CHECK(rig.alive() == 2);
  CHECK(rig.launched() == 4);
}

TEST_CASE("a refusal backs off as widely as its scope, and the fallback is sent at once") {
  // The first is refused. Each of the others shares one thing less with it than the one before.
  const auto offer = [](const char* type, const char* zone, Market market, double price) {
    HostType host = host_type(type, 8, price);
    host.zones = {zone};
    host.market = market;
    return host;
  };
  const auto [scope, fallback] = GENERATE(table<Scope, Offering>({
      {Scope::offering, {"m", "a", Market::on_demand}},
      {Scope::market, {"m", "a", Market::on_demand}},
      {Scope::type, {"c", "a", Market::spot}},
      {Scope::zone, {"c", "b", Market::spot}},
  }));
  std::vector types{offer("m", "a", Market::spot, 1), offer("m", "a", Market::on_demand, 2),
                    offer("c", "a", Market::spot, 3), offer("c", "b", Market::spot, 4)};
  if (scope == Scope::market) types[1].hourly_price = money(5);
  Rig rig{one_pool(20, types)};
  rig.cloud.sold_out = [refusal = std::optional{scope}](const Offering&) mutable {
    return std::exchange(refusal, std::nullopt);
  };
  const Time refused_at = rig.world.now;
  rig.submit(1, 8, 1h);
  rig.tick();
  REQUIRE(rig.sent(Verb::launch) == 2);
  CHECK(rig.host(1).tags.offering == fallback);

  REQUIRE(rig.scaler().capacity_events().size() == 1);
  const CapacityEvent& event = rig.scaler().capacity_events().front();
  CHECK(event.at == refused_at);
  CHECK(event.offering == Offering{"m", "a", Market::spot});
  CHECK(event.scope == scope);
}

TEST_CASE("a quota pauses every launch, and is reported") {
  Rig rig{one_pool(20, {host_type("a", 8, 1), host_type("b", 8, 2)})};
  rig.cloud.sold_out = [](const Offering&) { return Scope::everything; };
  rig.submit(1, 8, 1h);
  rig.run_for(30min);
  CHECK(rig.sent(Verb::launch) <= 9);
  CHECK(rig.noticed(Notice::Kind::no_capacity) > 0);
}

TEST_CASE("throttling is not taken for a lack of capacity") {
  Rig rig{one_pool(20, {host_type("cheap", 8, 1), host_type("dear", 8, 2)})};
  rig.weather().force(Fault::throttled);
  rig.start(1, 8, 1h);
  CHECK(rig.host(1).tags.offering.type == "cheap");
  CHECK(rig.scaler().capacity_events().empty());
}

TEST_CASE("a lost storage host takes its compute hosts with it, and they are replaced") {
  Rig rig{with_storage(2)};
  rig.start(2, 8, 1h);
  REQUIRE(rig.host(3).tags.parent == HostId{1});
  rig.world.shut_down(rig.host(1), CloudState::terminated);
  rig.run_for(3min);
  CHECK(rig.waiting() == 0);
  rig.run_for(6min);
  CHECK_FALSE(rig.host(2).exists());
  CHECK_FALSE(rig.host(3).exists());
  CHECK(rig.alive() == 3);
}

TEST_CASE("a host whose storage was lost before a restart is drained") {
  Rig rig{with_storage(2), frugal(), {.lists_the_terminated = false, .outlives_storage = true}};
  rig.start(1, 8, 1h);
  rig.world.shut_down(rig.host(1), CloudState::terminated);
  rig.restart();
  rig.run_for(6min);
  CHECK(rig.host(2).cordoned);
}

TEST_CASE("a storage host stays while a launch on it may yet arrive") {
  Rig rig{with_storage(2)};
  rig.submit(1, 8, 1h);
  rig.network.meanwhile = [&rig] {
    rig.weather().set(Fault::lost_request, rig.alive() > 0 ? 1 : 0);
  };
  rig.tick();
  rig.world.finish(1, Conclusion::cancelled);
  rig.run_for(5min);
  CHECK(rig.sent(Verb::terminate) == 0);
  rig.network.meanwhile = {};
  rig.weather().calm();
  rig.run_for(5min);
  CHECK(rig.launched() == 1);
  CHECK(rig.alive() == 0);
}

}  // namespace ebb::test::cluster
