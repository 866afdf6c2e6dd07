#include "ebb/predict/fingerprint.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace ebb::depot_test {

using namespace std::chrono_literals;
using test::Rig;

const JobKeys suite = job_keys({.repository = "shop", .name = "test"});

std::optional<Duration> estimate_on(const Rig& rig, const HostId& host) {
  return rig.scaler.host(host)->jobs.front().prediction.estimate;
}

void run_suite(Rig& rig, Job job, Duration takes) {
  job.keys = suite;
  rig.start(job, "B");
  rig.wait(takes);
  rig.finish(job.id);
}

TEST_CASE("Depot's example, from cordon to termination") {
  Rig rig;
  rig.add_busy_host("A", 1, 90min);
  rig.add_busy_host("B", 8, 3min);
  CHECK(rig.plan() == "cordon B: surplus, and expected to empty in 3 min");
  CHECK(rig.act() == "cordon B");

  rig.wait(3min);
  CHECK(rig.act().empty());
  for (int i = 0; i < 8; ++i) rig.finish("B" + std::to_string(i));
  rig.list();
  CHECK(rig.act() == "terminate B");
}

TEST_CASE("after a timeout a second drain starts while the first goes on") {
  Rig rig;
  rig.add_busy_host("A", 1, 1h);
  rig.add_busy_host("B", 1, 2h);
  rig.add_busy_host("C", 1, 3h);
  rig.add_busy_host("D", 1, 4h);
  CHECK(rig.act() == "cordon A");

  rig.wait(presets::depot_drain_rules.timeout - 1s);
  CHECK(rig.act().empty());
  CHECK(rig.scaler.why_kept("B") == Reason{Why::drain_limit, 1, 1});

  rig.wait(1s);
  CHECK(rig.act() == "cordon B");
  CHECK(rig.scaler.host("A")->phase == Phase::draining);
  rig.wait(5min);
  CHECK(rig.act().empty());
}

TEST_CASE("the estimate is attached when a job starts, and later runs do not change it") {
  Rig rig;
  rig.add_host("A");
  rig.add_host("B");
  run_suite(rig, {.id = 1}, 20min);
  rig.wait(1h);
  rig.start({.id = 2, .keys = suite}, "A");
  CHECK(estimate_on(rig, "A") == 20min);

  run_suite(rig, {.id = 3}, 45min);
  rig.wait(1h);
  rig.start({.id = 4, .keys = suite}, "B");
  CHECK(estimate_on(rig, "A") == 20min);
  CHECK(estimate_on(rig, "B") == 45min);
}

TEST_CASE("a caller's estimate replaces the learned one, and open-ended work has none") {
  Rig rig;
  rig.add_host("A");
  rig.add_host("B");
  run_suite(rig, {.id = 1}, 20min);
  run_suite(rig, {.id = 2, .open_ended = true}, 9h);
  rig.wait(1h);
  CHECK(rig.scaler.estimator().predict(suite, rig.now).estimate == 20min);

  rig.start({.id = 3, .keys = suite, .estimate = 7min}, "A");
  rig.start({.id = 4, .keys = suite, .open_ended = true}, "B");
  CHECK(estimate_on(rig, "A") == 7min);
  CHECK_FALSE(estimate_on(rig, "B"));
}

TEST_CASE("a job whose tests fail says nothing about its host") {
  Rig rig;
  rig.add_busy_host("A", 6, 1min);
  rig.wait(1min);
  for (int i = 0; i < 5; ++i) rig.finish("A" + std::to_string(i), Conclusion::failure);
  CHECK(rig.scaler.host("A")->recent_failures == 0);
  CHECK(rig.plan().empty());

  rig.scaler.observe(HostFailed{"A", rig.now});
  rig.scaler.observe(HostFailed{"A", rig.now});
  CHECK(rig.plan() == "launch 1 x metal for pool default: pressure 1.00 is above 0.80");
}

TEST_CASE("a job that is held or cancelled is not demand") {
  Rig rig;
  const Job job{.id = 1, .needs = {cpus(4)}};
  rig.scaler.observe(JobQueued{job, rig.now});
  CHECK_FALSE(rig.plan().empty());
  rig.scaler.observe(JobHeld{job.id, rig.now});
  CHECK(rig.plan().empty());
  rig.scaler.observe(JobQueued{job, rig.now});
  CHECK_FALSE(rig.plan().empty());
  rig.finish(job.id, Conclusion::cancelled);
  CHECK(rig.plan().empty());
}

}  // namespace ebb::depot_test
