#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "command.hpp"
#include "ebb/autoscaler.hpp"
#include "ebb/io/history.hpp"
#include "ebb/io/trace/read_summary.hpp"
#include "ebb/predict/fingerprint.hpp"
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

void print_summary(const Trace& trace, const std::vector<Run>& runs) {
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
    return {"ebb learn jobs.csv.gz -o history",
            "ebb learn exports/ --label self-hosted --label-size large=16 -o history"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    std::vector<Option> all = input_.options();
    all.push_back({"-o,--output", "FILE", "The history file to write",
                   [this](const std::string& path) { output_ = path; }, Arity::required});
    all.push_back(
        flag("--force", "Replace FILE, and all that it had learned, if it exists", force_));
    return all;
  }

  void run() override {
    if (!input_.given() && isatty(STDIN_FILENO) != 0) {
      throw UsageError{"name a file or folder to learn from, or - for standard input"};
    }
    if (input_.includes(output_)) {
      throw UsageError{output_ + " is among the input; write the result somewhere else"};
    }
    if (!force_ && std::filesystem::exists(output_)) {
      throw UsageError{output_ + " exists; give --force to replace it"};
    }
    const Trace trace = input_.read();
    const std::vector<Run> runs = runs_of(trace);
    std::remove_cvref_t<decltype(std::declval<Autoscaler>().estimator())> estimator;
    for (const Run& run : runs) estimator.record(run);
    io::write_saved(output_, SavedHistory{.estimator = save_part(estimator)});
    print_summary(trace, runs);
  }

 private:
  TraceInput input_;
  std::string output_;
  bool force_ = false;
};

const Registration<Learn> registration{"learn"};

}  // namespace
}  // namespace ebb::cli
