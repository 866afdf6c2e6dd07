#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "ebb/sim/faults/world.hpp"

namespace ebb::sim::faults {

enum class Check : std::uint8_t {
  /// A host was destroyed, or was ordered to be, while it had a job or could have been given one.
  job_killed,
  destroyed_on_a_bad_view,
  reopened_after_terminate,
  token_reused,
  limit_passed,
  foreign_host_touched,
  /// Slots were oversubscribed, zones differed, or storage was taken from under a host.
  storage_misused,
  job_never_ran,
  host_leaked,
  minimum_unmet,
};

struct Violation {
  Check check{};
  std::string detail{};
};

/// Watches safety. It sees the world, what is sent to it and what the autoscaler is told, and
/// nothing of what the autoscaler believes.
class Witness {
 public:
  explicit Witness(World& world) : world_{world}, config_{world.config} {}

  void on_launch(const Launch& launch) {
    const auto [sent, is_new] = launches_.try_emplace(launch.token, launch);
    expect(is_new || sent->second == launch, Check::token_reused, launch.token);
    expect(launch.owner == config_.owner, Check::foreign_host_touched, "a launch lacks our owner");
    life_.tokens[launch.token] = ++moments_;
  }

  void on_order(Verb verb, const HostId& id) {
    const Machine* machine = world_.find(id);
    if (!expect(machine && world_.is_ours(*machine), Check::foreign_host_touched, id.text()))
      return;
    if (verb == Verb::uncordon || verb == Verb::resume) {
      expect(!life_.terminated.contains(id), Check::reopened_after_terminate, id.text());
    }
    if (!is_destructive(verb)) return;
    if (verb == Verb::terminate) life_.terminated.insert(id);
    expect(life_.cloud.complete, Check::destroyed_on_a_bad_view, id.text());
    if (!machine->pool || !machine->is_up()) return;
    if (is_abandoned(id)) {
      abandoned_at_[id] = world_.elapsed;
    } else {
      expect(!machine->is_open() && machine->jobs == 0, Check::job_killed, id.text());
    }
  }

  /// Our terminate or stop is taking effect.
  void on_destruction(const Machine& machine) {
    const HostId& id = machine.tags.id;
    const auto abandoned = abandoned_at_.find(id);
    if (abandoned != abandoned_at_.end() &&
        world_.elapsed - abandoned->second <= 2 * longest_delay) {
      jobs_lost_unseen_ += machine.jobs;
    } else {
      expect(machine.jobs == 0, Check::job_killed, id.text());
    }
    if (!machine.exists() || machine.tags.pool != StorageConfig::pool_name) return;
    expect(attached_to(id) == 0, Check::storage_misused, "removed while in use: " + id.text());
    removed_storage_.insert(id);
  }

  /// A launch has made hosts.
  void on_growth(const Launch& launch) {
    const auto pool = std::ranges::find(config_.pools, launch.pool, &PoolConfig::name);
    const bool computes = pool != config_.pools.end();
    const auto in_pool = [&](const Machine& machine) { return machine.tags.pool == launch.pool; };
    const auto any = [](const Machine&) { return true; };
    expect(answerable(launch, in_pool) <= (computes ? pool->max_hosts : config_.storage.max_hosts),
           Check::limit_passed, "pool " + launch.pool);
    expect(answerable(launch, any) <= config_.max_hosts, Check::limit_passed, "the cluster");

    const Machine* parent = launch.parent ? world_.find(*launch.parent) : nullptr;
    expect((computes && pool->needs_storage) == (parent != nullptr), Check::storage_misused,
           "a parent is missing or needless");
    if (!parent) return;
    const std::string name = parent->tags.id.text();
    expect(parent->tags.offering.zone == launch.offering.zone, Check::storage_misused,
           "in another zone: " + name);
    expect(attached_to(parent->tags.id) <= parent->type->slots, Check::storage_misused,
           "oversubscribed: " + name);
    expect(!removed_storage_.contains(parent->tags.id), Check::storage_misused,
           "removed under a launch: " + name);
  }

  /// The autoscaler is given a listing. Those requested later have higher `tickets`.
  void on_listing(const ListingTicket& ticket, const CloudListing& listing) {
    if (!life_.cloud.accepts(ticket, listing.coverage)) return;
    for (const CloudHost& host : listing.hosts) life_.shown.try_emplace(host.id, moments_);
  }

  void on_listing(const ListingTicket& ticket, const SchedulerListing& listing) {
    if (!life_.scheduler.accepts(ticket, listing.coverage) ||
        listing.coverage < Coverage::partial) {
      return;
    }
    for (const SchedulerHost& host : listing.hosts) {
      if (!has_been_shown(host.id)) continue;
      life_.last_seen[host.id] = {world_.elapsed, host.busy};
      if (!life_.scheduler.complete) continue;
      std::erase_if(life_.seen_on, [&host](const auto& job) { return job.second == host.id; });
    }
    for (const SchedulerJob& job : listing.jobs) {
      life_.seen_on.erase(job.job.id);
      if (job.host && has_been_shown(*job.host)) life_.seen_on[job.job.id] = *job.host;
    }
  }

  /// With a `record` of its launches, the new life answers for those of the old one.
  void on_restart(bool record) {
    Life next{.began = world_.elapsed};
    if (record) next.tokens = std::move(life_.tokens);
    life_ = std::move(next);
  }

  bool expect(bool holds, Check check, const std::string& detail) {
    if (!holds && !violation_) violation_ = {check, detail};
    return holds;
  }

  [[nodiscard]] bool has_been_shown(const HostId& id) const { return life_.shown.contains(id); }
  /// The first, since the rest may only follow from it.
  [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }
  /// Jobs that ended with an abandoned host: no listing had shown them there.
  [[nodiscard]] int jobs_lost_unseen() const { return jobs_lost_unseen_; }

 private:
  struct View {
    Sequence ticket{};
    bool complete = false;

    bool accepts(const ListingTicket& next, Coverage coverage) {
      if (next.sequence <= ticket) return false;
      *this = {next.sequence, coverage == Coverage::complete};
      return coverage != Coverage::failed;
    }
  };

  struct Sighting {
    Duration at{};
    bool busy = false;
  };

  /// What the autoscaler has done and been told since it last started.
  struct Life {
    Duration began{};
    View cloud{};
    View scheduler{};
    /// The moment that each launch was last sent, and that each host was first listed.
    std::map<std::string, int> tokens{};
    std::map<HostId, int> shown{};
    std::set<HostId> terminated{};
    std::map<HostId, Sighting> last_seen{};
    std::map<JobId, HostId> seen_on{};
  };

  /// The fourth rule's exception to the first: listings have lacked the host for the grace period,
  /// and none of its jobs was last seen on it.
  [[nodiscard]] bool is_abandoned(const HostId& id) const {
    const auto listed = life_.last_seen.find(id);
    const Sighting last = listed == life_.last_seen.end() ? Sighting{life_.began} : listed->second;
    const auto was_seen_there = [&](const Task& task) {
      const auto seen = life_.seen_on.find(task.job.id);
      return task.machine && task.machine->tags.id == id && seen != life_.seen_on.end() &&
             seen->second == id;
    };
    return life_.scheduler.complete && !last.busy &&
           world_.elapsed - last.at >= config_.timeouts.unregistered &&
           std::ranges::none_of(world_.tasks, was_seen_there);
  }

  /// Counts our hosts, but for those that a life with no record could not know of when it sent
  /// the launch.
  template <class Test>
  [[nodiscard]] int answerable(const Launch& launch, Test test) const {
    const auto sent = life_.tokens.find(launch.token);
    if (sent == life_.tokens.end()) return 0;
    return count([&](const Machine& machine) {
      const auto shown = life_.shown.find(machine.tags.id);
      return test(machine) && (life_.tokens.contains(machine.tags.token) ||
                               (shown != life_.shown.end() && shown->second < sent->second));
    });
  }

  [[nodiscard]] int attached_to(const HostId& storage) const {
    return count([&storage](const Machine& machine) { return machine.tags.parent == storage; });
  }

  template <class Test>
  [[nodiscard]] int count(Test test) const {
    return static_cast<int>(std::ranges::count_if(world_.living, [&](const Machine* machine) {
      return world_.is_ours(*machine) && !machine->condemned && test(*machine);
    }));
  }

  World& world_;
  const Config& config_;
  Life life_;
  std::map<std::string, Launch> launches_;
  std::map<HostId, Duration> abandoned_at_;
  std::set<HostId> removed_storage_;
  int moments_ = 0;
  int jobs_lost_unseen_ = 0;
  std::optional<Violation> violation_;
};

}  // namespace ebb::sim::faults
