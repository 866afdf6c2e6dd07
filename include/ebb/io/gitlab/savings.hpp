#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <ratio>
#include <utility>

#include "ebb/io/gitlab/search.hpp"
#include "ebb/sim/compare.hpp"

namespace ebb::io::gitlab {

/// One history under a file's own settings, under the best fixed ones and under ebb's default. All
/// three keep the file's limits.
struct Savings {
  WaitTarget target{};
  sim::Trial own{};
  sim::Tuning fixed{};
  /// The file with the best fixed settings in it.
  ConfigFile fixed_file{};
  sim::Trial ebb{};

  /// The share of the operator's bill that `other` saves. Empty if there was none.
  [[nodiscard]] std::optional<double> saved_by(const sim::Trial& other) const {
    const auto paid = [](const sim::Trial& trial) {
      const sim::Usage& hours = trial.results.hours;
      return hours.cost > 0 ? hours.cost : hours.paid();
    };
    if (paid(own) <= 0) return std::nullopt;
    return 1 - paid(other) / paid(own);
  }

  /// The file's own settings stand as the untuned ones of the policy `gitlab`.
  [[nodiscard]] sim::Comparison comparison() const {
    return {target, {{"ebb", "lifetime", ebb}, {"gitlab", "pack", own, fixed}}};
  }
};

/// The mean wait of a replay, as a target.
[[nodiscard]] inline WaitTarget wait_of(const sim::Results& results) {
  using Tenths = std::chrono::duration<Duration::rep, std::deci>;
  const std::chrono::duration<double> mean{results.waits.mean_seconds()};
  return {std::max(std::chrono::ceil<Tenths>(mean), Tenths{1})};
}

/// The scenario's config comes from `replay_config`, and its workload from `assign_to_runners`.
/// `own` is the replay of `to_contender(file)`.
[[nodiscard]] inline Savings find_savings(const sim::Workload& workload, sim::Scenario scenario,
                                          const ConfigFile& file, sim::Results own,
                                          const WaitTarget& target,
                                          sim::ReplayerOptions options = {}) {
  for (PoolConfig& pool : scenario.config.pools) pool.target_wait = target;
  sim::Replayer replayer{workload, std::move(scenario), std::move(options)};
  Savings savings{.target = target,
                  .own = {sim::Point::of({}, own, target), std::move(own)},
                  .fixed = search_settings(replayer, file),
                  .fixed_file = file,
                  .ebb = sim::try_out(replayer, {sim::default_contender()})};
  const auto is_fixed = [](const Runner& runner) { return runner.sections.empty(); };
  if (std::ranges::all_of(file.runners, is_fixed) &&
      !savings.fixed.best.point.beats(savings.own.point)) {
    savings.fixed.add(savings.own);
    savings.fixed.best = savings.own;
  } else {
    savings.fixed_file = FixedSettings::from(savings.fixed.best.point.settings).applied_to(file);
  }
  return savings;
}

}  // namespace ebb::io::gitlab
