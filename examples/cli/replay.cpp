#include "ebb/io/gitlab/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "command.hpp"
#include "ebb/io/event_log.hpp"
#include "gitlab_savings.hpp"
#include "policy_input.hpp"
#include "progress.hpp"
#include "report_input.hpp"
#include "results_output.hpp"
#include "scenario_input.hpp"

namespace ebb::cli {
namespace {

class Replay final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Run an autoscaler over a job history, and show its waste and waits";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb replay",
            "ebb replay jobs.csv.gz --host-cpus 32 --target-wait 5s --warmup 4d",
            "ebb replay jobs.csv.gz --policy depot --json --events events.csv",
            "ebb replay jobs.csv.gz --fixed-hosts 20 --price 1.43 --report report.html",
            "ebb replay exports/ --config cluster.toml",
            "ebb replay jobs.json --gitlab config.toml --timezone Europe/Berlin"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    std::vector<Option> all = policy_.options();
    all.push_back(flag("--json", "Print the figures as JSON", json_));
    all.push_back({"--events", "FILE", "Write everything that happens, as CSV",
                   [this](const std::string& path) { events_ = path; }});
    std::ranges::move(report_.options(), std::back_inserter(all));
    std::ranges::move(input_.options(), std::back_inserter(all));
    return all;
  }

  void run() override {
    report_.check(input_);
    input_.require_not_input(events_);
    const sim::Scenario scenario = input_.scenario();
    const Trace trace = input_.trace();
    const sim::Workload workload = workload_of(trace, scenario);
    if (input_.gitlab()) policy_.use_gitlab(io::gitlab::to_contender(*input_.gitlab()));
    const sim::Results results = simulate(workload, scenario);
    if (!json_) print_figures(results, scenario);

    Subject subject{trace, workload, scenario, input_.is_synthetic()};
    subject.placement = policy_.placement();
    if (policy_.name() != "gitlab") {
      subject.policy = policy_.name();
      subject.contender = policy_.contender();
    }
    std::optional<io::gitlab::Savings> savings;
    if (input_.gitlab() && (!policy_.was_chosen() || report_.wants_page())) {
      savings = gitlab_savings(input_, workload, scenario,
                               policy_.was_chosen() ? std::nullopt : std::optional{results});
      subject.gitlab.emplace(Subject::GitLab{*input_.gitlab(), *savings});
      if (!json_) fmt::print("\n{}", summarise(*savings));
    }
    report_.run(subject);

    if (json_) {
      nlohmann::ordered_json json{{"policy", policy_.name()}, {"synthetic", input_.is_synthetic()}};
      json.update(to_json(results));
      if (savings) json.update(to_json(*savings));
      report_.add_to(json);
      fmt::print("{}\n", json.dump(2));
      return;
    }
    fmt::print("{}", report_.summary());
    if (input_.is_synthetic())
      fmt::print("The jobs are made up. For your own figures, name a trace: ebb replay TRACE\n");
  }

 private:
  void print_figures(const sim::Results& results, const sim::Scenario& scenario) const {
    const std::vector<PoolConfig>& pools = scenario.config.pools;
    const bool has_one_target = policy_.name() == "ebb" && pools.size() == 1;
    fmt::print("Replayed {} under {}.\n{}",
               input_.is_synthetic() ? "a synthetic CI workload" : "the trace",
               policy_.description(),
               summarise(results, has_one_target ? &pools.front().target_wait : nullptr));
    // A saving takes a while, and these figures need not wait for it.
    std::fflush(stdout);
  }

  [[nodiscard]] sim::Results simulate(const sim::Workload& workload,
                                      const sim::Scenario& scenario) const {
    Progress progress{"Replaying"};
    const double span = to_seconds(workload.last_arrival() - workload.first_arrival()) + 1;
    sim::Observer observer{.on_tick = [&](Time now, const TickReport&, const sim::Usage&) {
      progress.show(to_seconds(now - workload.first_arrival()) / span);
    }};
    if (events_.empty()) return sim::replay(workload, scenario, policy_.contender(), observer);

    std::ofstream file{events_, std::ios::binary};
    const auto require_written = [&] {
      if (!file) throw std::system_error{errno, std::generic_category(), "cannot write " + events_};
    };
    require_written();
    observer.on_event = io::EventLog{file};
    sim::Results results = sim::replay(workload, scenario, policy_.contender(), observer);
    file.close();
    require_written();
    return results;
  }

  ScenarioInput input_;
  ReportInput report_;
  PolicyInput policy_;
  bool json_ = false;
  std::string events_;
};

const Registration<Replay> registration{"replay"};

}  // namespace
}  // namespace ebb::cli
