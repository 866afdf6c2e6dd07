#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "command.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/units.hpp"
#include "ebb/predict/lifetime_estimator.hpp"
#include "ebb/predict/percentile_estimator.hpp"
#include "ebb/sim/backtest.hpp"
#include "results_output.hpp"
#include "trace_input.hpp"

namespace ebb::cli {
namespace {

nlohmann::ordered_json score_as_json(const sim::EstimateScore& score) {
  return {{"coverage", or_null(score.coverage)},
          {"within_estimate", or_null(score.within_estimate)},
          {"pinball_loss", or_null(score.pinball_loss)}};
}

void print_row(const char* name, const sim::EstimateScore& score) {
  fmt::print("  {:<16}{:>15}{:>17}{:>14}\n", name, percent(score.coverage),
             percent(score.within_estimate),
             score.pinball_loss ? fmt::format("{:.1f} s", *score.pinball_loss) : "n/a");
}

class Estimate final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Test p90 runtime estimates against a job history";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb estimate jobs.csv.gz --warmup 4d", "ebb estimate exports/ --json"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    std::vector<Option> all = input_.options();
    all.push_back(
        {"--warmup", "TIME",
         "Learn from the start of the trace, but leave it out of the figures (default: 0)",
         [this](const std::string& text) { warmup_ = io::parse_duration(text); }});
    all.push_back(flag("--json", "Print the figures as JSON", json_));
    return all;
  }

  void run() override {
    if (!input_.given() && isatty(STDIN_FILENO) != 0)
      throw UsageError{"name a trace, or - for standard input"};
    const Trace trace = input_.read();
    const sim::Estimates ours = sim::estimates_at_start(trace, LifetimeEstimator{});
    const sim::Estimates theirs = sim::estimates_at_start(trace, PercentileEstimator{});
    const sim::EstimateScore ebb = sim::score(trace, warmup_, ours, theirs);
    const sim::EstimateScore depot = sim::score(trace, warmup_, theirs, ours);
    if (ebb.jobs == 0) throw io::InputError{"the trace has no successful job after the warm-up"};
    if (json_) {
      const nlohmann::ordered_json json{
          {"jobs", ebb.jobs}, {"ebb", score_as_json(ebb)}, {"depot", score_as_json(depot)}};
      fmt::print("{}\n", json.dump(2));
      return;
    }
    fmt::print("p90 estimates for {} successful jobs, each made as the job started.\n", ebb.jobs);
    fmt::print("  {:<16}{:>15}{:>17}{:>14}\n", "", "Had an estimate", "Ended within it",
               "Pinball loss");
    print_row("ebb", ebb);
    print_row("Depot's rule", depot);
    fmt::print(
        "Nine in ten should end within it. The loss is over jobs that both cover; less is "
        "better.\n");
  }

 private:
  TraceInput input_;
  Duration warmup_{};
  bool json_ = false;
};

const Registration<Estimate> registration{"estimate"};

}  // namespace
}  // namespace ebb::cli
