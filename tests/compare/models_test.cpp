#include <cstdint>
#include <vector>

#include "ebb/presets.hpp"
#include "sim/replaying.hpp"

namespace ebb::test::models_test {

using Kind = sim::Happening::Kind;
using Times = std::vector<Duration>;

/// Jobs on 32-CPU hosts that boot in 3 minutes, and what a model did about them.
struct Story {
  template <class Policies>
  void tell(const Policies& policies) {
    // A last job keeps the replay going until the rest has played out.
    add_jobs(trace, end, 1min);
    const auto note = [this](const sim::Happening& what) {
      if (what.host && what.time < Time{end})
        events.push_back({what.kind, what.time.time_since_epoch(), what.host->id});
    };
    const sim::Results results =
        replay(trace, {.config = sim::single_pool(cpus(32))},
               {{type_erased(policies)}, NoEstimator{}}, {.on_event = note});
    CHECK(results.jobs_killed == 0);
  }

  [[nodiscard]] Times times(Kind kind) const {
    Times found;
    for (const Event& event : events) {
      if (event.kind == kind) found.push_back(event.time);
    }
    return found;
  }
  [[nodiscard]] std::int64_t first_host(Kind kind) const {
    const auto found = std::ranges::find(events, kind, &Event::kind);
    REQUIRE(found != events.end());
    return found->host;
  }

  struct Event {
    Kind kind;
    Duration time;
    std::int64_t host;
  };
  static constexpr Duration end = 5h;
  Trace trace;
  std::vector<Event> events;
};

TEST_CASE_METHOD(Story, "Karpenter removes an empty host once its recheck is over") {
  add_jobs(trace, 0s, 7min);
  SECTION("by default") {
    tell(presets::karpenter_policies());
    CHECK(times(Kind::launch) == Times{0s});
    CHECK(times(Kind::terminate) == Times{10min + 20s});
  }
  SECTION("after consolidateAfter") {
    tell(presets::karpenter_policies({.consolidate_after = 5min}));
    CHECK(times(Kind::terminate) == Times{15min + 20s});
  }
}

TEST_CASE_METHOD(Story, "Karpenter never cordons a host that has a job") {
  add_jobs(trace, 0s, 7min, 28, 2);
  add_jobs(trace, 0s, 57min, 4, 2);
  tell(presets::karpenter_policies({.budget = 1}));
  CHECK(times(Kind::cordon) == Times(2, 1h + 20s));
}

TEST_CASE_METHOD(Story, "Karpenter removes a tenth of its hosts at a time, rounded up") {
  add_jobs(trace, 0s, 7min, 32, 21);
  tell(presets::karpenter_policies());
  const Times gone = times(Kind::terminate);
  CHECK(gone.size() == 21);
  CHECK(std::ranges::count(gone, 10min + 20s) == 3);
  CHECK(std::ranges::count(gone, 10min + 40s) == 2);
  CHECK(std::ranges::count(gone, gone.back()) == 1);
}

TEST_CASE_METHOD(Story, "placeholders hold room, so that a job starts at once") {
  add_jobs(trace, 0s, 1min);
  add_jobs(trace, 1h, 1min, 32);
  tell(presets::karpenter_policies({.placeholders = {.hosts = 1}}));
  CHECK(times(Kind::start) == Times{3min, 1h});
}

TEST_CASE_METHOD(Story, "cluster-autoscaler removes a host that was unneeded for ten minutes") {
  add_jobs(trace, 0s, 17min, 32);
  SECTION("with no launch meanwhile") {
    tell(presets::cluster_autoscaler_policies());
    CHECK(times(Kind::cordon) == Times{20min});
    CHECK(times(Kind::terminate) == Times{30min});
  }
  SECTION("unless it is needed again") {
    add_jobs(trace, 25min, 5min, 32);
    tell(presets::cluster_autoscaler_policies());
    CHECK(times(Kind::launch).size() == 1);
    CHECK(times(Kind::uncordon) == Times{25min});
    CHECK(times(Kind::terminate) == Times{40min});
  }
  SECTION("and not within the delay after a launch") {
    add_jobs(trace, 19min, 1h, 32, 2);
    add_jobs(trace, 19min, 1min, 32);
    tell(presets::cluster_autoscaler_policies({.unneeded_time = 0s}));
    CHECK(times(Kind::cordon).front() == 22min);
    CHECK(times(Kind::terminate).front() == 29min);
  }
}

TEST_CASE_METHOD(Story, "cluster-autoscaler drains a busy host only at half use or less") {
  const int size = GENERATE(8, 12);
  add_jobs(trace, 0s, 7min, 32 - size, 3);
  add_jobs(trace, 0s, 57min, size, 3);
  tell(presets::cluster_autoscaler_policies({.utilization_threshold = 0.25}));
  CHECK(times(Kind::cordon).front() == (size == 8 ? 10min : 60min));
}

TEST_CASE_METHOD(Story, "Escalator launches to bring requests down to 70%") {
  add_jobs(trace, 0s, 2h, 4, 6);
  tell(presets::escalator_policies());
  CHECK(times(Kind::launch) == Times{0s, 2min});
}

TEST_CASE_METHOD(Story, "Escalator sees a job only at its next scan") {
  add_jobs(trace, 0s, 1min);
  add_jobs(trace, 1h + 5s, 1min);
  tell(presets::escalator_policies());
  CHECK(times(Kind::launch) == Times{0s, 61min});
}

TEST_CASE_METHOD(Story, "Escalator taints its oldest host, however long that will run") {
  add_jobs(trace, 0s, 3h, 4);
  add_jobs(trace, 10min, 10min, 32);
  tell(presets::escalator_policies());
  CHECK(times(Kind::cordon).front() == 23min);
  CHECK(first_host(Kind::cordon) == first_host(Kind::launch));
}

}  // namespace ebb::test::models_test
