#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "config_input.hpp"
#include "ebb/io/history.hpp"
#include "ebb/io/json/parse.hpp"
#include "ebb/io/snapshot.hpp"
#include "policy_input.hpp"

namespace ebb::cli {
namespace {

io::Table open_snapshot(const std::string& path) {
  if (path == "-") return io::read_json(std::cin, "<stdin>");
  std::ifstream file = io::open_file(path);
  return io::read_json(file, path);
}

template <Describable Item>
void print_under_heading(const char* heading, const std::vector<Item>& items) {
  if (!items.empty()) fmt::print("{}\n", heading);
  for (const Item& item : items) fmt::print("  {}\n", io::printable(describe(item)));
}

std::string describe_load(const Host& host, Time now) {
  if (host.jobs.empty()) return describe(host.phase);
  return fmt::format("{}, {:g} of {:g} CPUs used, empty in about {}", host.phase,
                     to_cpus(host.used.cpu), to_cpus(host.capacity.cpu),
                     describe_seconds(to_seconds(host.outlook(now).drain_time())));
}

void print_explanation(const io::Explanation& explanation, Time at) {
  if (explanation.plan.actions.empty()) fmt::print("Would do nothing.\n");
  print_under_heading("Would now:", explanation.plan.actions);
  print_under_heading("Then, if a fresh listing still showed no job there:", explanation.next);
  if (!explanation.kept.empty()) fmt::print("Would leave alone:\n");
  for (const auto& [id, reason, state] : explanation.kept) {
    fmt::print("  {}{}: {}\n", io::printable(id.text()),
               state ? " (" + describe_load(*state, at) + ")" : "", reason);
  }
  print_under_heading("Would report:", explanation.plan.notices);
}

void print_explanation_json(const io::Explanation& explanation, Time at) {
  io::Json kept = io::Json::array();
  for (const auto& [id, reason, state] : explanation.kept) {
    io::Json host{{"host", io::as_json(id)}, {"ours", state.has_value()}};
    if (state) {
      host["phase"] = io::name_of(state->phase);
      host["jobs"] = state->jobs.size();
      host["cpus"] = to_cpus(state->capacity.cpu);
      host["cpus_used"] = to_cpus(state->used.cpu);
      host["drain_time_s"] = to_seconds(state->outlook(at).drain_time());
    }
    host["reason"] = io::as_json(reason);
    kept.push_back(std::move(host));
  }
  fmt::print("{}", io::json_line({{"at", io::as_json(at)},
                                  {"actions", io::as_json(explanation.plan.actions)},
                                  {"next", io::as_json(explanation.next)},
                                  {"kept", std::move(kept)},
                                  {"notices", io::as_json(explanation.plan.notices)}}));
}

class PlanCommand final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Explain what ebb would do with a fleet, and why";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb plan snapshot.json --config ebb.toml",
            "ebb plan snapshot.json --config ebb.toml --history history.ebb --json"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    using Text = const std::string&;
    std::vector<Option> all{
        {"SNAPSHOT", "",
         "A listing of the cloud and one of the scheduler, as JSON. - is standard input",
         [this](Text path) { snapshot_ = path; }, Arity::required},
        {"--config", "FILE", "The configuration, as TOML (default: the snapshot's \"config\")",
         [this](Text path) { config_ = path; }},
        {"--history", "FILE", "What has been learned, from `ebb learn` or a running autoscaler",
         [this](Text path) { history_ = path; }},
        flag("--json", "Print JSON", json_)};
    std::ranges::move(policy_.options(), std::back_inserter(all));
    return all;
  }

  void run() override {
    const io::Table file = open_snapshot(snapshot_);
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    const io::Snapshot snapshot = io::read_snapshot(file, now);
    const Config config = choose_config(file);
    AnyAutoscaler scaler = policy_.contender().autoscaler(config);
    if (history_.empty()) {
      fmt::print(stderr,
                 "With no --history, runtimes and the spare room to hold are first guesses.\n");
    } else {
      io::restore_history(history_, scaler, snapshot.at);
    }
    (json_ ? print_explanation_json : print_explanation)(
        io::explain(std::move(scaler), config, snapshot), snapshot.at);
  }

 private:
  [[nodiscard]] Config choose_config(const io::Table& snapshot) const {
    if (config_.empty() && snapshot.has("config")) return load_config(snapshot.table("config"), {});
    snapshot.skip("config");
    snapshot.refuse_unknown_keys();
    if (config_.empty())
      throw UsageError{"give --config FILE, since the snapshot has no \"config\""};
    return load_config(open_config(config_), {});
  }

  PolicyInput policy_;
  std::string snapshot_;
  std::string config_;
  std::string history_;
  bool json_ = false;
};

const Registration<PlanCommand> registration{"plan"};

}  // namespace
}  // namespace ebb::cli
