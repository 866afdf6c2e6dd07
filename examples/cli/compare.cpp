#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "command.hpp"
#include "comparison.hpp"
#include "comparison_output.hpp"
#include "gitlab_savings.hpp"
#include "policy_input.hpp"
#include "report_input.hpp"
#include "scenario_input.hpp"

namespace ebb::cli {
namespace {

class Compare final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Set ebb beside models of other autoscalers, each tuned to the same wait";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb compare",
            "ebb compare jobs.csv.gz --host-cpus 32 --target-wait 5s --warmup 4d",
            "ebb compare jobs.csv.gz --placement spread --price 1.20",
            "ebb compare jobs.csv.gz --spare-hosts 2 --idle-time 10m --report report.html",
            "ebb compare exports/ --config cluster.toml --json",
            "ebb compare jobs.json --gitlab config.toml --boot 90s"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    std::vector<Option> all{
        placement_option("Only one of {}. The models pack in place of lifetime (default: all)",
                         placement_),
        flag("--json", "Print the figures, and every setting tried, as JSON", json_)};
    std::ranges::move(report_.options(), std::back_inserter(all));
    std::ranges::move(input_.options(), std::back_inserter(all));
    return all;
  }

  void run() override {
    report_.check(input_);
    const sim::Scenario scenario = input_.scenario();
    const Trace trace = input_.trace();
    const sim::Workload workload = workload_of(trace, scenario);
    Subject subject{trace, workload, scenario, input_.is_synthetic()};
    subject.placement = placement_;
    if (!input_.gitlab()) {
      const sim::Comparison comparison = compare_with_peers(workload, scenario, placement_);
      subject.comparison = &comparison;
      present(comparison, subject);
    } else if (placement_.empty()) {
      const io::gitlab::Savings savings = gitlab_savings(input_, workload, scenario);
      subject.gitlab.emplace(Subject::GitLab{*input_.gitlab(), savings});
      present(savings, subject);
    } else {
      throw UsageError{"with --gitlab each contender places jobs its own way; drop --placement"};
    }
  }

 private:
  void present(const auto& comparison, const Subject& subject) {
    if (!json_) fmt::print("{}", summarise(comparison));
    report_.run(subject);
    if (json_) {
      nlohmann::ordered_json json{{"synthetic", input_.is_synthetic()}};
      json.update(cli::to_json(comparison));
      report_.add_to(json);
      fmt::print("{}\n", json.dump(2));
      return;
    }
    fmt::print("{}", report_.summary());
    if (input_.is_synthetic())
      fmt::print("The jobs are made up. For your own figures, name a trace: ebb compare TRACE\n");
  }

  ScenarioInput input_;
  ReportInput report_;
  std::string placement_;
  bool json_ = false;
};

const Registration<Compare> registration{"compare"};

}  // namespace
}  // namespace ebb::cli
