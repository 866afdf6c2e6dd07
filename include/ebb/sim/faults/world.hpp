#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ebb/model/config.hpp"
#include "ebb/model/event.hpp"
#include "ebb/model/listing.hpp"
#include "ebb/sim/faults/weather.hpp"

/// What is really so. It shares nothing with the autoscaler but the plain data of `model/`.
namespace ebb::sim::faults {

using namespace std::chrono_literals;

/// A late call and a trailing listing, added up, stay within the default `Timeouts`.
inline constexpr Duration longest_delay = 25s;
inline constexpr Duration longest_cloud_trail = 4min;
inline constexpr Duration longest_scheduler_trail = 30s;

/// How this cloud and scheduler differ from others, without any of it being a fault.
struct Habits {
  bool can_stop = true;
  bool can_uncordon = true;
  /// It accepts and remembers a cordon on a host that is not registered.
  bool cordons_strangers = false;
  bool forgets_cordon_on_stop = true;
  bool lists_the_terminated = true;
  /// It says that a host is busy, but not with what.
  bool hides_running_jobs = false;
  /// A host stays registered when its storage host has gone.
  bool outlives_storage = false;
  bool sends_events = true;
  /// Its timestamps come from the autoscaler's clock, and jump with it.
  bool shares_the_clock = true;
  Duration boot_time = 1min;
  Duration resume_time = 20s;
};

struct Machine {
  CloudHost tags{};
  /// Null for a machine of another owner's, and for storage.
  const PoolConfig* pool = nullptr;
  const HostType* type = nullptr;
  /// Each state that it has been in, and since when by `World::elapsed`.
  std::vector<std::pair<Duration, CloudState>> states{};
  /// The cloud has accepted a terminate, whether or not it acts on it.
  bool condemned = false;
  /// For storage, when it is running.
  Time registers_at = never;
  bool registered = false;
  bool cordoned = false;
  Resources used{};
  int jobs = 0;

  [[nodiscard]] CloudState state() const { return tags.state; }
  [[nodiscard]] bool is_up() const { return state() <= CloudState::running; }
  [[nodiscard]] bool exists() const { return state() != CloudState::terminated; }
  [[nodiscard]] bool is_open() const { return registered && !cordoned; }
};

struct Task {
  Job job{};
  Duration runtime{};
  Machine* machine = nullptr;
  Time since{};
  Time ends_at = never;
  Time held_until = long_ago;
  /// Until then the scheduler will not start it, for no reason that it shows.
  Time passed_over_until = long_ago;
};

/// Things on their way, in order of arrival.
template <class Thing>
class Post {
 public:
  void send(Duration arrives, Thing thing) { things_.emplace(arrives, std::move(thing)); }

  /// Sends it as the weather allows: never, late or twice.
  void send(Weather& weather, Duration now, const Thing& thing) {
    if (weather.strikes(Fault::lost_message)) return;
    const auto delay = [&] { return weather.up_to(weather.pick<Duration>({20s, 2min, 10min})); };
    send(weather.strikes(Fault::late_message) ? now + delay() : now, thing);
    if (weather.strikes(Fault::repeated_message)) send(now + delay(), thing);
  }

  [[nodiscard]] std::vector<Thing> collect(Duration now) {
    std::vector<Thing> arrived;
    while (!things_.empty() && things_.begin()->first <= now) {
      arrived.push_back(std::move(things_.extract(things_.begin()).mapped()));
    }
    return arrived;
  }

 private:
  std::multimap<Duration, Thing> things_;
};

class World {
 public:
  World(Config settings, const Habits& ways, std::uint64_t seed)
      : config{std::move(settings)}, habits{ways}, weather{seed} {}
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// What the autoscaler's clock reads.
  [[nodiscard]] Time clock() const { return now + skew_; }
  [[nodiscard]] Time stamp(Time at) const { return habits.shares_the_clock ? at + skew_ : at; }

  /// Timeouts are measured on the autoscaler's clock, so delays and lags must hold by it too.
  void jump_clock(Duration by) {
    skew_ += by;
    pass(Duration{}, std::max(by, Duration{}));
  }

  void advance(Duration by) { pass(by, by); }

  [[nodiscard]] Machine* find(const HostId& id) {
    const auto index = static_cast<std::size_t>(id.number() - 1);
    return index < machines.size() ? &machines[index] : nullptr;
  }
  [[nodiscard]] bool is_ours(const Machine& machine) const {
    return machine.tags.owner == config.owner;
  }

  Machine& create(const Launch& launch) {
    Machine& machine = machines.emplace_back();
    machine.tags = {machines.size(), launch.owner,        launch.pool, launch.offering,
                    launch.token,    CloudState::pending, stamp(now),  launch.parent};
    const auto pool = std::ranges::find(config.pools, launch.pool, &PoolConfig::name);
    const bool computes = pool != config.pools.end();
    for (const HostType& type : computes ? pool->host_types : config.storage.host_types) {
      if (type.name == launch.offering.type) machine.type = &type;
    }
    if (computes && is_ours(machine)) machine.pool = &*pool;
    living.push_back(&machine);
    boot(machine, habits.boot_time);
    return machine;
  }

  void boot(Machine& machine, Duration usually) {
    set_state(machine, CloudState::pending);
    machine.registers_at = now + usually;
    if (weather.strikes(Fault::boots_late)) machine.registers_at += weather.up_to(25min);
    if (weather.strikes(Fault::never_boots)) machine.registers_at = never;
    const Machine* parent = machine.tags.parent ? find(*machine.tags.parent) : nullptr;
    if (parent && parent->registers_at == never) machine.registers_at = never;
  }

  /// Stops or terminates it, with whatever runs on it or is attached to it.
  void shut_down(Machine& machine, CloudState state) {
    if (!machine.exists()) return;
    set_state(machine, state);
    crash_agent(machine);
    if (habits.forgets_cordon_on_stop) machine.cordoned = false;
    for (Machine* other : living) {
      if (other->tags.parent == machine.tags.id && !habits.outlives_storage) crash_agent(*other);
    }
    if (!machine.exists()) std::erase(living, &machine);
  }

  /// The machine leaves the scheduler for good, and its jobs are queued again.
  void crash_agent(Machine& machine) {
    machine.registered = false;
    machine.registers_at = never;
    for (Task& task : tasks) {
      if (task.machine == &machine) requeue(task);
    }
  }

  JobId submit(Job job, Duration runtime) {
    job.id = ++jobs_submitted;
    tasks.push_back({.job = job, .runtime = runtime, .since = now});
    tell(JobQueued{job, stamp(now)});
    return job.id;
  }

  void requeue(Task& task) {
    vacate(task);
    task.since = now;
    tell(JobQueued{task.job, stamp(now)});
  }

  void finish(const JobId& id, Conclusion conclusion = Conclusion::success) {
    const auto task = std::ranges::find(tasks, id, [](const Task& each) { return each.job.id; });
    if (task == tasks.end()) return;
    vacate(*task);
    tell(JobFinished{id, stamp(now), conclusion});
    tasks.erase(task);
  }

  [[nodiscard]] static bool suits(const Job& job, const PoolConfig& pool, const HostType& type) {
    const auto has = [&pool](const auto& label) { return std::ranges::count(pool.labels, label); };
    return (job.architecture.empty() || job.architecture == type.architecture) &&
           std::ranges::all_of(job.labels, has) && fits(job.needs, type.capacity);
  }
  [[nodiscard]] static bool can_take(const Machine& machine, const Job& job) {
    return machine.is_open() && machine.pool && suits(job, *machine.pool, *machine.type) &&
           fits(machine.used + job.needs, machine.type->capacity);
  }

  void start(Task& task, Machine& machine) {
    task.machine = &machine;
    task.since = now;
    task.ends_at = now + task.runtime;
    machine.used += task.job.needs;
    ++machine.jobs;
    tell(JobStarted{task.job.id, machine.tags.id, stamp(now)});
  }

  /// Starts what fits: where it is advised to if it can, and otherwise anywhere.
  void schedule() {
    for (Task& task : tasks) {
      if (task.machine || now < std::max(task.held_until, task.passed_over_until)) continue;
      const std::optional<HostId> advice = advise ? advise(task.job) : std::nullopt;
      Machine* chosen = advice ? find(*advice) : nullptr;
      const std::size_t first = living.empty() ? 0 : weather.below(living.size());
      for (std::size_t i = 0; i < living.size() && !(chosen && can_take(*chosen, task.job)); ++i) {
        chosen = living[(first + i) % living.size()];
      }
      if (chosen && can_take(*chosen, task.job)) start(task, *chosen);
    }
  }

  void tell(const Event& event) {
    if (habits.sends_events) events.send(weather, elapsed, event);
  }
  void later(Duration delay, std::function<void()> effect) {
    effects_.send(elapsed + delay, std::move(effect));
  }

  const Config config;
  Habits habits;
  Weather weather;
  Time now{std::chrono::sys_days{std::chrono::year{2027} / 1 / 4}};
  /// Since the start, counting forward jumps of the clock.
  Duration elapsed{};
  /// Every machine that ever was. Its id is its position, from 1.
  std::deque<Machine> machines;
  std::vector<Machine*> living;
  /// Those that have not finished, oldest first.
  std::vector<Task> tasks;
  int jobs_submitted = 0;
  Post<Event> events;
  std::function<std::optional<HostId>(const Job&)> advise;

 private:
  void pass(Duration real, Duration by_the_clock) {
    const Duration end = elapsed + by_the_clock;
    // What arrives within a long step is dated from its beginning, so no delay is stretched.
    for (const auto& effect : effects_.collect(end)) effect();
    now += real;
    elapsed = end;
    for (Machine* machine : living) wake(*machine);
    for (std::size_t i = tasks.size(); i-- > 0;) {
      if (tasks[i].ends_at <= now) finish(JobId{tasks[i].job.id});
    }
    for (Task& task : tasks) {
      if (task.held_until == long_ago || task.held_until > now) continue;
      task.held_until = long_ago;
      requeue(task);
    }
    schedule();
  }

  void wake(Machine& machine) {
    const bool settled = elapsed - machine.states.back().first >= 10s;
    if (machine.state() == CloudState::stopping && settled) set_state(machine, CloudState::stopped);
    const bool is_due = machine.registers_at <= now;
    const bool is_storage = machine.tags.pool == StorageConfig::pool_name;
    if (machine.state() == CloudState::pending && (is_due || (settled && !is_storage))) {
      set_state(machine, CloudState::running);
    }
    if (!is_due || is_storage) return;
    machine.registers_at = never;
    machine.registered = true;
    if (!machine.cordoned) tell(HostReady{machine.tags.id, stamp(now)});
  }

  void set_state(Machine& machine, CloudState state) const {
    machine.tags.state = state;
    machine.states.emplace_back(elapsed, state);
  }

  static void vacate(Task& task) {
    task.ends_at = never;
    Machine* machine = std::exchange(task.machine, nullptr);
    if (!machine) return;
    machine->used -= task.job.needs;
    --machine->jobs;
  }

  Duration skew_{};
  Post<std::function<void()>> effects_;
};

}  // namespace ebb::sim::faults
