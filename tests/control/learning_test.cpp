#include <tuple>
#include <utility>
#include <vector>

#include "control/rig.hpp"

namespace ebb::test::learning {

struct Recorder {
  std::vector<Run>* runs;

  void record(const Run& run) const { runs->push_back(run); }
  [[nodiscard]] static Prediction predict(const JobKeys&, Time) { return {}; }
};

TEST_CASE("a run is learned once, from its finish event or else from listings") {
  std::vector<Run> runs;
  const bool sends_events = GENERATE(false, true);
  Rig rig{one_pool(), {frugal().policies, Recorder{&runs}}, {.sends_events = sends_events}};
  rig.start(1, 8, 1h);
  rig.run_for(90s);
  rig.world.finish(1, Conclusion::failure);
  const Duration delay = GENERATE(as<Duration>{}, 0min, 3min);
  for (const Event& event : rig.world.events.collect(forever))
    rig.world.events.send(rig.world.elapsed + delay, event);
  rig.run_for(30min);
  REQUIRE(runs.size() == 1);
  CHECK(runs[0].duration == 2min);
  CHECK(runs[0].conclusion == (sends_events ? Conclusion::failure : Conclusion::success));
}

TEST_CASE("a run that ends while listings fail teaches nothing") {
  std::vector<Run> runs;
  Rig rig{one_pool(), {frugal().policies, Recorder{&runs}}, {.sends_events = false}};
  rig.start(1, 8, 2min);
  rig.weather().set(Fault::scheduler_listing_fails, 1);
  rig.run_for(10min);
  rig.weather().calm();
  rig.run_for(10min);
  CHECK(rig.alive() == 0);
  CHECK(runs.empty());
}

TEST_CASE("a listing need not say when a job started, if the one before showed it waiting") {
  std::vector<Run> runs;
  AnyAutoscaler scaler{one_pool(), frugal().policies, Recorder{&runs}};
  const Time start{std::chrono::sys_days{std::chrono::year{2027} / 1 / 4}};
  const auto list = [&](Duration at, std::vector<SchedulerJob> jobs) {
    const ListingTicket ticket = scaler.begin_listing(start + at);
    scaler.sync(ticket, CloudListing{Coverage::complete, {{1, "us"}}});
    std::ignore = scaler.plan(start + at);
    scaler.sync(ticket, SchedulerListing{Coverage::complete, {{1}}, std::move(jobs)});
  };
  list(0min, {{{.id = 1}}, {{.id = 2}, 1}});
  list(1min, {{{.id = 1}, 1}, {{.id = 2}, 1}});
  list(2min, {{{.id = 1}, 1}, {{.id = 2}, 1}});
  list(3min, {});
  list(9min, {});
  REQUIRE(runs.size() == 1);
  CHECK(runs[0].duration == 2min);
}

}  // namespace ebb::test::learning
