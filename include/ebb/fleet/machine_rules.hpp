#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "ebb/fleet/idle_settings.hpp"

namespace ebb {

struct Machine {
  /// An `acquired` machine is held while Runner asks for a job.
  enum class State : std::uint8_t { creating, idle, acquired, used, removing };

  State state = State::idle;
  /// Since its last job ended, or since it was ready.
  Duration idle_for{};
  int builds = 0;
};

struct MachineCounts {
  int creating = 0;
  int idle = 0;
  int acquired = 0;
  int used = 0;
  int removing = 0;

  [[nodiscard]] int available() const { return creating + idle + acquired; }
  [[nodiscard]] int total() const { return available() + used + removing; }

  void add(Machine::State state) {
    switch (state) {
      case Machine::State::creating:
        ++creating;
        break;
      case Machine::State::idle:
        ++idle;
        break;
      case Machine::State::acquired:
        ++acquired;
        break;
      case Machine::State::used:
        ++used;
        break;
      case Machine::State::removing:
        ++removing;
        break;
    }
  }
};

enum class Removal : std::uint8_t { keep, max_builds, limit, idle };

/// The decisions of GitLab Runner's `docker+machine` executor, with its own conventions: a limit of
/// zero or less is none.
struct MachineRules {
  IdleSettings idle{};
  int limit = 0;
  /// Caps the machines being created at once. It is not a rate.
  int max_growth_rate = 0;
  int max_builds = 0;

  [[nodiscard]] bool full(const MachineCounts& counts) const {
    return limit > 0 && counts.total() >= limit;
  }

  /// How many machines to create for the pool.
  [[nodiscard]] int to_create(const MachineCounts& counts) const {
    return std::max(0, within_limits(idle.target(counts.used) - counts.available(), counts));
  }

  /// Whether a job that finds no idle machine may have one created.
  [[nodiscard]] bool can_create_on_demand(const MachineCounts& counts) const {
    return idle.on_demand() ? within_limits(1, counts) > 0 : to_create(counts) > 0;
  }

  /// Judges `machine` against `others`, which leaves it out.
  [[nodiscard]] Removal removal(const Machine& machine, const MachineCounts& others) const {
    if (machine.state != Machine::State::idle) return Removal::keep;
    if (max_builds > 0 && machine.builds >= max_builds) return Removal::max_builds;
    if (full(others)) return Removal::limit;
    const bool spare = others.available() >= idle.target(others.used);
    return spare && machine.idle_for > idle.time ? Removal::idle : Removal::keep;
  }

  /// Judges the next machine of a pass against the older ones in `counts`, and adds it to them.
  [[nodiscard]] Removal judge_next(const Machine& machine, MachineCounts& counts) const {
    const Removal verdict = removal(machine, counts);
    counts.add(verdict == Removal::keep ? machine.state : Machine::State::removing);
    return verdict;
  }

  struct Pass {
    /// One for each machine.
    std::vector<Removal> removals{};
    int create = 0;
  };

  /// One pass over all machines. Since each is judged by those before it alone, the oldest idle
  /// machines stay and the newest go.
  [[nodiscard]] Pass pass(std::span<const Machine> oldest_first) const {
    Pass result;
    MachineCounts counts;
    for (const Machine& machine : oldest_first) {
      result.removals.push_back(judge_next(machine, counts));
    }
    result.create = to_create(counts);
    return result;
  }

 private:
  [[nodiscard]] int within_limits(int wanted, const MachineCounts& counts) const {
    if (limit > 0) wanted = std::min(wanted, limit - counts.total());
    if (max_growth_rate > 0) wanted = std::min(wanted, max_growth_rate - counts.creating);
    return wanted;
  }
};

}  // namespace ebb
