#pragma once

#include <string>
#include <utility>

#include "ebb/control/controller.hpp"
#include "ebb/io/gitlab/cluster.hpp"
#include "ebb/io/gitlab/read_config.hpp"

namespace ebb::examples {

/// Scales a backend as GitLab Runner would under a config.toml, with a pool for each runner.
///
/// Each `Launch` names its runner as the pool, and has `io::gitlab::launch_options` as options.
template <Cloud C, Scheduler S>
class GitLabPool {
 public:
  using Controller = ebb::Controller<presets::GitLabAutoscaler, C, S>;

  /// `owner` marks the machines that it may touch. The cloud and the scheduler must outlive it.
  /// Throws `io::InputError` if no runner autoscales.
  GitLabPool(const io::gitlab::ConfigFile& file, std::string owner, C& cloud, S& scheduler,
             ControllerOptions options = {})
      : scaler_{io::gitlab::to_config(file, std::move(owner)), io::gitlab::to_policies(file)},
        controller_{scaler_, cloud, scheduler, std::move(options)} {}

  /// Call it every few seconds.
  TickReport tick(Time now) { return controller_.tick(now); }
  /// For events, placement and status.
  [[nodiscard]] Controller& controller() { return controller_; }

 private:
  presets::GitLabAutoscaler scaler_;
  Controller controller_;
};

/// A job as the scheduler should list it: one slot, on one of `runner`'s machines.
[[nodiscard]] inline Job gitlab_job(JobId id, const io::gitlab::Runner& runner) {
  return {.id = std::move(id), .labels = {io::gitlab::pool_name(runner)}};
}

}  // namespace ebb::examples
