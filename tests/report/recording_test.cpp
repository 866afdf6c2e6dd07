#include "ebb/io/report/host_timeline.hpp"
#include "ebb/io/report/overruns.hpp"
#include "ebb/io/report/usage_history.hpp"
#include "support/catch.hpp"

namespace ebb::test::recording {

using namespace std::chrono_literals;
using io::report::HostTimeline;
using io::report::UsageHistory;
using Kind = sim::Happening::Kind;
using State = HostTimeline::State;

constexpr Time start{1000h};

TEST_CASE("usage is averaged over steps, and only within the period") {
  UsageHistory history{start, start + 160'000s, 10s};
  REQUIRE(history.step() == 30s);
  history.sample(start - 10s, {.used = 99});
  history.note({.kind = Kind::queue, .cpu = cpus(6)});
  history.sample(start, {.booting = 12});
  history.note({.kind = Kind::start, .cpu = cpus(6)});
  history.sample(start + 10s, {.used = 6, .part_used = 6});
  history.sample(start + 20s, {.used = 6, .draining = 6});
  history.sample(start + 160'010s, {.used = 99});
  REQUIRE(history.steps().size() == 1);
  CHECK(history.steps()[0].running == Approx(4));
  CHECK(history.steps()[0].waiting == Approx(2));
  CHECK(history.steps()[0].paid == Approx(12));
}

TEST_CASE("a longer replay has longer steps, not more") {
  const Duration span = GENERATE(Duration{79'990s}, 80'000s, 800'000s, 8'000'000s);
  UsageHistory history{start, start + span, 10s};
  history.sample(start + span, {});
  CHECK(history.steps().size() <= UsageHistory::most_steps);
  CHECK(history.steps().size() >= UsageHistory::most_steps / 2);
}

/// Tells a timeline of hosts as a replay would: the effects, and then the tick with its reasons.
struct Narrated {
  HostTimeline timeline;

  void launch(sim::Machine& host, Duration at) {
    timeline.note({start + at, Kind::launch, &host});
    const Action action{.verb = Verb::launch, .reason = {Why::jobs_waiting}};
    timeline.explain({{{action, Outcome::done({host.id})}}});
    host.state = sim::Machine::State::ready;
    timeline.note({start + at + 1min, Kind::ready, &host});
  }

  void cordon(sim::Machine& host, Duration at, Why why, bool terminate) {
    host.cordoned_at = start + at;
    timeline.note({start + at, Kind::cordon, &host});
    if (terminate) {
      host.state = sim::Machine::State::terminated;
      timeline.note({start + at, Kind::terminate, &host});
    }
    timeline.explain({{{{.verb = Verb::cordon, .host = host.id, .reason = {why}}},
                       {{.verb = Verb::terminate, .host = host.id, .reason = {Why::drained}}}}});
  }
};

TEST_CASE("each drain has the reason of its cordon, even one that takes no time") {
  Narrated replay{{start, start + 1h}};
  sim::Machine host{.id = 1};
  replay.launch(host, 0min);
  replay.cordon(host, 5min, Why::shortest_drain, false);
  host.cordoned_at.reset();
  replay.timeline.note({start + 8min, Kind::uncordon, &host});
  replay.timeline.explain({});
  replay.cordon(host, 9min, Why::empty, true);
  replay.timeline.finish();

  const auto& spans = replay.timeline.spans();
  REQUIRE(spans.size() == 5);
  CHECK(spans[0].state == State::booting);
  CHECK(spans[0].reason == Reason{Why::jobs_waiting});
  CHECK_FALSE(spans[1].reason);
  CHECK(spans[2].reason == Reason{Why::shortest_drain});
  CHECK(spans[2].was_reopened());
  CHECK(spans[4].reason == Reason{Why::empty});
  CHECK(spans[4].next == State::gone);
  CHECK(replay.timeline.causes().at(Why::shortest_drain).total == 3min);
  CHECK(replay.timeline.causes().at(Why::empty).reopened == 0);
}

TEST_CASE("a timeline keeps its latest spans and lowest rows, but counts every drain") {
  Narrated replay{{start, start + 100h, {.rows = 1, .spans = 30}}};
  for (int hour = 0; hour < 100; ++hour) {
    sim::Machine low{.id = 2 * hour + 1};
    sim::Machine high{.id = 2 * hour + 2};
    replay.launch(low, hour * 1h);
    replay.launch(high, hour * 1h + 1min);
    replay.cordon(high, hour * 1h + 10min, Why::empty, true);
    replay.cordon(low, hour * 1h + 20min, Why::empty, true);
  }
  replay.timeline.finish();
  CHECK(replay.timeline.spans().size() == 30);
  CHECK(replay.timeline.spans().front().host == 181);
  CHECK(replay.timeline.whole_from() == start + 89h + 20min);
  CHECK(replay.timeline.most_hosts() == 2);
  CHECK(replay.timeline.causes().at(Why::empty).count == 200);
}

TEST_CASE("jobs are ranked by their time past the estimate, whatever the commit in their name") {
  const auto run = [](std::uint32_t kind, Duration at, Duration took) {
    return TraceJob{start + at, start + at, start + at + took, kind};
  };
  const Trace trace{
      {{.repository = "app", .name = "slow"},
       {.repository = "app", .name = "e2e 9562912cead1f11e"},
       {.repository = "app", .name = "e2e 8b6325758cce5f9c"}},
      {run(0, 0h, 9h), run(0, 1h, 5h), run(1, 2h, 20min), run(2, 3h, 15min), run(2, 4h, 50min)}};
  const sim::Workload workload{trace, {.config = sim::single_pool(cpus(8))}};
  const auto ranked = io::report::rank_by_overrun(workload, start + 1h, {1h, 6h, 10min, 10min, {}});
  REQUIRE(ranked.size() == 2);
  CHECK(ranked[0].kind == 1);
  CHECK(ranked[0].runs.count() == 3);
  CHECK(ranked[0].late_runs == 2);
  CHECK(ranked[0].late_by == 15min);
  CHECK(ranked[1].late_runs == 0);
}

}  // namespace ebb::test::recording
