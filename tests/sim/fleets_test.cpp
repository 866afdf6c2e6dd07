#include <map>
#include <set>

#include "replaying.hpp"

namespace ebb::test::fleets_test {

using Kind = sim::Happening::Kind;

HostType priced(const std::string& name, int size, double price,
                std::vector<std::string> zones = {}) {
  return {.name = name,
          .capacity = {.cpu = cpus(size)},
          .hourly_price = money(price),
          .zones = std::move(zones)};
}

sim::Scenario pool_of(std::vector<HostType> types) {
  sim::Scenario scenario{.config = sim::single_pool(cpus(1), {5s})};
  scenario.config.pools[0].host_types = std::move(types);
  return scenario;
}

/// Four slots to a storage host, at half the price of the first type and in its zones.
sim::Scenario with_storage(sim::Scenario scenario) {
  PoolConfig& pool = scenario.config.pools[0];
  pool.needs_storage = true;
  scenario.config.storage = {
      .host_types = {{.name = "disks",
                      .hourly_price = scaled(pool.host_types[0].hourly_price, 0.5),
                      .zones = {"a", "b", "c"},
                      .slots = 4}},
      .max_hosts = 1000};
  return scenario;
}

/// The figures end at the last arrival.
void end_at(Trace& trace, Duration end) { add_jobs(trace, end, 1s); }

const Trace& working_days() {
  static const Trace trace = sim::synthetic_trace({.span = 48h});
  return trace;
}

/// The default autoscaler over a synthetic fortnight, less four days to learn in.
sim::Usage hours_of(sim::Scenario scenario) {
  static const Trace fortnight = sim::synthetic_trace();
  scenario.warmup = 96h;
  return replay(fortnight, scenario, default_contender()).hours;
}

TEST_CASE("jobs reach pools by architecture and labels, and each is paid for at its own price") {
  sim::Scenario scenario = pool_of({priced("x86", 4, 36)});
  std::vector<PoolConfig>& pools = scenario.config.pools;
  pools[0].host_types[0].architecture = "x86_64";
  pools.resize(3, pools[0]);
  pools[1].name = "arm";
  pools[1].host_types = {priced("arm", 4, 18)};
  pools[1].host_types[0].architecture = "arm64";
  pools[2].name = "gpu";
  pools[2].labels = {"gpu"};
  pools[2].host_types[0].hourly_price = money(360);

  Trace trace;
  for (const Duration runs : {20s, 120s, 220s, 1s}) add_jobs(trace, 0s, runs);
  trace.kinds[1].architecture = "arm64";
  trace.kinds[2].labels = {"gpu"};
  trace.kinds[3].labels = {"tpu"};
  end_at(trace, 1h);
  std::map<std::size_t, std::string> ran_in;
  const sim::Results results =
      replay(trace, scenario, on_demand(), {.on_event = [&](const sim::Happening& what) {
               if (what.kind == Kind::start) ran_in[*what.job] = what.host->launch.pool;
             }});
  CHECK(ran_in ==
        std::map<std::size_t, std::string>{{0, "default"}, {1, "arm"}, {2, "gpu"}, {4, "default"}});
  CHECK(results.unplaceable == 1);
  CHECK(results.hours.cost == Approx((200 * 36 + 300 * 18 + 400 * 360) / 3600.0));
}

TEST_CASE("a host is billed for the minimum, and then by the step") {
  sim::Scenario scenario = pool_of({priced("only", 4, 6)});
  scenario.config.billing = {.minimum = 30min, .step = 10min};
  const auto [runs, billed_minutes] = GENERATE(std::pair{1min, 30}, std::pair{38min, 50});
  Trace trace;
  add_jobs(trace, 0s, runs);
  end_at(trace, 2h);
  CHECK(replay(trace, scenario, on_demand()).hours.cost == Approx(billed_minutes * 6 / 60.0));
}

TEST_CASE("storage hosts count in the cost, and their free slots as unused") {
  Trace trace;
  add_jobs(trace, 0s, 57min, 4, 5);
  end_at(trace, 2h);
  const sim::Results results =
      replay(trace, with_storage(pool_of({priced("only", 4, 10, {"a", "b"})})), on_demand());
  // Five hosts and two storage hosts for an hour. Storage may outlast its hosts by a tick.
  CHECK(results.hours.cost == Approx(5 * 10 + 2 * 5).margin(0.03));
  CHECK(results.hours.unused_slots == Approx(3).margin(0.03));
}

TEST_CASE("storage is opened in the zone where compute is cheapest") {
  Trace trace;
  add_jobs(trace, 0s, 1min);
  std::set<std::string> zones;
  replay(trace, with_storage(pool_of({priced("c", 4, 10, {"a"}), priced("c", 4, 8, {"b"})})),
         on_demand(), {.on_event = [&](const sim::Happening& what) {
           if (what.kind == Kind::launch) zones.insert(what.host->launch.offering.zone);
         }});
  CHECK(zones == std::set<std::string>{"b"});
}

TEST_CASE("packing slots leaves under half as many unused as ignoring them, and costs less") {
  sim::Scenario scenario = with_storage(pool_of({priced("c32", 32, 34, {"a", "b", "c"})}));
  const sim::Usage packed = hours_of(scenario);
  scenario.config.storage.pack_slots = false;
  const sim::Usage blind = hours_of(scenario);
  CHECK(packed.unused_slots < blind.unused_slots / 2);
  CHECK(packed.cost < blind.cost);
}

TEST_CASE("a pool of three sizes costs less than any of them alone") {
  const auto cost_with = [](const std::vector<int>& sizes) {
    std::vector<HostType> types;
    types.reserve(sizes.size());
    for (const int size : sizes) types.push_back(priced(std::to_string(size), size, size + 2));
    return hours_of(pool_of(types)).cost;
  };
  CHECK(cost_with({16, 32, 64}) < std::min({cost_with({16}), cost_with({32}), cost_with({64})}));
}

struct Outage {
  static constexpr Duration from = 32h;
  static constexpr Duration until = from + 6h;

  explicit Outage(sim::Scenario scenario) {
    scenario.sold_out = {{.type = "preferred", .zone = "a", .from = from, .until = until}};
    const Time start = working_days().jobs.front().queued_at;
    const auto note = [&](const sim::Happening& what) {
      if (what.kind != Kind::launch || what.host->launch.role != Role::compute) return;
      const Offering& offering = what.host->launch.offering;
      if (offering.type != "preferred" || offering.zone != "a") last_fallback = what.time - start;
    };
    results = replay(working_days(), scenario, default_contender(), {.on_event = note});
  }

  sim::Results results;
  Duration last_fallback{};
};

TEST_CASE("a pool falls back at once from an offering that is sold out, and returns to it") {
  const std::vector<HostType> types = GENERATE(
      std::vector{priced("other", 32, 40, {"a"}), priced("preferred", 32, 34, {"a"})},
      std::vector{priced("preferred", 32, 36, {"b", "c"}), priced("preferred", 32, 34, {"a"})});
  const bool storage = GENERATE(false, true);
  const Outage outage{storage ? with_storage(pool_of(types)) : pool_of(types)};
  CHECK(outage.results.waits.percentile(1) <= 2 * 180s + 1min);
  CHECK(outage.last_fallback > Outage::from);
  CHECK(outage.last_fallback < Outage::until + 5min);
  CHECK(outage.results.refusals.size() == 1);
  CHECK(outage.results.refusals.contains("a"));
}

TEST_CASE("told to wait for a zone with free slots, a pool launches nowhere else") {
  sim::Scenario scenario = with_storage(pool_of({priced("preferred", 32, 34, {"a", "b", "c"})}));
  scenario.config.storage.wait_for_zone = true;
  const Outage outage{scenario};
  CHECK(outage.last_fallback == 0s);
  CHECK(outage.results.waits.percentile(1) > 30min);
  CHECK(outage.results.jobs == std::ssize(working_days().jobs));
}

}  // namespace ebb::test::fleets_test
