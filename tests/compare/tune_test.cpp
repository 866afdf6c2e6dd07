#include <cmath>
#include <vector>

#include "ebb/sim/compare.hpp"
#include "sim/replaying.hpp"

namespace ebb::test::tune_test {

struct Bench {
  [[nodiscard]] sim::Tuning tune(const sim::Family& family, unsigned threads = 2) const {
    sim::Replayer replayer{workload, scenario, {.threads = threads}};
    return sim::tune(replayer, family);
  }
  [[nodiscard]] sim::Family karpenter() const {
    return sim::peer_entrant(sim::peers().at(1), sim::Placement::pack(), scenario, scale)
        .family.value();
  }
  PoolConfig& pool() { return scenario.config.pools.front(); }

  Trace trace = sim::synthetic_trace({.repositories = 10, .span = 24h});
  sim::Scenario scenario{.config = sim::single_pool(cpus(16), {10s})};
  sim::Workload workload{trace, scenario};
  sim::FleetScale scale = sim::FleetScale::of(workload, scenario);
};

TEST_CASE_METHOD(Bench, "the best is the cheapest point that meets the target") {
  pool().target_wait = GENERATE(WaitTarget{10s}, WaitTarget{30s, 0.95});
  const WaitTarget target = pool().target_wait;
  const sim::Tuning tuning = tune(karpenter());
  CHECK(tuning.best.results.waits.seconds_against(target) <= to_seconds(target.wait));
  CHECK(tuning.best.results.waste() == tuning.best.point.waste);
  CHECK(std::ssize(tuning.points) / 2 < sim::usual_replays);
  for (const sim::Point& point : tuning.points) {
    if (point.waste < tuning.best.point.waste) CHECK(point.wait_seconds > to_seconds(target.wait));
  }
}

TEST_CASE_METHOD(Bench, "the search comes close to the best of a grid many times its size") {
  const sim::Family family = karpenter();
  sim::Replayer replayer{workload, scenario};
  sim::Tuning grid;
  for (const double fixed : {0.0, 0.5, 1.0}) {
    for (const double idle : {0.0, 60.0, 180.0, 600.0}) {
      for (int tenths = 0; tenths <= 30; tenths += 2)
        grid.add(try_out(replayer, family.make(tenths / 10.0, std::vector{fixed, idle, 1.0})));
    }
  }
  REQUIRE(grid.best.point.meets_target);
  CHECK(tune(family).best.point.expense() < 1.05 * grid.best.point.expense());
}

TEST_CASE_METHOD(Bench, "the number of threads changes nothing") {
  const sim::Tuning alone = tune(karpenter(), 1);
  const sim::Tuning together = tune(karpenter(), 8);
  CHECK(alone.best.point.settings == together.best.point.settings);
  CHECK(std::ranges::equal(alone.points, together.points, {}, &sim::Point::settings,
                           &sim::Point::settings));
}

TEST_CASE_METHOD(Bench, "a target out of reach gives the closest point, marked as a miss") {
  pool().max_hosts = 2;
  const sim::Tuning tuning = tune(karpenter());
  CHECK_FALSE(tuning.best.point.meets_target);
  for (const sim::Point& point : tuning.points)
    CHECK(point.wait_seconds >= tuning.best.point.wait_seconds);
}

TEST_CASE_METHOD(Bench, "a target that needs no spare room gets none") {
  pool().target_wait = {1h};
  const sim::Settings settings = tune(karpenter()).best.point.settings;
  CHECK(settings.at(0) == sim::Setting{"spare_hosts", 0.0});
  CHECK(settings.at(1) == sim::Setting{"spare_share", 0.0});
}

TEST_CASE_METHOD(Bench, "where hosts can be stopped, how many to keep is one more knob") {
  pool().standby = Standby{};
  sim::Replayer replayer{workload, scenario};
  const auto keeping = [&](double hosts) {
    return try_out(replayer, karpenter().make(0, std::vector{0.0, 0.0, 1.0, hosts})).results;
  };
  CHECK(keeping(0).hours.standby == 0);
  CHECK(keeping(3).waits.mean_seconds() < keeping(0).waits.mean_seconds() / 2);

  pool().standby = Standby{.hosts = 2};
  CHECK(karpenter().knobs.size() == 3);
}

TEST_CASE("with prices, the cheaper point wins though it wastes more") {
  const sim::Point cheap{.waste = 0.5, .cost = 10, .meets_target = true};
  const sim::Point lean{.waste = 0.3, .cost = 12, .meets_target = true};
  const sim::Point late{.waste = 0.1, .cost = 5, .wait_seconds = 99};
  CHECK(cheap.beats(lean));
  CHECK(lean.beats(late));
}

TEST_CASE("a fleet's scale is what its jobs would fill with no waiting") {
  Trace trace;
  add_jobs(trace, 0s, 5h, 32, 4);
  add_jobs(trace, 10h, 1h, 16);
  const sim::Scenario scenario{.config = sim::single_pool(cpus(32))};
  const auto scale = sim::FleetScale::of({trace, scenario}, scenario);
  CHECK(scale.peak_hosts == 4);
  CHECK(std::abs(scale.mean_hosts - 2) < 0.001);
}

}  // namespace ebb::test::tune_test
