#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ranges>
#include <utility>
#include <vector>

#include "ebb/fleet/machine_rules.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::gitlab_test {

/// Runner's `docker+machine` loop and nothing else, a second at a time. It shares only
/// `MachineRules` with the preset, and those are checked against Runner's own answers.
class ReferenceRunner {
 public:
  struct Figures {
    double waste = 0;
    double mean_wait = 0;
  };

  ReferenceRunner(const MachineRules& rules, Duration boot, Duration between_passes)
      : rules_{rules}, boot_{boot}, between_passes_{between_passes} {}

  [[nodiscard]] Figures run(const std::vector<TraceJob>& jobs) {
    double paid = 0;
    double used = 0;
    double waited = 0;
    std::size_t started = 0;
    std::size_t arrived = 0;
    const Time first = jobs.front().queued_at;
    for (Time now = first; started < jobs.size(); now += std::chrono::seconds{1}) {
      move_on(now);
      const std::size_t known = arrived;
      while (arrived < jobs.size() && jobs[arrived].queued_at <= now) ++arrived;
      for (; started < arrived && start(jobs[started], now); ++started)
        waited += to_seconds(now - jobs[started].queued_at);
      if (rules_.idle.on_demand()) to_create_ += arrived - std::max(known, started);
      if ((now - first) % between_passes_ == Duration{}) pass(now);
      if (now >= jobs.back().queued_at) continue;
      paid += static_cast<double>(machines_.size());
      used += static_cast<double>(std::ranges::count(machines_, State::used, &Timed::state));
    }
    return {paid / used - 1, waited / static_cast<double>(jobs.size())};
  }

 private:
  using State = Machine::State;

  struct Timed {
    State state = State::creating;
    /// When it is or was next free.
    Time free_at{};
    int builds = 0;
  };

  void move_on(Time now) {
    for (Timed& machine : machines_) {
      if (machine.free_at <= now) machine.state = State::idle;
    }
  }

  bool start(const TraceJob& job, Time now) {
    const auto newest =
        std::ranges::find_if(std::views::reverse(machines_), [&](const Timed& each) {
          return each.state == State::idle &&
                 (rules_.max_builds <= 0 || each.builds < rules_.max_builds);
        });
    if (newest == machines_.rend()) return false;
    *newest = {State::used, now + job.duration(), newest->builds + 1};
    return true;
  }

  void pass(Time now) {
    MachineCounts counts;
    std::vector<Timed> kept;
    for (const Timed& each : machines_) {
      if (rules_.judge_next({each.state, now - each.free_at, each.builds}, counts) == Removal::keep)
        kept.push_back(each);
    }
    counts.removing = 0;
    to_create_ += static_cast<std::size_t>(rules_.to_create(counts));
    kept.insert(kept.end(), std::exchange(to_create_, 0), {.free_at = now + boot_});
    machines_ = std::move(kept);
  }

  MachineRules rules_;
  Duration boot_;
  Duration between_passes_;
  /// Oldest first.
  std::vector<Timed> machines_;
  std::size_t to_create_ = 0;
};

}  // namespace ebb::gitlab_test
