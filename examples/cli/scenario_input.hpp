#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "ebb/model/trace.hpp"
#include "ebb/sim/scenario.hpp"
#include "ebb/sim/workload.hpp"
#include "gitlab_input.hpp"
#include "trace_input.hpp"

namespace ebb::cli {

/// The arguments that say what is replayed, and on what fleet. Flags override the config file.
class ScenarioInput {
 public:
  /// They write to this object, so it must stay where it is.
  [[nodiscard]] std::vector<Option> options();

  /// With no trace named, the built-in workload is used.
  [[nodiscard]] bool is_synthetic() const { return !trace_.given(); }
  /// With `--gitlab`, these have a pool for each runner, with its limits and its share of the jobs.
  [[nodiscard]] Trace trace() const;
  [[nodiscard]] sim::Scenario scenario() const;
  /// Null without `--gitlab`.
  [[nodiscard]] const io::gitlab::ConfigFile* gitlab() const {
    return gitlab_.path().empty() ? nullptr : &gitlab_.file();
  }
  /// Empty without `--target-wait`.
  [[nodiscard]] const std::optional<WaitTarget>& target() const { return target_; }
  /// Throws `UsageError` if writing to `path` would destroy an input.
  void require_not_input(const std::string& path) const;

 private:
  [[nodiscard]] Cpu gitlab_slot() const;
  void apply_to(PoolConfig& pool) const;

  TraceInput trace_;
  std::string config_;
  GitLabInput gitlab_;
  sim::Scenario scenario_;
  std::optional<Cpu> host_cpu_;
  std::optional<Money> price_;
  std::optional<int> max_hosts_;
  std::optional<Duration> boot_;
  std::optional<WaitTarget> target_;
  std::optional<Duration> resume_;
  std::optional<double> standby_cost_;
};

/// Throws `io::InputError` if the trace cannot be replayed in the scenario.
[[nodiscard]] sim::Workload workload_of(const Trace& trace, const sim::Scenario& scenario);

}  // namespace ebb::cli
