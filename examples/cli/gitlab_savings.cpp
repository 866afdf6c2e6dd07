#include "gitlab_savings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "comparison_output.hpp"
#include "ebb/format.hpp"
#include "ebb/io/gitlab/write_settings.hpp"
#include "ebb/io/units.hpp"
#include "progress.hpp"
#include "results_output.hpp"

namespace ebb::cli {
namespace {

std::string savings_table(const io::gitlab::Savings& savings) {
  const bool priced = savings.own.point.cost > 0;
  const auto line = [](const auto&... cells) {
    return fmt::format("  {:<21}{:>8}{:>12}{:>9}{:>11}{:>10}\n", cells...);
  };
  const auto row = [&](const char* name, const sim::Trial& trial) {
    return line(name, percent(trial.point.waste),
                priced ? fmt::format("{:.2f}", trial.point.cost)
                       : fmt::format("{:.0f}", trial.results.hours.hosts),
                &trial == &savings.own ? "" : percent(savings.saved_by(trial)),
                describe_seconds(trial.point.wait_seconds),
                describe_seconds(to_seconds(trial.results.waits.percentile(0.99))));
  };
  return line("", "waste", priced ? "cost" : "host-hours", "saving", io::wait_name(savings.target),
              "p99 wait") +
         row("your settings", savings.own) + row("best fixed settings", savings.fixed.best) +
         row("ebb's default", savings.ebb);
}

std::string savings_caveats(const io::gitlab::Savings& savings) {
  std::string text;
  if (!savings.fixed.best.point.meets_target)
    text += "No fixed settings that were tried reach the target. These came closest.\n";
  const double over = savings.ebb.point.wait_seconds / to_seconds(savings.target.wait) - 1;
  if (over >= 0.005)
    text += fmt::format("ebb's default waits {:.0f}% longer than the target.\n", over * 100);
  if (savings.fixed_file.runners.size() > 1)
    text += "A job whose labels name no runner was dealt to one, in proportion to their limits.\n";
  return text;
}

}  // namespace

io::gitlab::Savings gitlab_savings(const ScenarioInput& input, const sim::Workload& workload,
                                   const sim::Scenario& scenario, std::optional<sim::Results> own) {
  const io::gitlab::ConfigFile& file = *input.gitlab();
  Progress progress{"Searching for better settings"};
  double replays = 0;
  const auto show_progress = [&] {
    progress.show(std::min(++replays / io::gitlab::replays_in_a_search, 0.99));
  };
  if (!own) own = sim::replay(workload, scenario, to_contender(file));
  const WaitTarget target = input.target().value_or(io::gitlab::wait_of(*own));
  return find_savings(workload, scenario, file, std::move(*own), target,
                      {.on_replay = show_progress});
}

nlohmann::ordered_json to_json(const io::gitlab::Savings& savings) {
  nlohmann::ordered_json json = to_json(savings.comparison());
  json["gitlab"] = {{"best_fixed_toml", to_toml(savings.fixed_file)},
                    {"best_fixed_saving", or_null(savings.saved_by(savings.fixed.best))},
                    {"ebb_saving", or_null(savings.saved_by(savings.ebb))}};
  return json;
}

std::string summarise(const io::gitlab::Savings& savings) {
  return fmt::format(
      "Within the limits of {}, at a target {} of {}\n{}{}\n"
      "The fixed settings are the best of {} tried in hindsight on these jobs; ebb was not tuned.\n"
      "Paste them over your idle settings, and remove any sections for periods:\n\n{}",
      savings.fixed_file.source, io::wait_name(savings.target),
      describe_seconds(to_seconds(savings.target.wait)), savings_table(savings),
      savings_caveats(savings), savings.fixed.points.size(), to_toml(savings.fixed_file));
}

}  // namespace ebb::cli
