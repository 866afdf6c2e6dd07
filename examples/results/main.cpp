// Prints docs/results.md. Every figure on that page is measured here.

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "ebb/sim/backtest.hpp"
#include "experiment.hpp"

namespace ebb::results {
namespace {

using namespace std::chrono_literals;
using Cells = std::vector<std::string>;

const std::vector<Experiment> headline{{"fleet", 32, {5s}},
                                       {"fleet", 32, {5s}, 180s, true},
                                       {"project", 16, {15s}},
                                       {"ricc", 32, {45s}},
                                       {"sglang", 32, {5s}}};

const std::vector<Experiment> further{
    {"fleet", 64, {15s}, 60s},        {"fleet", 16, {30s, 0.95}, 120s},
    {"fleet", 48, {10s}, 300s, true}, {"project", 32, {30s}, 300s},
    {"project", 24, {8s}, 90s, true}, {"ricc", 64, {90s}, 420s},
    {"sglang", 16, {10s}, 90s}};

void row(const Cells& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

void table(const Cells& heads) {
  fmt::print("\n");
  row(heads);
  row(Cells(heads.size(), "---"));
}

std::string seconds(double value) { return fmt::format("{:.{}f} s", value, value < 100 ? 1 : 0); }
std::string share(double value) { return fmt::format("{:.1f}%", value * 100); }

std::string waste_and_wait(const sim::Point& point) {
  return fmt::format("{:.3f} ({})", point.waste.value(), seconds(point.wait_seconds));
}

/// ebb against the best tuned peer, a row for each experiment.
std::vector<sim::Comparison> versus(const Traces& traces,
                                    const std::vector<Experiment>& experiments,
                                    const std::vector<std::string>& peers = {}) {
  table({"Trace", "Host CPUs", "Boot", "Target", "ebb", "ebb's p99 wait", "Best tuned model",
         "Which", "ebb's waste as a share"});
  std::vector<sim::Comparison> comparisons;
  for (const Experiment& each : experiments) {
    const sim::Comparison& comparison = comparisons.emplace_back(each.compare(traces, peers));
    const sim::Trial& ours = comparison.standings.front().untuned;
    Cells cells{each.name(),
                std::to_string(each.host_cpus),
                io::format_duration(each.boot),
                io::format_wait_target(each.target),
                waste_and_wait(ours.point),
                seconds(to_seconds(ours.results.waits.percentile(0.99)))};
    if (const sim::Standing* rival = comparison.best_tuned()) {
      const sim::Point& theirs = rival->best().point;
      cells.insert(cells.end(), {waste_and_wait(theirs), rival->policy,
                                 fmt::format("{:.2f}", ours.point.expense() / theirs.expense())});
    } else {
      cells.insert(cells.end(), {"none meets the target", "", ""});
    }
    row(cells);
  }
  return comparisons;
}

Cells headline_columns(const std::string& first) {
  Cells heads{first};
  for (const Experiment& each : headline) heads.push_back(each.name());
  return heads;
}

void against_peers(const Traces& traces) {
  fmt::print(R"(# Results

`./dev results TRACE_FOLDER` makes this page. The figures come from simulation, so they do not depend
on the hardware. The folder holds the [four traces](#traces) as `NAME.csv.gz`.

**Waste** is paid CPU time over used CPU time, less one. The wait that was measured follows it in
brackets: the mean, or the percentile where the target is one. Jobs that state no size take 4 CPUs,
the autoscaler acts every 10 s, and the first four days of each trace are left out.

## Against tuned models of other autoscalers

ebb has the same defaults in every row and is told only the target. The [models](compare.md) of Depot,
Karpenter, cluster-autoscaler and Escalator are tuned in hindsight for each row, and must meet the
target. ebb places jobs by lifetime and the models pack them, except in rows marked spread, where the
scheduler spreads jobs for all. ebb was developed on these five rows.
)");
  const std::vector<sim::Comparison> comparisons = versus(traces, headline);

  fmt::print("\nEach model in those rows:\n");
  table(headline_columns("Model"));
  for (std::size_t i = 1; i < comparisons.front().standings.size(); ++i) {
    const std::string& name = comparisons.front().standings[i].policy;
    Cells untuned{name + ", defaults"};
    Cells tuned{name + ", tuned"};
    for (const sim::Comparison& comparison : comparisons) {
      untuned.push_back(waste_and_wait(comparison.standings[i].untuned.point));
      tuned.push_back(waste_and_wait(comparison.standings[i].best().point));
    }
    row(untuned);
    row(tuned);
  }

  fmt::print(R"(
## Other hosts, boot times and targets

The same traces under other settings. To save time, only the models of Karpenter and
cluster-autoscaler are tuned here. `ebb compare` runs all four.
)");
  versus(traces, further, {"karpenter", "cluster-autoscaler"});

  fmt::print(R"(
## Standby hosts

A stopped host resumes in 30 s and costs 3% of a running one, which counts as waste. ebb decides how
many to keep. Each model gets a fixed number, tuned with its other settings.
)");
  versus(traces, {{.trace = "sglang", .host_cpus = 32, .target = {5s}, .standby = true}});
}

/// A change to ebb or to its world.
struct Variant {
  std::string name;
  std::function<void(sim::Contender&, PoolConfig&)> change;
};

sim::Point measure(const Traces& traces, const Experiment& experiment, const Variant& variant) {
  sim::Scenario scenario = experiment.scenario();
  sim::Contender ours = sim::default_contender().placed_by(experiment.our_placement().placer);
  variant.change(ours, scenario.config.pools.front());
  const sim::Workload workload{traces[experiment.trace], scenario};
  return sim::Point::of({}, sim::replay(workload, scenario, ours), experiment.target);
}

sim::Point measure_fixed_room(const Traces& traces, const Experiment& experiment) {
  const sim::Scenario scenario = experiment.scenario();
  const sim::Workload workload{traces[experiment.trace], scenario};
  sim::Replayer replayer{workload, scenario};
  const sim::Contender ours = sim::default_contender().placed_by(experiment.our_placement().placer);
  return tune(replayer, sim::with_fixed_room(ours, sim::FleetScale::of(workload, scenario)))
      .best.point;
}

void parts(const Traces& traces) {
  fmt::print(R"(
## What each part contributes

Each row switches one part of ebb off, under the settings of the first table. The fixed spare room is
tuned in hindsight. ebb cordons busy hosts only where jobs are spread, so only there do ranking and
reopening have much to do. Differences of a few hundredths of the waste are noise.
)");
  const auto ranking_by = [](const AnyDrainer& drainer) {
    return [drainer](sim::Contender& ours, PoolConfig&) { ours.policies[0].drainer = drainer; };
  };
  const std::vector<Variant> variants{
      {"Nothing", [](sim::Contender&, PoolConfig&) {}},
      {"Placement by lifetime: pack instead",
       [](sim::Contender& ours, PoolConfig&) {
         AnyPlacer& placer = ours.policies[0].placer;
         if (placer.search() == Search::tightest) placer = Pack{};
       }},
      {"Ranking by remaining time: p90 instead", ranking_by(ByEstimate{})},
      {"Ranking by remaining time: utilisation instead", ranking_by(ByUtilisation{})},
      {"Reopening", [](sim::Contender&, PoolConfig& pool) { pool.can_reopen = false; }},
      {"Learned runtimes",
       [](sim::Contender& ours, PoolConfig&) { ours.estimator = NoEstimator{}; }}};

  table(headline_columns("Switched off"));
  const auto across = [](const std::string& name, auto measure_one) {
    Cells cells{name};
    for (const sim::Point& point : sim::in_parallel(headline, measure_one))
      cells.push_back(waste_and_wait(point));
    row(cells);
  };
  for (const Variant& variant : variants)
    across(variant.name, [&](const Experiment& each) { return measure(traces, each, variant); });
  across("The forecast: fixed spare room instead",
         [&](const Experiment& each) { return measure_fixed_room(traces, each); });
}

void drains(const Traces& traces) {
  fmt::print(R"(
## Which host to drain

The model of Depot on `fleet` with 32-CPU hosts, changing only the ranking: up above 80%, down below
60%, one spare host, a 60 s cooldown, one drain at a time with a 600 s timeout, no reopening, and jobs
spread. Drain waste is idle CPU time on cordoned hosts over used CPU time.
)");
  const sim::Scenario scenario = headline.front().scenario();
  const sim::Workload workload{traces["fleet"], scenario};
  const auto ranked = [&](const AnyDrainer& drainer, const AnyEstimator& estimator) {
    const AnyPolicies policies = type_erased(presets::depot_policies()).with_drainer(drainer);
    return sim::replay(workload, scenario, sim::Contender{{policies}, estimator});
  };
  const sim::Results p90 = ranked(ByEstimate{}, PercentileEstimator{});
  const auto show = [&p90](const std::string& name, const sim::Results& results) {
    row({name, fmt::format("{:.3f}", results.drain_waste().value()),
         fmt::format("{:.2f}", results.hours.draining / p90.hours.draining),
         fmt::format("{:.0f} min", to_seconds(results.drains.percentile(0.75)) / 60),
         fmt::format("{:.1f} h", to_seconds(results.drains.percentile(0.99)) / 3600)});
  };
  table({"Ranking by", "Drain waste", "As a share of p90's", "p75 drain", "p99 drain"});
  show("Utilisation", ranked(ByUtilisation{}, NoEstimator{}));
  show("Depot's p90 rule", p90);
  show("Remaining time", ranked(ByRemainingTime{}, LifetimeEstimator{}));
}

void estimates(const Traces& traces) {
  fmt::print(R"(
## Runtime estimates

p90 estimates for successful jobs, each made as the job started, as `ebb estimate TRACE --warmup 4d`
gives them. Nine jobs in ten should end within theirs. The pinball loss is over the jobs that both
rules cover, and less is better.
)");
  table({"Trace", "Rule", "Had an estimate", "Ended within it", "Pinball loss"});
  for (const std::string name : {"project", "sglang"}) {
    const Trace& trace = traces[name];
    const sim::Estimates ours = sim::estimates_at_start(trace, LifetimeEstimator{});
    const sim::Estimates theirs = sim::estimates_at_start(trace, PercentileEstimator{});
    const auto show = [&name](const char* rule, const sim::EstimateScore& score) {
      row({'`' + name + '`', rule, share(score.coverage.value()),
           share(score.within_estimate.value()), seconds(score.pinball_loss.value())});
    };
    show("ebb", sim::score(trace, warmup, ours, theirs));
    show("Depot's", sim::score(trace, warmup, theirs, ours));
  }
}

void credits(const Traces& traces) {
  fmt::print("\n## Traces\n");
  table({"Trace", "Jobs", "What it is", "Source"});
  const auto credit = [&traces](const std::string& name, const char* what, const char* source) {
    row({'`' + name + '`', std::to_string(traces[name].jobs.size()), what, source});
  };
  const char* insight = "github.com/pkking/action-insight at 50e74478d3";
  credit("project", "102 days of vllm-ascend on GitHub Actions", insight);
  credit("sglang", "42 days of SGLang, with large bursts of short jobs", insight);
  credit("fleet", "Fortnights of those two, overlaid as 12 tenants. Not a recorded fleet",
         "Derived from the two above");
  credit("ricc", "Four weeks of a RIKEN cluster, with mixed sizes and jobs of days",
         "Parallel Workloads Archive (D. Feitelson); log by Motoyoshi Kurokawa");
  fmt::print(R"(
The traces are not distributed with ebb. The CI ones have no job sizes and have gaps in collection.
A job that depends on another arrives when it did on the original fleet, however long its parent waits
in the replay. Jobs larger than a host are left out.
)");
}

}  // namespace
}  // namespace ebb::results

int main(int argc, char** argv) try {
  using namespace ebb::results;
  if (argc != 2) {
    std::fputs("Usage: ebb_results TRACE_FOLDER\n", stderr);
    return 2;
  }
  const Traces traces{argv[1]};
  for (const auto section : {against_peers, parts, drains, estimates, credits}) section(traces);
} catch (const std::exception& error) {
  std::fprintf(stderr, "ebb_results: %s\n", error.what());
  return 1;
}
