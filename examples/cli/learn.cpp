#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <system_error>
#include <tuple>
#include <vector>

#include "command.hpp"
#include "config_input.hpp"
#include "ebb/io/history.hpp"
#include "ebb/io/trace/read_summary.hpp"
#include "ebb/predict/fingerprint.hpp"
#include "policy_input.hpp"
#include "progress.hpp"
#include "scenario_input.hpp"
#include "trace_input.hpp"

namespace ebb::cli {
namespace {

/// In the order that a running autoscaler would have seen them finish.
std::vector<Run> runs_of(const Trace& trace) {
  std::vector<JobKeys> keys;
  keys.reserve(trace.kinds.size());
  for (const JobKind& kind : trace.kinds) keys.push_back(job_keys(kind.identity()));
  std::vector<Run> runs;
  runs.reserve(trace.jobs.size());
  for (const TraceJob& job : trace.jobs) {
    runs.push_back({keys[job.kind], job.duration(), job.finished_at, job.conclusion});
  }
  std::ranges::sort(runs, {}, [](const Run& run) {
    return std::tuple{run.finished_at, run.duration, run.keys.exact, run.keys.family,
                      run.conclusion};
  });
  return runs;
}

/// What each pool's sizer would know by now, had it run the trace.
std::vector<SavedHistory::Pool> rehearse(const Trace& trace, const sim::Scenario& scenario,
                                         const sim::Contender& contender) {
  const sim::Workload workload = workload_of(trace, scenario);
  Progress progress{"Replaying"};
  const double span = to_seconds(workload.last_arrival() - workload.first_arrival()) + 1;
  const sim::Observer observer{.on_tick = [&](Time now, const TickReport&, const sim::Usage&) {
    progress.show(to_seconds(now - workload.first_arrival()) / span);
  }};
  AnyAutoscaler scaler = contender.autoscaler(scenario.autoscaler_config());
  std::ignore = sim::replay(workload, scenario, scaler, observer);
  std::vector<SavedHistory::Pool> pools = scaler.save_history().pools;
  // A simulated boot is no measurement.
  for (SavedHistory::Pool& pool : pools) pool.boot_time.reset();
  return pools;
}

void print_what_was_learned(const Trace& trace, const std::vector<Run>& runs) {
  fmt::print(stderr, "Learned from {} of {}.\n", io::counted(runs.size(), "run"),
             io::counted(trace.kinds.size(), "distinct job"));
  const auto nameless =
      std::ranges::count(runs, Fingerprint::none, [](const Run& run) { return run.keys.exact; });
  if (nameless > 0) {
    fmt::print(stderr, "Runs with too few names to be recognised again: {}.\n", nameless);
  }
  if (std::ranges::count(trace.kinds, Cpu{}, &JobKind::cpu) > 0) {
    fmt::print(stderr,
               "Some jobs state no CPUs, and size is part of a fingerprint. If live jobs will "
               "state theirs, give the same with --label-size.\n");
  }
}

class Learn final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Make a history file from past jobs, so that the first day is not a cold start";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb learn jobs.csv.gz --config ebb.toml -o history",
            "ebb learn exports/ --label self-hosted --label-size large=16 -o history"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    std::vector<Option> all = input_.options();
    all.push_back({"-o,--output", "FILE", "The history file to write",
                   [this](const std::string& path) { output_ = path; }, Arity::required});
    all.push_back(
        flag("--force", "Replace FILE, and all that it had learned, if it exists", force_));
    all.push_back({"--config", "FILE",
                   "Also learn how much room to hold, by a replay on this fleet",
                   [this](const std::string& path) { config_ = path; }});
    std::ranges::move(policy_.options(), std::back_inserter(all));
    return all;
  }

  void run() override {
    if (!input_.given() && isatty(STDIN_FILENO) != 0) {
      throw UsageError{"name a file or folder to learn from, or - for standard input"};
    }
    std::error_code missing;
    if (input_.includes(output_) || std::filesystem::equivalent(output_, config_, missing)) {
      throw UsageError{output_ + " is among the input; write the result somewhere else"};
    }
    if (!force_ && std::filesystem::exists(output_)) {
      throw UsageError{output_ + " exists; give --force to replace it"};
    }
    // Live, a job that states no CPUs takes one.
    sim::Scenario scenario{.job_cpu = cpus(1)};
    if (!config_.empty()) scenario.config = load_config(open_config(config_), "learn");
    const Trace trace = input_.read();
    const std::vector<Run> runs = runs_of(trace);
    sim::Contender contender = policy_.contender();
    SavedHistory history;
    if (!config_.empty()) history.pools = rehearse(trace, scenario, contender);
    for (const Run& run : runs) contender.estimator.record(run);
    history.estimator = save_part(contender.estimator);
    io::write_saved(output_, history);
    print_what_was_learned(trace, runs);
  }

 private:
  TraceInput input_;
  PolicyInput policy_;
  std::string config_;
  std::string output_;
  bool force_ = false;
};

const Registration<Learn> registration{"learn"};

}  // namespace
}  // namespace ebb::cli
