#pragma once

#include "ebb/compose/basic_autoscaler.hpp"
#include "ebb/drain/idle_pool_drainer.hpp"
#include "ebb/place/newest.hpp"
#include "ebb/predict/no_estimator.hpp"
#include "ebb/size/idle_pool_sizer.hpp"
#include "ebb/supply/cheapest_mix.hpp"

namespace ebb::presets {

using GitLabAutoscaler =
    BasicAutoscaler<IdlePoolSizer, Newest, IdlePoolDrainer, CheapestMix, NoEstimator>;
using GitLabPolicies = GitLabAutoscaler::PoolPolicies;

[[nodiscard]] inline GitLabPolicies gitlab_policies(const IdlePool& idle) {
  return {IdlePoolSizer{idle}, {}, {idle}, {}, {.busy_hosts = DrainBusy::no, .reopen = false}};
}

/// A model of GitLab Runner's autoscaling. Each host should fit `idle.slots_per_host` jobs.
/// `ebb/io/gitlab/cluster.hpp` makes one from a config.toml.
[[nodiscard]] inline GitLabAutoscaler gitlab(const Config& config, const IdlePool& idle) {
  return GitLabAutoscaler{config, gitlab_policies(idle)};
}

}  // namespace ebb::presets
