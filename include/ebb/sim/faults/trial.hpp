#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ebb/sim/faults/setting.hpp"
#include "ebb/sim/faults/stage.hpp"
#include "ebb/sim/faults/wild_policies.hpp"

namespace ebb::sim::faults {

struct Verdict {
  std::optional<Violation> violation{};
  int jobs = 0;
  int hosts = 0;
  int jobs_lost_unseen = 0;
  std::array<int, fault_count> faults{};
};

/// One seed's run: a storm of faults, then calm in which every job must run, and then no demand,
/// in which every host must go that the config does not ask for.
class Trial {
 public:
  using Observer = std::function<void(Stage&)>;

  /// With `wild`, random policies stand in for the subject's during the storm.
  Trial(std::uint64_t seed, const Subject& subject, bool wild = false)
      : stage_{set_stage(seed, subject, wild)} {
    stage_.driver = weather_.pick(
        {Driver::controller, Driver::controller, Driver::simple_loop, Driver::concurrent_loop});
    stage_.network.may_be_slow = stage_.driver != Driver::simple_loop;
    if (stage_.driver != Driver::simple_loop && weather_.random.chance(0.5)) stage_.take_advice();
    if (weather_.random.chance(0.5)) stage_.push_events();
    stage_.saves_state = weather_.random.chance(0.6);
    const PoolConfig& pool = world_.config.pools.front();
    for (const char* owner : {"", "us2", "them"}) {
      world_.create({.owner = owner, .pool = pool.name, .offering = {pool.host_types[0].name}})
          .cordoned = weather_.random.chance(0.5);
    }
  }

  /// `observer` is called after every tick.
  [[nodiscard]] Verdict run(Observer observer = {}) {
    observer_ = std::move(observer);
    for (int spells = weather_.random.between(2, 6); spells > 0; --spells) storm();
    weather_.calm();
    storming_ = false;
    await(Check::job_never_ran, [this] { return job_left(); });
    winding_down_ = true;
    last_in_demand_ = std::ssize(world_.machines);
    await(Check::host_leaked, [this] { return host_left(); });
    await(Check::minimum_unmet, [this] { return pool_short(); });
    return {stage_.witness.violation(), world_.jobs_submitted,
            static_cast<int>(world_.machines.size()), stage_.witness.jobs_lost_unseen(),
            weather_.tally()};
  }

 private:
  /// A sizer or a drainer may keep idle hosts on purpose, among which a leaked one could hide.
  struct NoDemand {
    [[nodiscard]] static Demand size(const PoolView&) { return {}; }
    [[nodiscard]] static Ranking rank(std::span<const Host* const> hosts, const PoolView&) {
      Ranking ranking;
      for (const Host* host : hosts) ranking.push_back({host, {Why::empty}});
      return ranking;
    }
  };

  [[nodiscard]] Stage set_stage(std::uint64_t seed, Subject subject, bool wild) const {
    Weather dice{seed};
    if (wild) subject.policies = wild_while(&storming_, subject.policies, dice.random.next());
    AnySizer& sizer = subject.policies.sizer;
    sizer = Overridable<AnySizer>{sizer, NoDemand{}, &winding_down_};
    AnyDrainer& drainer = subject.policies.drainer;
    drainer = Overridable<AnyDrainer>{drainer, NoDemand{}, &winding_down_};
    return {random_config(dice), std::move(subject), random_habits(dice), dice.random.next()};
  }

  void step(Duration length) {
    stage_.tick();
    if (observer_) observer_(stage_);
    world_.advance(length);
  }

  void storm() {
    weather_.change();
    const double bursts = weather_.pick({0., 0.05, 0.15});
    const Time end = world_.now + weather_.pick<Duration>({3min, 8min, 20min});
    while (world_.now < end && !stage_.witness.violation()) {
      const int jobs = weather_.random.chance(bursts) ? weather_.pick({1, 1, 2, 8}) : 0;
      for (int i = 0; i < jobs && world_.tasks.size() < 20; ++i) {
        // Compilers differ in which argument they work out first.
        const auto runtime = weather_.pick<Duration>({5s, 40s, 2min, 2min, 6min, 20min});
        world_.submit(random_job(weather_, world_.config), runtime);
      }
      const auto length = weather_.pick<Duration>({1s, 10s, 10s, 15s, 30s});
      const double minutes = to_seconds(length) / 60;
      trouble_a_host(minutes);
      trouble_a_job(minutes);
      if (weather_.strikes(Fault::clock_jumps, minutes)) {
        world_.jump_clock(weather_.pick<Duration>({-25h, -1h, -3min, -40s, 40s, 10min, 3h}));
      }
      if (weather_.strikes(Fault::crash, minutes)) stage_.restart();
      step(length);
    }
  }

  void trouble_a_host(double minutes) {
    if (world_.living.empty()) return;
    Machine& machine = *world_.living[weather_.below(world_.living.size())];
    const HostId& id = machine.tags.id;
    if (!world_.is_ours(machine)) return;
    const auto strikes = [&](Fault fault) { return weather_.strikes(fault, minutes); };
    if (strikes(Fault::host_vanishes)) {
      world_.shut_down(machine, CloudState::terminated);
      if (weather_.random.chance(0.5)) world_.tell(HostGone{id, world_.stamp(world_.now)});
    } else if (strikes(Fault::host_reclaimed)) {
      world_.tell(HostReclaimed{id, world_.stamp(world_.now)});
      world_.later(2min, [this, &machine] { world_.shut_down(machine, CloudState::terminated); });
    }
    if (!machine.registered) return;
    if (strikes(Fault::host_fails_a_job)) world_.tell(HostFailed{id, world_.stamp(world_.now)});
    if (strikes(Fault::host_cordoned_by_another)) machine.cordoned = true;
    if (strikes(Fault::host_stopped_by_another)) {
      world_.shut_down(machine, CloudState::stopping);
    } else if (strikes(Fault::host_drops_out)) {
      machine.registered = false;
      machine.registers_at = world_.now + weather_.up_to(12min);
      if (weather_.random.chance(0.3)) world_.crash_agent(machine);
    }
  }

  void trouble_a_job(double minutes) {
    if (world_.tasks.empty()) return;
    Task& task = world_.tasks[weather_.below(world_.tasks.size())];
    if (task.machine) return;
    if (weather_.strikes(Fault::job_passed_over, minutes)) {
      task.passed_over_until = world_.now + weather_.up_to(20min);
    } else if (weather_.strikes(Fault::job_held, minutes)) {
      task.held_until = world_.now + weather_.up_to(10min);
      world_.tell(JobHeld{task.job.id, world_.stamp(world_.now)});
    }
  }

  /// Runs until nothing is `left`. It has failed once no job has ended for two hours.
  template <class Left>
  void await(Check check, Left left) {
    Time deadline = world_.now + 2h;
    for (std::size_t jobs = world_.tasks.size(); !stage_.witness.violation(); step(20s)) {
      const std::optional<std::string> what = left();
      if (!what) return;
      if (std::exchange(jobs, world_.tasks.size()) != jobs) deadline = world_.now + 2h;
      stage_.witness.expect(world_.now < deadline, check, *what);
      see_to_lost_hosts();
    }
  }

  /// A host that was last seen with a job is the operator's to deal with, once it is reported.
  void see_to_lost_hosts() {
    for (; notices_read_ < stage_.notices.size(); ++notices_read_) {
      const Notice& notice = stage_.notices[notices_read_];
      if (notice.kind == Notice::Kind::host_lost) reported_.push_back(world_.find(*notice.host));
    }
    std::erase_if(reported_, [this](Machine* machine) {
      if (machine->registers_at != never) return false;
      if (!machine->registered) world_.shut_down(*machine, CloudState::terminated);
      return true;
    });
  }

  [[nodiscard]] std::optional<std::string> job_left() const {
    for (const Task& task : world_.tasks) {
      for (const PoolConfig& pool : world_.config.pools) {
        const auto suits = [&](const HostType& type) { return World::suits(task.job, pool, type); };
        if (std::ranges::any_of(pool.host_types, suits)) return "job " + task.job.id.text();
      }
    }
    return std::nullopt;
  }

  /// A pool may keep its minimum open and its standby stopped, and storage may serve them.
  [[nodiscard]] std::optional<std::string> host_left() const {
    std::map<const PoolConfig*, int> open;
    std::map<const PoolConfig*, int> stopped;
    int spare = 0;
    for (const Machine* machine : world_.living) {
      if (!world_.is_ours(*machine)) continue;
      const PoolConfig* pool = machine->pool;
      // Where hosts are replaced by age, some newer one may always be on its way in or out.
      if (pool && pool->max_age != forever && machine->tags.id.number() > last_in_demand_) continue;
      const auto is_child = [machine](const Machine* other) {
        return other->tags.parent == machine->tags.id;
      };
      bool is_wanted = false;
      if (machine->tags.parent && !world_.find(*machine->tags.parent)->is_up()) {
        return "orphan " + machine->tags.id.text();
      }
      if (!pool) {
        is_wanted = machine->state() == CloudState::running &&
                    (std::ranges::any_of(world_.living, is_child) ||
                     ++spare <= world_.config.storage.spare_hosts);
      } else if (machine->is_up()) {
        is_wanted = machine->is_open() && ++open[pool] <= pool->min_hosts;
      } else {
        is_wanted = pool->standby && ++stopped[pool] <= pool->standby->hosts.value_or(0);
      }
      if (!is_wanted) return "host " + machine->tags.id.text();
    }
    return std::nullopt;
  }

  /// A limit that pools share may leave no room for a minimum.
  [[nodiscard]] std::optional<std::string> pool_short() const {
    for (const PoolConfig& pool : world_.config.pools) {
      if (pool.needs_storage || world_.config.max_hosts != unlimited) continue;
      const auto serves = [&pool](const Machine* machine) {
        return machine->pool == &pool && machine->is_open();
      };
      if (std::ranges::count_if(world_.living, serves) < pool.min_hosts) return pool.name;
    }
    return std::nullopt;
  }

  bool storming_ = true;
  bool winding_down_ = false;
  /// The id of the last host that was launched before then.
  std::int64_t last_in_demand_ = 0;
  Stage stage_;
  World& world_ = stage_.world;
  Weather& weather_ = world_.weather;
  Observer observer_;
  std::size_t notices_read_ = 0;
  std::vector<Machine*> reported_;
};

}  // namespace ebb::sim::faults
