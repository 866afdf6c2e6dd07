#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "ebb/sim/faults/witness.hpp"

/// A cloud and a scheduler that do the worst that the contract allows.
namespace ebb::sim::faults {

/// What lies between the autoscaler and either service.
class Network {
 public:
  explicit Network(World& world) : world_{world}, weather_{world.weather} {}

  /// Has `effect` happen once, late or never, and says as little as it may.
  Outcome call(const std::function<Outcome()>& effect) {
    if (!goes_through()) return Outcome::unknown("the process is dead");
    if (weather_.strikes(Fault::throttled)) return Outcome::refused(Scope::call, "throttled");
    if (weather_.strikes(Fault::lost_request)) return silence(Outcome::unknown("timed out"));
    if (weather_.strikes(Fault::late_request)) {
      world_.later(weather_.up_to(longest_delay), effect);
      return silence(Outcome::unknown("timed out"));
    }
    const Outcome outcome = effect();
    goes_through();
    return weather_.strikes(Fault::lost_reply) ? silence(Outcome::unknown("timed out")) : outcome;
  }

  template <class Reply>
  Reply silence(Reply reply) {
    if (weather_.strikes(Fault::throws)) throw std::runtime_error{"connection reset"};
    return reply;
  }

  /// One leg of a call, during which the world goes on and the process may die.
  bool goes_through() {
    if (dead) return false;
    if (may_be_slow && weather_.strikes(Fault::slow_call)) world_.advance(weather_.up_to(20s));
    if (meanwhile) meanwhile();
    dead = weather_.strikes(Fault::crash_in_a_call);
    return !dead;
  }

  /// Nothing that a dead process does reaches anyone.
  bool dead = false;
  bool may_be_slow = false;
  std::function<void()> meanwhile;

 private:
  World& world_;
  Weather& weather_;
};

class HostileCloud {
 public:
  HostileCloud(World& world, Network& network, Witness& witness)
      : world_{world}, weather_{world.weather}, network_{network}, witness_{witness} {}

  Outcome launch(const Launch& launch) {
    if (!network_.dead) witness_.on_launch(launch);
    return network_.call([this, launch] {
      Outcome outcome = launch_once(launch);
      const bool all = std::ssize(outcome.hosts) == launch.count;
      if (all && weather_.strikes(Fault::launch_without_ids)) outcome.hosts.clear();
      return outcome;
    });
  }

  Outcome terminate(const HostId& id) {
    return act(Verb::terminate, id, [this](Machine& machine) {
      machine.condemned = true;
      if (!weather_.strikes(Fault::ignored_terminate)) destroy(machine, CloudState::terminated);
      return Outcome::done();
    });
  }

  Outcome stop(const HostId& id) {
    if (!world_.habits.can_stop) return Outcome::refused(Scope::everything, "cannot stop hosts");
    return act(Verb::stop, id, [this](Machine& machine) {
      if (machine.is_up()) destroy(machine, CloudState::stopping);
      return machine.exists() ? Outcome::done() : Outcome::refused();
    });
  }

  Outcome resume(const HostId& id) {
    return act(Verb::resume, id, [this](Machine& machine) {
      if (machine.is_up()) return Outcome::done();
      if (machine.state() != CloudState::stopped) return Outcome::refused();
      if (const auto scope = shortage(machine.tags.offering)) return Outcome::refused(*scope);
      world_.boot(machine, world_.habits.resume_time);
      return Outcome::done();
    });
  }

  CloudListing list(const std::string& /*owner*/) {
    if (!network_.goes_through()) return {};
    if (weather_.strikes(Fault::cloud_listing_fails)) return network_.silence(CloudListing{});
    CloudListing listing{Coverage::complete};
    Duration trail{};
    if (weather_.strikes(Fault::cloud_listing_trails)) trail = weather_.up_to(longest_cloud_trail);
    if (weather_.strikes(Fault::cloud_listing_is_stale)) {
      listing.coverage = Coverage::stale;
      trail = weather_.up_to(30min);
    }
    for (const Machine& machine : world_.machines) show(machine, world_.elapsed - trail, listing);
    if (trail == Duration{} && weather_.strikes(Fault::cloud_listing_omits)) omit_one(listing);
    if (weather_.strikes(Fault::cloud_listing_is_partial)) {
      listing.coverage = std::min(listing.coverage, Coverage::partial);
      std::erase_if(listing.hosts, [](const CloudHost& host) { return host.id.number() % 2 == 0; });
    }
    return listing;
  }

  /// Says how far a lack of capacity for an offering reaches, if there is one.
  std::function<std::optional<Scope>(const Offering&)> sold_out;

 private:
  template <class Effect>
  Outcome act(Verb verb, const HostId& id, Effect effect) {
    if (!network_.dead) witness_.on_order(verb, id);
    Machine* machine = world_.find(id);
    if (!machine) return Outcome::refused();
    return network_.call([effect, machine] { return effect(*machine); });
  }

  void destroy(Machine& machine, CloudState state) {
    witness_.on_destruction(machine);
    world_.shut_down(machine, state);
  }

  [[nodiscard]] std::optional<Scope> shortage(const Offering& offering) {
    if (!weather_.strikes(Fault::sold_out)) return sold_out ? sold_out(offering) : std::nullopt;
    return weather_.pick({Scope::offering, Scope::offering, Scope::type, Scope::zone, Scope::market,
                          Scope::everything});
  }

  Outcome launch_once(const Launch& launch) {
    if (const auto seen = launched_.find(launch.token); seen != launched_.end()) {
      return Outcome::done(seen->second);
    }
    if (const auto scope = shortage(launch.offering)) return Outcome::refused(*scope, "sold out");
    int count = launch.count;
    if (weather_.strikes(Fault::short_launch)) count = weather_.random.between(1, count);
    std::vector<HostId>& hosts = launched_[launch.token];
    for (int i = 0; i < count; ++i) hosts.push_back(world_.create(launch).tags.id);
    witness_.on_growth(launch);
    return Outcome::done(hosts);
  }

  void show(const Machine& machine, Duration as_of, CloudListing& listing) const {
    const auto newest_first = std::views::reverse(machine.states);
    const auto then = std::ranges::find_if(
        newest_first, [as_of](const auto& state) { return state.first <= as_of; });
    if (then == newest_first.end()) return;
    const Duration listed_for = world_.habits.lists_the_terminated ? 10min : 0min;
    if (then->second == CloudState::terminated && as_of - then->first >= listed_for) return;
    listing.hosts.emplace_back(machine.tags).state = then->second;
  }

  /// Each host at most once, and only when every listing must show it by now, lest the gaps add up
  /// to more than a listing may lag.
  void omit_one(CloudListing& listing) {
    if (listing.hosts.empty()) return;
    const auto host =
        listing.hosts.begin() + static_cast<std::ptrdiff_t>(weather_.below(listing.hosts.size()));
    if (world_.elapsed - world_.find(host->id)->states.front().first < 20min) return;
    if (witness_.has_been_shown(host->id) && omitted_.insert(host->id).second)
      listing.hosts.erase(host);
  }

  World& world_;
  Weather& weather_;
  Network& network_;
  Witness& witness_;
  std::map<std::string, std::vector<HostId>> launched_;
  std::set<HostId> omitted_;
};

class HostileScheduler {
 public:
  HostileScheduler(World& world, Network& network, Witness& witness)
      : world_{world}, weather_{world.weather}, network_{network}, witness_{witness} {}

  Outcome cordon(const HostId& id) {
    Machine* machine = reach(Verb::cordon, id);
    if (!machine) return Outcome::refused();
    if (machine->is_open() && weather_.strikes(Fault::job_at_cordon)) {
      Job job{.needs = {.cpu = cpus(1)}};
      const bool has_room = World::can_take(*machine, job);
      if (has_room) world_.submit(job, 3min);
      if (has_room) world_.start(world_.tasks.back(), *machine);
    }
    return network_.call([this, machine] {
      if (!knows(*machine)) return Outcome::refused(Scope::call, "no such host");
      if (machine->jobs > 0 && weather_.strikes(Fault::busy_cordon_refused)) {
        return Outcome::refused(Scope::call, "busy");
      }
      machine->cordoned = true;
      return Outcome::done();
    });
  }

  Outcome uncordon(const HostId& id) {
    Machine* machine = reach(Verb::uncordon, id);
    if (!machine || weather_.strikes(Fault::uncordon_refused)) return Outcome::refused();
    if (!world_.habits.can_uncordon) return Outcome::refused(Scope::everything);
    return network_.call([this, machine] {
      if (!knows(*machine)) return Outcome::refused(Scope::call, "no such host");
      machine->cordoned = false;
      world_.schedule();
      return Outcome::done();
    });
  }

  SchedulerListing list() {
    if (!network_.goes_through()) return {};
    SchedulerListing listing = snapshot();
    past_.emplace_back(world_.elapsed, listing);
    while (past_.front().first < world_.elapsed - 5min) past_.pop_front();
    if (weather_.strikes(Fault::scheduler_listing_fails)) {
      return network_.silence(SchedulerListing{});
    }
    if (weather_.strikes(Fault::scheduler_listing_trails)) listing = as_of(longest_scheduler_trail);
    if (weather_.strikes(Fault::scheduler_listing_is_stale)) {
      listing = as_of(5min);
      listing.coverage = Coverage::stale;
    }
    if (!listing.hosts.empty() && weather_.strikes(Fault::scheduler_listing_omits)) {
      const HostId id = listing.hosts[weather_.below(listing.hosts.size())].id;
      std::erase_if(listing.hosts, [&id](const SchedulerHost& host) { return host.id == id; });
      std::erase_if(listing.jobs, [&id](const SchedulerJob& job) { return job.host == id; });
    }
    if (weather_.strikes(Fault::scheduler_listing_is_partial)) {
      listing.coverage = std::min(listing.coverage, Coverage::partial);
      listing.hosts.resize(weather_.below(listing.hosts.size() + 1));
      listing.jobs.resize(weather_.below(listing.jobs.size() + 1));
    }
    return listing;
  }

  std::vector<Event> poll() {
    std::vector<Event> events = world_.events.collect(world_.elapsed);
    return weather_.strikes(Fault::poll_fails) ? network_.silence(std::vector<Event>{}) : events;
  }

 private:
  Machine* reach(Verb verb, const HostId& id) {
    if (network_.dead) return nullptr;
    witness_.on_order(verb, id);
    return world_.find(id);
  }

  [[nodiscard]] bool knows(const Machine& machine) const {
    return machine.registered || world_.habits.cordons_strangers;
  }

  [[nodiscard]] SchedulerListing snapshot() const {
    const bool hides = world_.habits.hides_running_jobs;
    SchedulerListing listing{Coverage::complete};
    for (const Machine* machine : world_.living) {
      if (!machine->registered) continue;
      listing.hosts.push_back({machine->tags.id, machine->cordoned, hides && machine->jobs > 0});
    }
    for (const Task& task : world_.tasks) {
      if (task.machine && (hides || !task.machine->registered)) continue;
      listing.jobs.push_back(
          {task.job, {}, world_.stamp(task.since), task.held_until > world_.now});
      if (task.machine) listing.jobs.back().host = task.machine->tags.id;
    }
    return listing;
  }

  /// The oldest snapshot that is at most `age` old.
  [[nodiscard]] const SchedulerListing& as_of(Duration age) const {
    const auto is_young = [&](const auto& then) { return then.first >= world_.elapsed - age; };
    return std::ranges::find_if(past_, is_young)->second;
  }

  World& world_;
  Weather& weather_;
  Network& network_;
  Witness& witness_;
  std::deque<std::pair<Duration, SchedulerListing>> past_;
};

}  // namespace ebb::sim::faults
