#include "comparison.hpp"

#include <algorithm>

#include "progress.hpp"

namespace ebb::cli {

sim::Comparison compare_with_peers(const sim::Workload& workload, const sim::Scenario& scenario,
                                   const std::string& placement,
                                   const std::vector<sim::Entrant>& guests) {
  using sim::Placement;
  std::vector<Placement> ours{Placement::lifetime(), Placement::pack(), Placement::spread()};
  std::vector<Placement> theirs{Placement::pack(), Placement::spread()};
  if (!placement.empty()) {
    std::erase_if(ours, [&](const Placement& each) { return each.name != placement; });
    theirs = {placement == "spread" ? Placement::spread() : Placement::pack()};
  }

  Progress progress{"Tuning and replaying"};
  double replays = 0;
  double expected = 0;
  const auto show_progress = [&] { progress.show(std::min(++replays / expected, 0.99)); };
  sim::Replayer replayer{workload, scenario, {.on_replay = show_progress}};
  std::vector<sim::Entrant> field = sim::entrants(replayer, ours, theirs);
  field.insert(field.end(), guests.begin(), guests.end());
  for (const sim::Entrant& entrant : field) expected += entrant.family ? sim::usual_replays : 1;
  return sim::compare(replayer, field);
}

}  // namespace ebb::cli
