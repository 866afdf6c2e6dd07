#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baseline_input.hpp"
#include "ebb/io/gitlab/savings.hpp"
#include "ebb/io/report/host_timeline.hpp"
#include "ebb/io/report/saving.hpp"
#include "ebb/io/report/usage_history.hpp"

namespace ebb::cli {

/// What a command has that a saving and a report are made from.
struct Subject {
  /// The operator's config.toml, and what a search of its settings found.
  struct GitLab {
    const io::gitlab::ConfigFile& file;
    const io::gitlab::Savings& savings;
  };

  const Trace& trace;
  const sim::Workload& workload;
  sim::Scenario scenario;
  bool is_synthetic = false;
  /// As on the command line. An empty placement is taken as spread, which any scheduler can do.
  std::string policy = "ebb";
  std::string placement{};
  sim::Contender contender = sim::default_contender();
  std::optional<GitLab> gitlab{};
  /// With none, a report replays the other policies itself, at their defaults.
  const sim::Comparison* comparison = nullptr;

  [[nodiscard]] bool is_ebb() const { return policy == "ebb"; }
  [[nodiscard]] sim::Placement our_placement() const;
  /// Other autoscalers cannot place by lifetime, and pack instead.
  [[nodiscard]] sim::Placement their_placement() const;
};

/// A replay, with what the charts need of it.
struct Recording {
  sim::Results results;
  io::report::UsageHistory usage;
  io::report::HostTimeline hosts;
};

/// The subject beside the user's present set-up, or a stand-in for it.
struct Study {
  Baseline baseline;
  Recording before;
  Recording after;
  io::report::Saving saving;
};

[[nodiscard]] Study study_saving(const Subject& subject, const BaselineInput& input);

/// `scenario` with one target for every pool.
[[nodiscard]] sim::Scenario aiming_at(const WaitTarget& target, sim::Scenario scenario);

/// What the saving rests on, a sentence each. The first says what the baseline is.
[[nodiscard]] std::vector<std::string> assumptions(const Subject& subject, const Study& study);

}  // namespace ebb::cli
