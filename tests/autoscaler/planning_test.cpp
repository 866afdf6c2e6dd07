#include <set>

#include "rig.hpp"
#include "support/catch.hpp"

namespace ebb::planning_test {

using namespace std::chrono_literals;
using test::Rig;

void queue(Rig& rig, int jobs, Cpu each) {
  for (int id = 1; id <= jobs; ++id) rig.scheduler.jobs.push_back({{.id = id, .needs = {each}}});
  rig.list();
}

TEST_CASE("a launch that is never recorded is planned again, and one that is recorded is not") {
  Rig rig;
  queue(rig, 3, cpus(20));
  const Plan first = rig.scaler.plan(rig.now);
  CHECK(rig.scaler.plan(rig.now).actions == first.actions);
  CHECK(rig.plan() == "launch 3 x metal for pool default: waiting jobs that fit nowhere: 3");
  CHECK(rig.act() == "launch 3");
  CHECK(rig.plan().empty());
}

TEST_CASE("a dry run cordons nothing and starts no cooldown") {
  Rig rig;
  rig.add_host("A");
  rig.add_host("B");
  for (int i = 0; i < 3; ++i) CHECK(rig.plan() == "cordon A: surplus, and empty for 0 s");
  CHECK(rig.scaler.host("A")->phase == Phase::open);

  CHECK(rig.act() == "cordon A");
  rig.now += 15s;
  CHECK(rig.plan().empty());
  CHECK(rig.scaler.why_kept("B") == Reason{Why::cooling_down, 15, 60});
}

TEST_CASE("a caller can ask why a host was left alone") {
  Config config = test::one_pool();
  AnyPolicies policies = test::lean_depot();
  Why expected{};
  SECTION("the pool is at its minimum") {
    config.pools.front().min_hosts = 1;
    expected = Why::minimum_size;
  }
  SECTION("it is the spare host") {
    policies.sizer = PressureSizer{};
    expected = Why::spare_room;
  }
  SECTION("it has not been idle for long") {
    policies.drain_rules.idle_time = 10min;
    expected = Why::recently_used;
  }
  SECTION("its hour is paid for") {
    config.billing.step = 1h;
    expected = Why::paid_for;
  }
  Rig rig{policies, config};
  rig.add_host("A");
  rig.wait(5min);
  CHECK(rig.plan().empty());
  CHECK(rig.scaler.why_kept("A").why == expected);
}

TEST_CASE("why a host is kept follows it through its life") {
  Rig rig;
  const auto why = [&rig](const HostId& id) { return rig.scaler.why_kept(id).why; };
  CHECK(why("new0") == Why::unknown_host);
  queue(rig, 1, cpus(4));
  rig.act();
  CHECK(why("new0") == Why::booting);

  rig.scheduler.hosts.push_back({"new0"});
  rig.finish(1, Conclusion::cancelled);
  rig.wait(3min);
  CHECK(rig.act() == "cordon new0");
  CHECK(why("new0") == Why::awaiting_listing);
  CHECK(rig.scaler.plan(rig.now).wants_listing);

  rig.list();
  CHECK(rig.act() == "terminate new0");
  CHECK(why("new0") == Why::leaving);
}

TEST_CASE("a job too large for any host is reported once, and launches nothing") {
  Rig rig;
  queue(rig, 1, cpus(64));
  const Plan plan = rig.scaler.plan(rig.now);
  CHECK(plan.actions.empty());
  CHECK(fmt::format("{}", fmt::join(plan.notices, "; ")) == "job 1: no pool can hold it");
  rig.wait(10s);
  CHECK(rig.scaler.plan(rig.now).notices.empty());
}

TEST_CASE("place holds room until the job starts or a short time passes") {
  Rig rig;
  rig.add_host(7);
  const Job first{.id = 1, .needs = {cpus(20)}};
  const Job second{.id = 2, .needs = {cpus(20)}};
  CHECK(rig.scaler.place(first, rig.now) == HostId{7});
  CHECK_FALSE(rig.scaler.place(second, rig.now));
  rig.now += Timeouts{}.reservation + 1s;
  rig.plan();
  CHECK(rig.scaler.place(second, rig.now) == HostId{7});
}

TEST_CASE("place spreads or packs over a fleet larger than its shortlist") {
  AnyPolicies policies = test::lean_depot();
  const bool packs = GENERATE(false, true);
  if (packs) policies.placer = Pack{};
  Rig rig{policies};
  for (int id = 1; id <= 40; ++id) rig.add_host(id);
  std::set<HostId> used;
  for (int id = 1; id <= 40; ++id) {
    used.insert(rig.scaler.place({.id = id, .needs = {cpus(4)}}, rig.now).value());
  }
  CHECK(used.size() == (packs ? 5 : 40));
}

TEST_CASE("place keeps to the caller's filter, and to hosts that are open") {
  Rig rig;
  for (const char* id : {"A", "B", "C"}) rig.add_host(id);
  CHECK(rig.act() == "cordon A");
  const auto not_b = [](const Host& host) { return host.id != "B"; };
  CHECK(rig.scaler.place({.id = 1}, rig.now, not_b) == HostId{"C"});
  CHECK_FALSE(rig.scaler.place({.id = 2}, rig.now, [](const Host&) { return false; }));
}

TEST_CASE("an autoscaler refuses bad settings, naming each") {
  Config config = test::one_pool();
  config.owner.clear();
  AnyPolicies policies = test::lean_depot();
  policies.drain_rules.at_once = 0;
  CHECK_THROWS_WITH(Rig(policies, config),
                    Catch::Matchers::StartsWith("owner: must be given") &&
                        Catch::Matchers::EndsWith("at_once: must be above zero"));
}

TEST_CASE("fmt prints reasons, with its usual alignment") {
  CHECK(fmt::format("{}", Reason{Why::too_old, 90'000, 86'400}) ==
        "25.0 h old against a limit of 24.0 h");
  CHECK(fmt::format("{:>8}|{:<4}|", Verb::cordon, HostId{42}) == "  cordon|42  |");
  CHECK(fmt::format("{}", Outcome::refused(Scope::zone, "sold {out}")) == "refused (sold {out})");
}

TEST_CASE("no two reasons read alike") {
  std::set<std::string> texts;
  for (int why = 0; why <= static_cast<int>(Why::leaving); ++why) {
    CHECK(texts.insert(describe(Reason{static_cast<Why>(why), 1, 2})).second);
  }
}

TEST_CASE("a launch is printed without its options, which may be secret") {
  Config config = test::one_pool();
  config.pools.front().launch_options = {{"join-token", "hunter2"}};
  Rig rig{test::lean_depot(), config};
  queue(rig, 1, cpus(4));
  const Action action = rig.scaler.plan(rig.now).actions.at(0);
  CHECK(action.launch.options == config.pools.front().launch_options);
  CHECK(describe(action).find("hunter2") == std::string::npos);
}

}  // namespace ebb::planning_test
