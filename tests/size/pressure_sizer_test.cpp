#include "ebb/size/pressure_sizer.hpp"

#include <rapidcheck.h>

#include <array>

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::pressure_sizer_test {

using namespace std::chrono_literals;
using test::noon;
using test::standard_host;

PoolView pool_of(int hosts, const Resources& used) {
  return {.now = noon,
          .host_size = standard_host,
          .open = {.hosts = hosts, .capacity = standard_host * hosts, .used = used}};
}

bool grows(const Demand& demand, const PoolView& pool) {
  return !fits(demand.capacity.low, pool.serving_capacity());
}

bool shrinks(const Demand& demand, const PoolView& pool) {
  return demand.max_releases > 0 &&
         fits(demand.capacity.high, pool.serving_capacity() - standard_host);
}

TEST_CASE("a pool grows above one threshold, shrinks below the other and holds between") {
  const auto [used, why] = GENERATE(table<int, Why>(
      {{272, Why::high_pressure}, {224, Why::steady_pressure}, {160, Why::low_pressure}}));
  const PoolView pool = pool_of(10, {cpus(used)});
  const Demand demand = PressureSizer{}.size(pool);
  CHECK(demand.reason.why == why);
  CHECK(demand.reason.value == Approx(used / 320.0));
  CHECK(grows(demand, pool) == (why == Why::high_pressure));
  CHECK(shrinks(demand, pool) == (why == Why::low_pressure));
}

TEST_CASE("booting hosts relieve pressure, so that it is not answered twice") {
  PoolView pool = pool_of(10, {cpus(272)});
  pool.booting = {.hosts = 1, .capacity = standard_host};
  CHECK_FALSE(grows(PressureSizer{}.size(pool), pool));
}

TEST_CASE("pressure changes nothing during the cooldown") {
  PoolView pool = pool_of(10, {cpus(GENERATE(272, 32))});
  (GENERATE(true, false) ? pool.last_grown : pool.last_shrunk) = noon - 59s;
  const Demand waiting = PressureSizer{}.size(pool);
  CHECK(waiting.reason.why == Why::cooling_down);
  CHECK_FALSE((grows(waiting, pool) || shrinks(waiting, pool)));

  pool.now += 1s;
  const Demand after = PressureSizer{}.size(pool);
  CHECK((grows(after, pool) || shrinks(after, pool)));
}

TEST_CASE("queued jobs do not wait for the cooldown") {
  const std::array queue{Shape{{cpus(16)}, 20}};
  PoolView pool = pool_of(10, {cpus(160)});
  pool.queue = queue;
  pool.last_grown = noon;
  const Demand demand = PressureSizer{}.size(pool);
  CHECK(total_count(demand.jobs) == 20);
  CHECK(grows(demand, pool));
}

TEST_CASE("spare hosts are launched and kept, and are given as the reason") {
  const PressureSizer sizer{{.spare_hosts = 2}};
  const int hosts = GENERATE(0, 1, 2, 3);
  const PoolView pool = pool_of(hosts, {});
  const Demand demand = sizer.size(pool);
  CHECK(grows(demand, pool) == (hosts < 2));
  CHECK(shrinks(demand, pool) == (hosts > 2));
  CHECK(demand.reason.why == (hosts > 2 ? Why::low_pressure : Why::spare_room));
}

TEST_CASE("very low pressure releases hosts faster") {
  const PressureSizer sizer{{.step_down = 2, .fast_scale_down = 0.2, .fast_step_down = 5}};
  CHECK(sizer.size(pool_of(10, {cpus(96)})).max_releases == 2);
  CHECK(sizer.size(pool_of(10, {cpus(32)})).max_releases == 5);
}

TEST_CASE("under a steady load, a release is never followed by a launch") {
  const PressureSizer sizer{{.scale_down = 0.75, .spare_hosts = 0}};
  CHECK(rc::check([&] {
    const int hosts = *rc::gen::resize(100, rc::gen::inRange(2, 9));
    const double share = *rc::gen::resize(100, rc::gen::inRange(30, 75)) / 100.0;
    const Resources used = scaled(standard_host * hosts, share);
    const PoolView before = pool_of(hosts, used);
    const PoolView after = pool_of(hosts - 1, used);
    RC_ASSERT_FALSE(shrinks(sizer.size(before), before) && grows(sizer.size(after), after));
  }));
}

TEST_CASE("thresholds that cross are refused") {
  CHECK_THROWS_WITH(PressureSizer({.scale_up = 0.5, .scale_down = 0.7}),
                    "scale_down: must be above zero and at most scale_up");
}

}  // namespace ebb::pressure_sizer_test
