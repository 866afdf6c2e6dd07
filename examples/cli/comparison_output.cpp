#include "comparison_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <variant>
#include <vector>

#include "ebb/format.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/io/units.hpp"
#include "results_output.hpp"

namespace ebb::cli {
namespace {

nlohmann::ordered_json point_json(const sim::Point& point) {
  auto settings = nlohmann::ordered_json::object();
  for (const auto& [name, value] : point.settings) {
    if (const auto* time = std::get_if<Duration>(&value)) {
      settings[name + "_s"] = to_seconds(*time);
    } else {
      settings[name] = std::get<double>(value);
    }
  }
  return {{"settings", settings},
          {"wait_s", point.wait_seconds},
          {"meets_target", point.meets_target},
          {"waste", or_null(point.waste)},
          {"cost", or_null(point.cost > 0 ? std::optional{point.cost} : std::nullopt)}};
}

nlohmann::ordered_json trial_json(const sim::Standing& standing, const sim::Trial& trial,
                                  bool tuned) {
  nlohmann::ordered_json json{{"policy", standing.policy},
                              {"model", standing.policy != "ebb"},
                              {"placement", standing.placement},
                              {"tuned", tuned}};
  json.update(point_json(trial.point));
  json.update(to_json(trial.results));
  return json;
}

/// Peers that pack are the match for ebb placing by lifetime.
std::string peers_placement(const sim::Standing& standing) {
  return standing.placement == "lifetime" ? "pack" : standing.placement;
}

class ComparisonText {
 public:
  explicit ComparisonText(const sim::Comparison& comparison)
      : comparison_{comparison},
        priced_{comparison.standings.front().untuned.point.cost > 0},
        wait_name_{io::wait_name(comparison.target)} {}

  [[nodiscard]] std::string write() && {
    const sim::Results& any = comparison_.standings.front().untuned.results;
    line("{} jobs, with figures from {} to {}.", any.jobs, io::format_time(any.from),
         io::format_time(any.until));
    if (any.unplaceable > 0) line("{} more fit no host type, and are left out.", any.unplaceable);
    line("The target is a {} of {}. Waste is CPU time paid for beyond what was used.", wait_name_,
         io::format_duration(comparison_.target.wait));
    section("pack", "With a scheduler that packs jobs, or takes ebb's advice");
    section("spread", "With a scheduler that spreads jobs");
    line("\nAll but ebb are models, not the programs themselves. Each was tuned in hindsight on");
    line("these same jobs. ebb was not tuned.");
    return std::move(text_);
  }

 private:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }

  void section(const std::string& placement, const char* title) {
    std::vector<const sim::Standing*> ours;
    std::vector<const sim::Standing*> theirs;
    for (const sim::Standing& each : comparison_.standings) {
      if (peers_placement(each) == placement) (each.tuned ? theirs : ours).push_back(&each);
    }
    if (ours.empty() && theirs.empty()) return;
    line("\n{}", title);
    cells("", "waste", priced_ ? "cost" : "host-hours", wait_name_, "p99 wait", "p75 drain",
          "p99 drain");
    for (const sim::Standing* each : ours)
      row(each->policy + ", " + each->placement + " placement", each->untuned);
    for (const sim::Standing* each : theirs) {
      row(each->policy + ", defaults", each->untuned);
      row(each->policy + (each->best().point.meets_target ? ", tuned" : ", closest"), each->best());
    }
    line("");
    for (const sim::Standing* each : ours) verdict(*each);
    for (const sim::Standing* each : theirs) settings(*each);
  }

  template <class... Cells>
  void cells(const Cells&... each) {
    line("  {:<29}{:>7}{:>12}{:>11}{:>10}{:>11}{:>11}", each...);
  }

  void row(const std::string& name, const sim::Trial& trial) {
    const auto at = [](const sim::Durations& times, double fraction) {
      return times.count() == 0 ? "n/a" : describe_seconds(to_seconds(times.percentile(fraction)));
    };
    const sim::Results& results = trial.results;
    cells(name, percent(trial.point.waste),
          priced_ ? fmt::format("{:.2f}", trial.point.cost)
                  : fmt::format("{:.0f}", results.hours.hosts),
          describe_seconds(trial.point.wait_seconds), at(results.waits, 0.99),
          at(results.drains, 0.75), at(results.drains, 0.99));
  }

  void verdict(const sim::Standing& ours) {
    const sim::Point& point = ours.untuned.point;
    const sim::Standing* rival = comparison_.best_tuned(peers_placement(ours));
    if (rival && rival->best().point.expense() > 0) {
      const double change = point.expense() / rival->best().point.expense() - 1;
      line("  {} with {} placement {} {:.0f}% {} than the best tuned model, {}.", ours.policy,
           ours.placement, priced_ ? "costs" : "wastes", std::abs(change) * 100,
           change > 0 ? "more" : "less", rival->policy);
    }
    if (const double over = point.wait_seconds / to_seconds(comparison_.target.wait) - 1;
        over >= 0.005) {
      line("  {} with {} placement waits {:.0f}% longer than the target.", ours.policy,
           ours.placement, over * 100);
    }
  }

  void settings(const sim::Standing& peer) {
    const sim::Point& best = peer.best().point;
    if (best.meets_target) {
      line("  {} was tuned to:", peer.policy);
    } else {
      line("  {} cannot reach the target with any settings tried. It came closest with:",
           peer.policy);
    }
    line("    {}", settings_text(best.settings));
  }

  const sim::Comparison& comparison_;
  bool priced_;
  std::string wait_name_;
  std::string text_;
};

}  // namespace

std::string settings_text(const sim::Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [name, value] : settings) {
    const auto* time = std::get_if<Duration>(&value);
    words.push_back(time ? name + '=' + io::format_duration(*time)
                         : fmt::format("{}={:g}", name, std::get<double>(value)));
  }
  return fmt::to_string(fmt::join(words, " "));
}

nlohmann::ordered_json to_json(const sim::Comparison& comparison) {
  auto policies = nlohmann::ordered_json::array();
  for (const sim::Standing& standing : comparison.standings) {
    policies.push_back(trial_json(standing, standing.untuned, false));
    if (!standing.tuned) continue;
    policies.push_back(trial_json(standing, standing.tuned->best, true));
    for (const sim::Point& point : standing.tuned->points)
      policies.back()["tried"].push_back(point_json(point));
  }
  return {{"target_wait_s", to_seconds(comparison.target.wait)},
          {"target_percentile", or_null(comparison.target.percentile)},
          {"policies", policies}};
}

std::string summarise(const sim::Comparison& comparison) {
  return ComparisonText{comparison}.write();
}

}  // namespace ebb::cli
