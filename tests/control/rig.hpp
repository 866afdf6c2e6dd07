#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "ebb/presets/depot.hpp"
#include "ebb/sim/faults/narrator.hpp"
#include "support/catch.hpp"

namespace ebb::test {

using namespace sim::faults;

/// It holds no spare room, so every host that a test sees has a cause in that test.
struct QueueOnly {
  [[nodiscard]] static Demand size(const PoolView& pool) { return {.jobs = work_due(pool)}; }
};

inline Subject frugal(const DrainRules& rules = {.busy_hosts = DrainBusy::no}) {
  return {{QueueOnly{}, Pack{}, ByRemainingTime{}, CheapestMix{}, rules}, PercentileEstimator{}};
}

inline HostType host_type(std::string name, int size, double price = 0) {
  return {.name = std::move(name), .capacity = {cpus(size)}, .hourly_price = money(price)};
}

inline Config one_pool(int max_hosts = 20, std::vector<HostType> types = {host_type("m", 8)}) {
  return {.owner = "us",
          .pools = {{.host_types = std::move(types),
                     .max_hosts = max_hosts,
                     .boot_time = Habits{}.boot_time}}};
}

/// The real controller in calm weather, with the witness watching. Hosts boot in a minute, and
/// their ids count from 1.
class Rig : public Stage {
 public:
  explicit Rig(Config config = one_pool(), Subject subject = frugal(), const Habits& habits = {})
      : Stage{std::move(config), std::move(subject), habits} {}

  void run_for(Duration time, Duration interval = 10s) {
    for (; time > Duration{}; time -= interval) {
      tick();
      world.advance(interval);
    }
    if (witness.violation()) FAIL(describe(*witness.violation()));
    REQUIRE(witness.jobs_lost_unseen() == 0);
  }

  void submit(int jobs, int size, Duration runtime) {
    for (int i = 0; i < jobs; ++i) world.submit({.needs = {cpus(size)}}, runtime);
  }

  /// Submits jobs, and gives hosts the time to boot for them.
  void start(int jobs, int size, Duration runtime) {
    submit(jobs, size, runtime);
    run_for(90s);
    REQUIRE(waiting() == 0);
  }

  [[nodiscard]] sim::faults::Machine& host(int id) { return *world.find(id); }
  [[nodiscard]] Weather& weather() { return world.weather; }
  [[nodiscard]] auto alive() const { return std::ssize(world.living); }
  [[nodiscard]] auto launched() const { return std::ssize(world.machines); }
  [[nodiscard]] std::ptrdiff_t waiting() const {
    return std::ranges::count(world.tasks, nullptr, &Task::machine);
  }
  [[nodiscard]] auto sent(Verb verb) const {
    return std::ranges::count(steps, verb, [](const auto& step) { return step.action.verb; });
  }
  [[nodiscard]] auto noticed(Notice::Kind kind) const {
    return std::ranges::count(notices, kind, &Notice::kind);
  }
};

}  // namespace ebb::test
