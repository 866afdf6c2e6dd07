#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdio>
#include <string>
#include <utility>

#include "ebb/format.hpp"
#include "ebb/sim/faults/stage.hpp"

namespace ebb::sim::faults {

[[nodiscard]] inline std::string describe(const Violation& violation) {
  return ebb::detail::name_of(violation.check, "job_killed", "destroyed_on_a_bad_view",
                              "reopened_after_terminate", "token_reused", "limit_passed",
                              "foreign_host_touched", "storage_misused", "job_never_ran",
                              "host_leaked", "minimum_unmet") +
         ": " + violation.detail;
}

/// Tells a trial as it goes: what was sent, and each host's true state beside the believed one.
class Narrator {
 public:
  explicit Narrator(std::FILE* out) : out_{out} {}

  void operator()(Stage& stage) {
    if (state_.empty()) introduce(stage);
    const auto say = [&](const std::string& text) {
      fmt::print(out_, "{:6.0f} s  {}\n", to_seconds(stage.world.elapsed), text);
    };
    if (std::exchange(lives_, stage.lives) != lives_) say("restarted");
    for (; steps_ < stage.steps.size(); ++steps_) {
      const auto& [action, outcome] = stage.steps[steps_];
      say(fmt::format("{} -> {}", action, *outcome));
    }
    std::string state = state_of(stage);
    for (; notices_ < stage.notices.size(); ++notices_) {
      state += "; " + ebb::describe(stage.notices[notices_]);
    }
    if (state != state_) say(state);
    state_ = std::move(state);
  }

 private:
  void introduce(const Stage& stage) const {
    const Config& config = stage.world.config;
    fmt::print(out_, "{}{}; at most {} hosts; storage: at most {}, {} spare\n",
               ebb::detail::name_of(stage.driver, "controller", "simple loop", "concurrent loop"),
               stage.saves_state ? ", saving state" : "", config.max_hosts,
               config.storage.max_hosts, config.storage.spare_hosts);
    for (const PoolConfig& pool : config.pools) {
      fmt::print(out_, "{}: {} to {} hosts of {} types, standby {}, max_age {}, max_builds {}\n",
                 pool.name, pool.min_hosts, pool.max_hosts, pool.host_types.size(),
                 pool.standby ? pool.standby->hosts.value_or(0) : 0,
                 describe_seconds(to_seconds(pool.max_age)), pool.max_builds);
    }
  }

  [[nodiscard]] static std::string state_of(Stage& stage) {
    std::string text = "queued CPUs:";
    for (const Task& task : stage.world.tasks) {
      if (!task.machine) text += fmt::format(" {:g}", to_cpus(task.job.needs.cpu));
    }
    for (const Machine* machine : stage.world.living) {
      if (!stage.world.is_ours(*machine)) continue;
      const CloudHost& tags = machine->tags;
      const Host* believed = stage.scaler().host(tags.id);
      text += fmt::format(
          " | {} {} {}{}{} {}{}{} jobs={} ({})", tags.id, tags.pool, tags.offering.type,
          tags.offering.zone, tags.parent ? "@" + tags.parent->text() : "",
          machine->is_up() ? "up" : "stopped", machine->registered ? " registered" : "",
          machine->cordoned ? " cordoned" : "", machine->jobs,
          believed ? fmt::format("{} {}", believed->phase, believed->jobs.size()) : "unknown");
    }
    return text;
  }

  std::FILE* out_;
  std::size_t steps_ = 0;
  std::size_t notices_ = 0;
  int lives_ = 1;
  std::string state_;
};

}  // namespace ebb::sim::faults
