// Faults that users of other autoscalers have reported, each named for its tracker entry.

#include "control/rig.hpp"

namespace ebb::test::incidents {

TEST_CASE("terraform-aws-github-runner 5085: a job that arrives after the idle check survives") {
  Rig rig;
  rig.start(1, 8, 1min);
  rig.weather().force(Fault::job_at_cordon);
  rig.run_for(2min);
  CHECK(rig.sent(Verb::cordon) == 1);
  CHECK(rig.host(1).jobs == 1);
  rig.run_for(3min);
  CHECK(rig.alive() == 0);
}

TEST_CASE("Karpenter 3185 and 651: a view older than the cordon justifies no termination") {
  Rig rig{one_pool(), frugal(), {.sends_events = false}};
  rig.start(1, 8, 1min);
  rig.weather().set(Fault::scheduler_listing_trails, 1);
  rig.weather().force(Fault::job_at_cordon);
  rig.run_for(3min);
  CHECK(rig.sent(Verb::cordon) > 0);
  CHECK(rig.host(1).jobs == 1);
  rig.run_for(5min);
  CHECK(rig.alive() == 0);
}

TEST_CASE("terraform-aws-github-runner 167: hosts past the first page are not orphans") {
  Rig rig{one_pool(), frugal(), {.sends_events = false}};
  rig.start(6, 8, 2h);
  rig.weather().set(GENERATE(Fault::scheduler_listing_is_partial, Fault::cloud_listing_is_partial),
                    1);
  rig.restart();
  rig.run_for(40min);
  CHECK(rig.sent(Verb::terminate) == 0);
  CHECK(rig.noticed(Notice::Kind::scheduler_view_incomplete) +
            rig.noticed(Notice::Kind::cloud_view_incomplete) >
        0);
}

TEST_CASE("terraform-aws-github-runner 3589: a busy host that a listing omits survives") {
  Rig rig{one_pool(), frugal(), {.hides_running_jobs = GENERATE(false, true)}};
  rig.start(1, 8, 2h);
  rig.weather().force(Fault::scheduler_listing_omits, GENERATE(1, 20));
  rig.run_for(30min);
  CHECK(rig.noticed(Notice::Kind::host_lost) == 1);
  CHECK(rig.host(1).jobs == 1);
  CHECK(rig.launched() == 1);
}

TEST_CASE("Karpenter AWS 5429: a slow boot does not cause a second launch") {
  Rig rig{one_pool(), frugal(), {.boot_time = 10min}};
  rig.submit(1, 8, 1h);
  rig.run_for(11min);
  CHECK(rig.waiting() == 0);
  CHECK(rig.launched() == 1);
}

TEST_CASE("Escalator 225: an oversized job launches nothing, and is reported once") {
  Rig rig;
  rig.submit(1, 9, 1h);
  rig.run_for(30min);
  CHECK(rig.launched() == 0);
  CHECK(rig.noticed(Notice::Kind::job_fits_no_pool) == 1);
}

TEST_CASE("Escalator 224: a job that fits nowhere gets a host, though total use is moderate") {
  Subject subject = frugal();
  subject.policies.sizer = PressureSizer{{.scale_up = 0.95, .spare_hosts = 0}};
  Rig rig{one_pool(20, {host_type("m", 20)}), subject};
  rig.start(5, 17, 2h);
  REQUIRE(rig.launched() == 5);
  rig.start(1, 4, 2h);
  CHECK(rig.launched() == 6);
}

TEST_CASE("buildkite-agent-scaler 39: free room on a draining host is not supply") {
  const bool reopen = GENERATE(false, true);
  Rig rig{one_pool(), frugal({.busy_hosts = DrainBusy::yes, .reopen = reopen})};
  rig.start(1, 2, 2h);
  REQUIRE(rig.host(1).cordoned);
  rig.start(1, 2, 2h);
  CHECK(rig.launched() == (reopen ? 1 : 2));
}

TEST_CASE("nomad-autoscaler 672: a long drain does not hold up a burst") {
  Rig rig{one_pool(), frugal(presets::depot_drain_rules)};
  rig.start(1, 2, 45min);
  REQUIRE(rig.host(1).cordoned);
  rig.start(4, 8, 10min);
  CHECK(rig.host(1).jobs == 1);
}

TEST_CASE("nomad-autoscaler 410 and 628: a crash at any step of a drain strands no host") {
  int legs_left = GENERATE(range(0, 12));
  Rig rig{one_pool(), frugal({.busy_hosts = DrainBusy::yes})};
  rig.submit(1, 2, 2min);
  rig.network.meanwhile = [&] {
    if (rig.host(1).registered && legs_left-- == 0) rig.weather().force(Fault::crash_in_a_call);
  };
  rig.world.create({.owner = "us", .pool = "default", .offering = {"m"}});
  rig.run_for(6min);
  CHECK(rig.lives == (legs_left < 0 ? 2 : 1));
  CHECK(rig.world.tasks.empty());
  CHECK(rig.alive() == 0);
}

TEST_CASE("Karpenter AWS 549: hosts whose launch was never recorded are adopted or reaped") {
  Rig rig;
  rig.submit(3, 8, 1min);
  rig.weather().force(Fault::lost_reply);
  rig.weather().force(Fault::never_boots);
  rig.tick();
  REQUIRE(rig.steps.at(0).outcome->status == Outcome::Status::unknown);
  rig.restart();
  rig.run_for(20min);
  CHECK(rig.world.tasks.empty());
  CHECK(rig.launched() == 3);
  CHECK(rig.alive() == 0);
}

TEST_CASE("buildkite-agent-scaler 340: a throttled terminate is tried again") {
  Rig rig{one_pool(), frugal({.busy_hosts = DrainBusy::yes})};
  rig.start(1, 8, 1min);
  rig.weather().force(Fault::throttled, 3);
  rig.run_for(3min);
  CHECK(rig.sent(Verb::terminate) == 4);
  CHECK(rig.alive() == 0);
}

TEST_CASE("cluster-autoscaler 4438: a sold-out offering is passed over, and probed later") {
  Rig rig{one_pool(20, {host_type("cheap", 8, 1), host_type("dear", 8, 2)})};
  int tries = 0;
  rig.cloud.sold_out = [&tries](const Offering& offering) -> std::optional<Scope> {
    if (offering.type != "cheap") return std::nullopt;
    ++tries;
    return Scope::offering;
  };
  for (int i = 0; i < 10; ++i) rig.start(1, 8, 2h);
  CHECK(tries < 7);
  rig.cloud.sold_out = {};
  rig.run_for(5min);
  rig.start(1, 8, 2h);
  CHECK(rig.host(11).tags.offering.type == "cheap");
}

TEST_CASE("Karpenter AWS 1556: a spot quota sends launches to the other market") {
  std::vector types{host_type("a", 8, 1), host_type("b", 8, 2), host_type("a", 8, 3)};
  types[0].market = types[1].market = Market::spot;
  Rig rig{one_pool(20, types)};
  rig.cloud.sold_out = [](const Offering& offering) {
    return offering.market == Market::spot ? std::optional{Scope::market} : std::nullopt;
  };
  rig.start(2, 8, 1h);
  CHECK(rig.sent(Verb::launch) == 2);
  CHECK(rig.host(1).tags.offering.market == Market::on_demand);
}

TEST_CASE("Ray 47578: idle removal does not fight the minimum size") {
  Config config = one_pool();
  config.pools[0].min_hosts = 3;
  Rig rig{config};
  rig.run_for(24h, 1min);
  CHECK(rig.launched() == 3);
  CHECK(rig.sent(Verb::cordon) == 0);
}

TEST_CASE("Karpenter AWS 3525: old hosts stay while their replacements never join") {
  Config config = one_pool();
  config.pools[0].min_hosts = 3;
  config.pools[0].max_age = 1h;
  Rig rig{config};
  rig.run_for(10min);
  rig.weather().set(Fault::never_boots, 1);
  rig.run_for(6h, 30s);
  for (const int id : {1, 2, 3}) CHECK(rig.host(id).is_open());
  CHECK(rig.launched() > 3);
  CHECK(rig.launched() <= 3 + 12);
  CHECK(rig.alive() <= 4);
}

TEST_CASE("actions-runner-controller 4203: a listing mends a lost finish event") {
  Rig rig{one_pool(1)};
  rig.start(1, 8, 1min);
  rig.weather().set(Fault::lost_message, 1);
  rig.run_for(2min);
  CHECK(rig.alive() == 0);
}

TEST_CASE("elastic-ci-stack 734: asking for more than the limit launches up to the limit") {
  Rig rig{one_pool(10)};
  rig.submit(16, 8, 2h);
  rig.tick();
  CHECK(rig.launched() == 5);  // The rest is kept back for launches of an earlier life.
  CHECK(rig.noticed(Notice::Kind::holding_back) > 0);
  CHECK(rig.noticed(Notice::Kind::at_limit) == 0);
  rig.run_for(7min);
  CHECK(rig.launched() == 10);
  CHECK(rig.noticed(Notice::Kind::at_limit) > 0);
}

}  // namespace ebb::test::incidents
