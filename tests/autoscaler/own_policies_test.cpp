#include "ebb/predict/fingerprint.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

/// One policy of each kind, as a user would write it. The pages under docs/policies quote them.
namespace ebb::own_policies_test {

using namespace std::chrono_literals;
using test::Rig;

/// Holds room for the queue and for ten more jobs, and shrinks only while twenty would remain.
struct TenSpare {
  static ebb::Demand size(const ebb::PoolView& pool) {
    return {.jobs = ebb::work_due(pool),
            .piece = {.cpu = ebb::cpus(4)},
            .spare = {.low = 10, .high = 20},
            .reason = {ebb::Why::spare_room, 10}};
  }
};

/// Prefers the host that has run most jobs, since its caches are warmest.
struct WarmestCache {
  static const ebb::Host* choose(std::span<const ebb::Host* const> hosts,
                                 const ebb::RunningJob& job) {
    return ebb::cheapest_host(hosts, job, [](const ebb::Host& host) { return -host.builds; });
  }
};

/// Never lets the host with the licence server go.
struct KeepLicenceServer {
  static ebb::Ranking rank(std::span<const ebb::Host* const> hosts, const ebb::PoolView& pool) {
    ebb::Ranking ranking = ebb::ByRemainingTime{}.rank(hosts, pool);
    std::erase_if(ranking, [](const auto& ranked) { return ranked.host->id == "licences"; });
    return ranking;
  }
};

/// Buys in pairs.
struct InPairs {
  static std::vector<ebb::Purchase> supply(const ebb::Shortfall& shortfall,
                                           const ebb::PoolView& pool) {
    std::vector<ebb::Purchase> purchases = ebb::CheapestMix::supply(shortfall, pool);
    for (ebb::Purchase& purchase : purchases) purchase.count += purchase.count % 2;
    return purchases;
  }
};

/// Expects each job to take as long as it did last time.
struct LastRun {
  ebb::History<ebb::Duration> history{10'000};

  void record(const ebb::Run& run) {
    if (run.keys.exact != ebb::Fingerprint::none) history.touch(run.keys.exact) = run.duration;
  }
  [[nodiscard]] ebb::Prediction predict(const ebb::JobKeys& keys, ebb::Time /*now*/) const {
    const ebb::Duration* last = history.find(keys.exact);
    return ebb::Prediction::from(last ? std::optional{*last} : std::nullopt);
  }
};

TEST_CASE("a user's sizer sets how much is held") {
  Rig rig{type_erased(presets::depot_policies().with_sizer(TenSpare{}))};
  CHECK(rig.plan() == "launch 2 x metal for pool default: keeping spare room of 10");
  for (const char* id : {"A", "B", "C", "D"}) rig.add_host(id);
  CHECK(rig.act() == "cordon A");
}

TEST_CASE("a user's placer chooses the host") {
  Rig rig{type_erased(presets::depot_policies().with_placer(WarmestCache{}))};
  rig.add_busy_host("A", 1, 1h);
  rig.add_host("B");
  for (int id = 1; id <= 3; ++id) {
    rig.start({.id = id}, "B");
    rig.finish(id);
  }
  rig.add_host("0");
  CHECK(rig.scaler.place({.id = 4}, rig.now) == HostId{"B"});
}

TEST_CASE("a host that a user's drainer leaves out is not released") {
  Rig rig{type_erased(test::lean_depot().with_drainer(KeepLicenceServer{}))};
  rig.add_host("licences");
  rig.add_host("other");
  CHECK(rig.act() == "cordon other");
  rig.wait(2min);
  CHECK(rig.act() == "terminate other");
  CHECK(rig.scaler.why_kept("licences").why == Why::not_ranked);
}

TEST_CASE("a user's supplier says what to launch") {
  Rig rig{type_erased(test::lean_depot().with_supplier(InPairs{}))};
  rig.scaler.observe(JobQueued{{.id = 1}, rig.now});
  CHECK(rig.act() == "launch 2");
}

TEST_CASE("a user's estimator learns from runs and gives the estimates") {
  Rig rig{test::lean_depot(), test::one_pool(), LastRun{}};
  const JobKeys keys = job_keys({.repository = "shop", .name = "lint"});
  rig.add_host("A");
  rig.start({.id = 1, .keys = keys}, "A");
  rig.wait(77s);
  rig.finish(1);
  rig.start({.id = 2, .keys = keys}, "A");
  CHECK(rig.scaler.host("A")->jobs.at(0).prediction.estimate == 77s);
}

}  // namespace ebb::own_policies_test
