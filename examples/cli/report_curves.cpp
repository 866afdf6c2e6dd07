#include "report_curves.hpp"

#include <algorithm>
#include <utility>

namespace ebb::cli {
namespace {

/// What `ebb compare` would show, if it tuned nothing.
sim::Comparison untuned_comparison(const Subject& subject, const Study& study) {
  sim::Replayer replayer{subject.workload, subject.scenario};
  std::vector<sim::Entrant> field;
  // Only Runner itself and ebb can scale Runner's machines.
  if (!subject.gitlab) field = sim::entrants(replayer, {}, {subject.their_placement()});
  for (sim::Entrant& entrant : field) entrant.family.reset();
  if (!subject.is_ebb()) field.insert(field.begin(), sim::ebb_entrant(subject.our_placement()));
  sim::Comparison comparison = sim::compare(replayer, field);

  const auto add_ebb = [&](const std::string& placement, const sim::Results& results) {
    comparison.standings.insert(
        comparison.standings.begin(),
        {"ebb", placement, {sim::Point::of({}, results, comparison.target)}});
  };
  if (study.saving.steered) add_ebb("lifetime", *study.saving.steered);
  if (subject.is_ebb()) add_ebb(subject.our_placement().name, study.saving.contender);
  return comparison;
}

/// ebb has one setting, so its curve is made of other targets.
std::vector<sim::Point> at_other_targets(Subject subject, const std::string& placement,
                                         const WaitTarget& target) {
  subject.placement = placement;
  const sim::Contender ebb = (subject.is_ebb() ? subject.contender : sim::default_contender())
                                 .placed_by(subject.our_placement().placer);
  const std::vector<Duration> waits{std::max(target.wait / 4, Duration{1}), target.wait * 4};
  return sim::in_parallel(waits, [&](Duration wait) {
    const sim::Scenario scenario = aiming_at({wait, target.percentile}, subject.scenario);
    return sim::Point::of({{"target_wait", wait}}, sim::replay(subject.workload, scenario, ebb),
                          target);
  });
}

}  // namespace

std::vector<Curve> cost_curves(const Subject& subject, const Study& study) {
  const sim::Comparison comparison =
      subject.comparison ? *subject.comparison : untuned_comparison(subject, study);
  std::vector<Curve> curves;
  curves.reserve(comparison.standings.size());
  for (const sim::Standing& standing : comparison.standings) {
    Curve curve{standing.policy, standing.placement, standing.best().point, {}};
    if (standing.policy == "ebb") {
      curve.chosen.settings = {{"target_wait", comparison.target.wait}};
      curve.points = at_other_targets(subject, standing.placement, comparison.target);
    }
    if (standing.tuned) {
      curve.points = standing.tuned->points;
    } else {
      curve.points.push_back(curve.chosen);
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

}  // namespace ebb::cli
