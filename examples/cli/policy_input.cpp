#include "policy_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/suggestion.hpp"
#include "ebb/sim/compare.hpp"

namespace ebb::cli {
namespace {

template <class Value>
using Choices = std::map<std::string, Value>;

Choices<std::optional<sim::Contender>> policies(const std::optional<sim::Contender>& gitlab = {}) {
  Choices<std::optional<sim::Contender>> all{{"ebb", sim::default_contender()}, {"gitlab", gitlab}};
  for (const sim::Peer& peer : sim::peers()) all.emplace(peer.name, peer.untuned().contender);
  return all;
}

Choices<AnyPlacer> placements() {
  return {{"lifetime", ByLifetime{}}, {"pack", Pack{}}, {"spread", Spread{}}};
}

Choices<AnyDrainer> rankings() {
  return {{"p90", ByEstimate{}},
          {"remaining-time", ByRemainingTime{}},
          {"utilisation", ByUtilisation{}}};
}

template <class Value>
Option choice(std::string flag, const std::string& help, const Choices<Value>& choices,
              std::string& chosen) {
  const auto keys = std::views::keys(choices);
  const std::vector<std::string> names{keys.begin(), keys.end()};
  const std::string list = fmt::to_string(fmt::join(names, ", "));
  return {std::move(flag), "NAME", fmt::format(fmt::runtime(help), list),
          [=, &chosen](const std::string& name) {
            if (std::ranges::find(names, name) == names.end()) {
              throw io::InputError{io::excerpt(name) + " is not one of " + list +
                                   io::did_you_mean(name, names)};
            }
            chosen = name;
          }};
}

}  // namespace

Option placement_option(const std::string& help, std::string& chosen) {
  return choice("--placement", help, placements(), chosen);
}

std::vector<Option> PolicyInput::options() {
  return {choice("--policy",
                 "One of {} (default: ebb, or gitlab with --gitlab). All but ebb are models",
                 policies(), policy_),
          placement_option("Where jobs go: {} (default: the policy's own)", placement_),
          choice("--drain-by", "How hosts are ranked to be let go: {} (default: the policy's own)",
                 rankings(), ranking_)};
}

std::string PolicyInput::name() const {
  if (!policy_.empty()) return policy_;
  return gitlab_ ? "gitlab" : "ebb";
}

std::string PolicyInput::description() const {
  return (name() == "ebb" ? name() : "a model of " + name()) +
         (placement_.empty() ? "" : ", " + placement_ + " placement") +
         (ranking_.empty() ? "" : ", draining by " + ranking_);
}

sim::Contender PolicyInput::contender() const {
  const std::optional<sim::Contender> named = policies(gitlab_).at(name());
  if (!named) throw UsageError{"--policy gitlab needs --gitlab"};
  sim::Contender contender = *named;
  if (!placement_.empty()) contender = contender.placed_by(placements().at(placement_));
  if (!ranking_.empty()) {
    for (AnyPolicies& pool : contender.policies) pool.drainer = rankings().at(ranking_);
  }
  if (ranking_ == "p90" && name() != "ebb") contender.estimator = PercentileEstimator{};
  // These two read whole distributions, which a percentile cannot give them.
  if (placement_ == "lifetime" || ranking_ == "remaining-time")
    contender.estimator = LifetimeEstimator{};
  return contender;
}

}  // namespace ebb::cli
