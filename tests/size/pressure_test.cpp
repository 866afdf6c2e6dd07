#include "ebb/size/pressure.hpp"

#include <rapidcheck.h>

#include <limits>

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::pressure_test {

/// Ten hosts, with each resource used to the given share.
Load load_of(double cpu, double memory = 0, double disk = 0) {
  const Resources all = test::standard_host * 10;
  return {10, all, {scaled(all.cpu, cpu), scaled(all.memory, memory), scaled(all.disk, disk)}};
}

double pressure(const Load& load) { return PressureAggregator{}.pressure(load); }

TEST_CASE("one resource alone gives its own utilisation as the pressure") {
  CHECK(pressure({}) == 0);
  CHECK(pressure(load_of(0)) == 0);
  CHECK(pressure(load_of(0.5)) == Approx(0.5));
  CHECK(pressure(load_of(0, 0.75)) == Approx(0.75));
  CHECK(pressure(load_of(0, 0, 1)) == Approx(1));
}

TEST_CASE("the tightest resource dominates, and the others still count") {
  CHECK(pressure(load_of(0.1, 0.9, 0.1)) > pressure(load_of(0.6, 0.6, 0.6)));
  CHECK(pressure(load_of(0.5, 0.7, 0.5)) > pressure(load_of(0.1, 0.7, 0.1)));
}

TEST_CASE("pressure is at least each signal, at most one, and never falls as load rises") {
  CHECK(rc::check([] {
    const auto percent = [] { return *rc::gen::inRange(0, 101) / 100.0; };
    const double cpu = percent();
    const double memory = percent();
    const double disk = percent();
    const double now = pressure(load_of(cpu, memory, disk));
    RC_ASSERT(now >= std::max({cpu, memory, disk}) - 1e-5);
    RC_ASSERT(now <= 1.0);
    RC_ASSERT(pressure(load_of(cpu, std::max(memory, percent()), disk)) >= now - 1e-9);
  }));
}

TEST_CASE("host failures, running tasks and queued jobs each add pressure") {
  Load load = load_of(0.5);
  SECTION("failures") { load.host_failures = 3; }
  SECTION("tasks") { load.running_tasks = 300; }
  SECTION("queue") { load.queued.cpu = cpus(64); }
  CHECK(pressure(load) > 0.505);
}

TEST_CASE("a queue with no hosts is full pressure") { CHECK(pressure({.queued = {cpus(1)}}) == 1); }

TEST_CASE("a weight scales its signal") {
  CHECK(PressureAggregator{{.disk = 0}}.pressure(load_of(0, 0, 1)) == 0);
  CHECK(PressureAggregator{{.cpu = 2}}.pressure(load_of(0.25)) == Approx(0.5));
  CHECK(PressureAggregator{{.others = 0}}.pressure(load_of(0.5, 0.25)) == Approx(0.5));
  CHECK_THROWS_WITH(PressureAggregator({.memory = -1}), "memory: must not be negative");
}

TEST_CASE("a user's own pressure signal counts like the rest") {
  const double licences_in_use = 0.9;
  PressureAggregator aggregator;
  aggregator.add_signal([&](const Load&) { return licences_in_use; });
  CHECK(aggregator.pressure(load_of(0)) == Approx(0.9));
  CHECK(aggregator.pressure(load_of(0.5)) > 0.9);
}

TEST_CASE("a signal that is negative or not a number counts for nothing") {
  const double broken = GENERATE(-3.0, std::numeric_limits<double>::quiet_NaN());
  PressureAggregator aggregator;
  aggregator.add_signal([broken](const Load&) { return broken; });
  CHECK(aggregator.pressure(load_of(0.5)) == Approx(0.5));
}

}  // namespace ebb::pressure_test
