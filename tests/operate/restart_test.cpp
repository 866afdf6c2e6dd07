#include <string>
#include <vector>

#include "support.hpp"

namespace ebb::test::restart {

using namespace std::chrono_literals;

/// Wants one more spare host for every plan that it has seen, and shows what it was told.
struct Growing {
  int plans = 0;
  Time* told = nullptr;

  Demand size(const PoolView& pool) {
    if (told) *told = pool.now;
    const Resources room = pool.host_size * ++plans;
    return {.capacity = {room, room}};
  }
  template <class Archive>
  void archive(Archive& a) {
    a(plans);
  }
};

AnyPolicies growing(Time* told = nullptr) {
  return type_erased(lean_depot().with_sizer(Growing{0, told}));
}

/// Replaces the autoscaler with one that has seen nothing yet.
void start_again(Rig& rig, const Config& config = one_pool(),
                 const AnyPolicies& policies = lean_depot()) {
  rig.scaler = AnyAutoscaler{config, policies, LastRun{}};
}

TEST_CASE("a restart keeps runtimes, what the sizer knows, and the measured boot time") {
  Rig rig{growing(), one_pool(), LastRun{}};
  REQUIRE(rig.act() == "launch 1");
  rig.now += 100s;
  rig.scaler.observe(HostReady{"new0", rig.now});
  rig.start({.id = 1, .keys = keys_of(7)}, "new0");
  rig.now += 5min;
  rig.finish(1);
  const Duration boot_time = rig.scaler.status().pools[0].boot_time;
  REQUIRE(boot_time < 3min);
  const SavedHistory saved = rig.scaler.save_history();

  start_again(rig, one_pool(), growing());
  REQUIRE(rig.scaler.restore(saved, rig.now));
  CHECK(rig.scaler.estimator().predict(keys_of(7), rig.now).estimate == 5min);
  CHECK(rig.scaler.status().pools[0].boot_time == boot_time);
  rig.cloud.hosts.clear();
  rig.list();
  CHECK(rig.act() == "launch 2");
}

TEST_CASE("history is used only by the kind of part that saved it") {
  Rig rig{growing(), one_pool(), LastRun{}};
  rig.scaler.estimator().record({keys_of(7), 5min});
  const SavedHistory saved = rig.scaler.save_history();

  CHECK_FALSE(Rig{}.scaler.restore(saved, noon));
  Config renamed = one_pool();
  renamed.pools[0].name = GENERATE("default", "other");
  renamed.pools[0].boot_time = 1min;
  start_again(rig, renamed);
  REQUIRE(rig.scaler.restore(saved, noon));
  CHECK(rig.scaler.estimator().predict(keys_of(7), noon).estimate == 5min);
  CHECK(rig.scaler.status().pools[0].boot_time == 1min);
}

TEST_CASE("time does not run backwards across a restart") {
  Time told{};
  Rig rig{growing(), one_pool(), LastRun{}};
  const SavedHistory history = rig.scaler.save_history();
  const SavedLaunches launches = rig.scaler.save_launches();
  start_again(rig, one_pool(), growing(&told));
  rig.scaler.restore(launches, noon - 1h);
  REQUIRE(rig.scaler.restore(history, noon - 1h));
  std::ignore = rig.scaler.plan(noon - 1h + 10s);
  CHECK(told == noon + 10s);
}

/// Settled after its own start, with a secret, and with more work than its 20 hosts can take.
struct Overloaded : Rig {
  Overloaded() : Rig{lean_depot(), config()} { wait(10min); }

  static Config config() {
    Config config = one_pool();
    config.pools[0].launch_options = {{"password", "hunter2"}};
    return config;
  }

  Action commit_launch(int jobs) {
    queue_large_jobs(*this, jobs);
    Action action = scaler.plan(now).actions.at(0);
    REQUIRE(scaler.commit(action, now));
    return action;
  }

  void crash(const SavedLaunches& saved, Duration downtime) {
    SavedLaunches loaded;
    REQUIRE(from_bytes(to_bytes(saved), loaded));
    now += downtime;
    start_again(*this, config());
    scaler.restore(loaded, now);
    list();
  }

  [[nodiscard]] int hosts_counted() const {
    const PoolStatus pool = scaler.status().pools[0];
    return pool.hosts_requested + pool.hosts[static_cast<std::size_t>(Phase::booting)];
  }
};

TEST_CASE_METHOD(Overloaded, "a launch under way at a crash is counted, and retried unchanged") {
  const Action sent = commit_launch(30);
  REQUIRE(sent.launch.count == 20);
  const SavedLaunches saved = scaler.save_launches();
  CHECK(to_bytes(saved).find("hunter2") == std::string::npos);

  crash(saved, 5s);
  CHECK(plan().empty());
  wait(30s);
  const Plan retry = scaler.plan(now);
  REQUIRE(retry.actions.size() == 1);
  CHECK(retry.actions[0].launch == sent.launch);
}

TEST_CASE_METHOD(Overloaded, "hosts that listings do not show yet still count after a crash") {
  const Action first = commit_launch(3);
  scaler.record(first, Outcome::done({"a", 7, "7"}), now);
  const int second = commit_launch(3).launch.count;
  crash(scaler.save_launches(), 5s);
  CHECK(hosts_counted() == first.launch.count + second);
  CHECK((scaler.host("a") && scaler.host(7) && scaler.host("7")));

  queue_large_jobs(*this, 30);
  const int headroom = 20 - hosts_counted();
  CHECK(act() == fmt::format("launch {}", headroom));
}

TEST_CASE_METHOD(Overloaded, "a launch from long before a restart is not sent again") {
  commit_launch(30);
  scheduler.jobs.clear();
  crash(scaler.save_launches(), 1h);
  CHECK(hosts_counted() == 0);
  CHECK(plan().empty());
}

TEST_CASE_METHOD(Overloaded,
                 "only a record that is whole and ours lifts the caution after a restart") {
  SavedLaunches saved = scaler.save_launches();
  queue_large_jobs(*this, 30);
  std::string expected = "launch 10";
  SECTION("ours") { expected = "launch 20"; }
  SECTION("another owner's") { saved.owner = "other"; }
  SECTION("from a life that was itself in doubt") { saved = Rig{}.scaler.save_launches(); }
  crash(saved, 5s);
  CHECK(act() == expected);
}

}  // namespace ebb::test::restart
