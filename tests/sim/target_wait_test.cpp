#include "replaying.hpp"

namespace ebb::test::target_wait_test {

using std::chrono::days;

const Trace& fortnight() {
  static const Trace trace = sim::synthetic_trace({.seed = 7, .repositories = 12});
  return trace;
}

sim::Scenario aiming_at(WaitTarget target) {
  return {.config = sim::single_pool(cpus(32), target), .warmup = days{4}};
}

Duration since_epoch(const Trace& trace, Duration elapsed) {
  return (trace.jobs.front().queued_at + elapsed).time_since_epoch();
}

/// Host-hours between two times, counted from the first arrival.
double hosts_held(const Trace& trace, const sim::Scenario& scenario, Duration from,
                  Duration until) {
  double hours = 0;
  (void)replay(trace, scenario, default_contender(),
               {.on_tick = [&](Time now, const TickReport&, const sim::Usage& usage) {
                 const Duration elapsed = now - trace.jobs.front().queued_at;
                 if (elapsed >= from && elapsed < until)
                   hours += usage.hosts * to_seconds(scenario.tick) / 3600;
               }});
  return hours;
}

TEST_CASE("the mean wait settles on its target, and a looser one costs less") {
  const sim::Results tight = replay(fortnight(), aiming_at({4s}), default_contender());
  const sim::Results loose = replay(fortnight(), aiming_at({15s}), default_contender());
  CHECK(tight.waits.mean_seconds() == Approx(4).epsilon(0.1));
  CHECK(loose.waits.mean_seconds() <= 15 * 1.1);
  CHECK(loose.waste() < tight.waste());
  CHECK(tight.waits.percentile(1) <= 190s);
  CHECK(tight.target_unreachable == 0s);
}

TEST_CASE("a percentile can be the target") {
  const sim::Results results = replay(fortnight(), aiming_at({30s, 0.95}), default_contender());
  CHECK(1 - results.waits.share_under(31s) == Approx(0.05).epsilon(0.15));
}

TEST_CASE("no fixed amount of spare room gives as short a wait for as little waste") {
  const bool spread = GENERATE(false, true);
  const auto run = [spread](const sim::Contender& contender) {
    return replay(fortnight(), aiming_at({5s}), spread ? contender.placed_by(Spread{}) : contender);
  };
  const sim::Results ours = run(default_contender());
  CHECK(ours.waits.mean_seconds() <= 5.5);
  for (const double spare_hosts : {0.125, 0.25, 0.375, 0.5, 0.75}) {
    const sim::Results fixed = run(on_demand(spare_hosts));
    CAPTURE(spare_hosts, fixed.waits.mean_seconds(), *fixed.waste(), *ours.waste());
    CHECK((fixed.waits.mean_seconds() > ours.waits.mean_seconds() || fixed.waste() > ours.waste()));
  }
}

TEST_CASE("standby hosts hold the target for less") {
  sim::Scenario scenario = aiming_at({3s});
  const sim::Results without = replay(fortnight(), scenario, default_contender());
  scenario.config.pools[0].standby = Standby{30s, 0.03};
  const sim::Results with = replay(fortnight(), scenario, default_contender());
  CHECK(with.hours.standby > 0);
  CHECK(with.waits.mean_seconds() <= 3.3);
  CHECK(with.waste() < without.waste());
}

TEST_CASE("with no history it holds little more than the work needs") {
  Trace trace;
  for (Duration at{}; at < 1h; at += 30s) add_jobs(trace, at, 10min);
  const sim::Results results =
      replay(trace, {.config = sim::single_pool(cpus(32), {5s})}, default_contender());
  // Twenty jobs run at once, on three hosts.
  CHECK(results.peak_hosts <= 5);
  CHECK(results.waits.percentile(0.8) == 0s);
}

TEST_CASE("hosts that take one job each are launched ahead, but not beyond a limit on jobs") {
  Trace trace;
  for (Duration at{}; at < 12h; at += 5s) add_jobs(trace, at, 10min);
  sim::Scenario scenario{.config = sim::single_pool(cpus(4), {15s}), .warmup = 6h};
  scenario.config.pools[0].max_builds = 1;
  CHECK(replay(trace, scenario, default_contender()).waits.mean_seconds() < 20);
  scenario.config.max_jobs = 10;
  CHECK(replay(trace, scenario, default_contender()).peak_hosts <= 20);
}

TEST_CASE("it lets every host go when the work stops") {
  Trace trace = sim::synthetic_trace({.repositories = 12, .span = days{3}});
  add_jobs(trace, since_epoch(trace, days{6}), 1min);
  CHECK(hosts_held(trace, {.config = sim::single_pool(cpus(32), {5s})}, days{5}, days{6}) == 0);
}

TEST_CASE("a huge burst is served in one boot, and soon forgotten") {
  const Duration burst = days{8} + 10h;
  Trace trace = fortnight();
  add_jobs(trace, since_epoch(trace, burst), 10min, 4, 5000);
  CHECK(replay(trace, aiming_at({5s}), default_contender()).waits.percentile(1) <= 190s);
  const double usual = hosts_held(fortnight(), aiming_at({5s}), burst + 2h, burst + 26h);
  CHECK(hosts_held(trace, aiming_at({5s}), burst + 2h, burst + 26h) < 1.15 * usual);
}

TEST_CASE("waits that an outage caused buy no spare room afterwards") {
  sim::Scenario scenario = aiming_at({5s});
  const Duration over = days{8} + 14h;
  const double usual = hosts_held(fortnight(), scenario, over + 3h, over + 27h);
  scenario.sold_out = {{.from = over - 8h, .until = over}};
  CHECK(hosts_held(fortnight(), scenario, over + 3h, over + 27h) < 1.05 * usual);
}

TEST_CASE("it says when the target cannot be met, and stops adding spare room") {
  Trace trace;
  sim::Random random{1};
  for (Duration at{}; at < days{20}; at += std::chrono::minutes{random.between(300, 900)})
    add_jobs(trace, at, 5min, 4, 800);
  const sim::Scenario scenario = aiming_at({1s});
  CHECK(replay(trace, scenario, default_contender()).target_unreachable > days{10});
  CHECK(hosts_held(trace, scenario, days{15}, days{19}) <
        1.25 * hosts_held(trace, scenario, days{7}, days{11}));
}

}  // namespace ebb::test::target_wait_test
