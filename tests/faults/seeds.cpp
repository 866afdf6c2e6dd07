// fault_seeds COUNT    runs seeds 1 to COUNT, and fails on any violation
// fault_seeds -s SEED  tells the story of one

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ebb/autoscaler.hpp"
#include "ebb/presets.hpp"
#include "ebb/sim/faults/narrator.hpp"
#include "ebb/sim/faults/trial.hpp"

namespace {

using namespace ebb::sim::faults;

struct Entry {
  std::string name;
  Subject subject;
  bool wild = false;
};

std::vector<Entry> entries() {
  using namespace ebb::presets;
  using ebb::type_erased;
  const ebb::NoEstimator none;
  const Subject usual{type_erased(ebb::DefaultPolicies{}), ebb::LifetimeEstimator{}};
  const auto gitlab = [&none](const ebb::IdleSettings& idle, int slots_per_host) {
    return Subject{type_erased(gitlab_policies({{idle}, slots_per_host})), none};
  };
  return {{"default", usual},
          {"wild", usual, true},
          {"depot", {type_erased(depot_policies()), ebb::PercentileEstimator{}}},
          {"karpenter", {type_erased(karpenter_policies()), none}},
          {"cluster-autoscaler", {type_erased(cluster_autoscaler_policies()), none}},
          {"escalator", {type_erased(escalator_policies()), none}},
          {"gitlab machines", gitlab({.count = 1, .time = 5min}, 1)},
          {"gitlab slots", gitlab({.rule = ebb::IdleRule::slots, .count = 3, .time = 2min}, 2)}};
}

Verdict run(std::uint64_t seed, const Trial::Observer& observer = {}) {
  static const std::vector<Entry> all = entries();
  const Entry& entry = all[seed % all.size()];
  Verdict verdict = Trial{seed, entry.subject, entry.wild}.run(observer);
  if (verdict.violation) {
    fmt::print("seed {} ({}): {}\n", seed, entry.name, describe(*verdict.violation));
  }
  return verdict;
}

bool run_many(std::uint64_t count) {
  Verdict total;
  int violations = 0;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    const Verdict verdict = run(seed);
    violations += verdict.violation ? 1 : 0;
    total.jobs += verdict.jobs;
    total.hosts += verdict.hosts;
    total.jobs_lost_unseen += verdict.jobs_lost_unseen;
    std::ranges::transform(total.faults, verdict.faults, total.faults.begin(), std::plus{});
  }
  const int rarest = std::ranges::min(total.faults);
  fmt::print(
      "{} seeds, {} violations; {} jobs, {} hosts, the rarest fault struck {} times; "
      "{} jobs ended unseen on abandoned hosts\n",
      count, violations, total.jobs, total.hosts, rarest, total.jobs_lost_unseen);
  return violations == 0 && rarest > 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args{argv + 1, argv + argc};
  if (args.size() == 1) return run_many(std::stoull(args[0])) ? 0 : 1;
  if (args.size() == 2 && args[0] == "-s") {
    return run(std::stoull(args[1]), Narrator{stdout}).violation ? 1 : 0;
  }
  std::fputs("usage: fault_seeds COUNT | fault_seeds -s SEED\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fault_seeds: %s\n", error.what());
  return 2;
}
