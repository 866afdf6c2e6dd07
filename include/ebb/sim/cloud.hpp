#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ebb/model/listing.hpp"
#include "ebb/sim/happening.hpp"
#include "ebb/sim/roll.hpp"
#include "ebb/sim/scenario.hpp"

namespace ebb::sim {

/// A cloud that answers at once and truly. It fails only where the scenario is sold out.
class SimulatedCloud {
 public:
  SimulatedCloud(const Scenario& scenario, Time start, Listener listener)
      : scenario_{&scenario}, start_{start}, now_{start}, listener_{std::move(listener)} {}

  Outcome launch(const Launch& request) {
    const auto is_sold_out = [&](const SoldOut& gap) {
      return gap.covers(request.offering, now_ - start_);
    };
    if (std::ranges::any_of(scenario_->sold_out, is_sold_out)) {
      ++refusals_[request.offering.zone];
      return Outcome::refused(Scope::offering, "sold out");
    }
    const PoolConfig& pool = pool_of(request);
    const Machine* parent = request.parent ? find(*request.parent) : nullptr;
    std::vector<HostId> ids;
    for (int i = 0; i < request.count; ++i) {
      ids.emplace_back(++last_id_);
      Machine& host = machines_[last_id_] = {.id = last_id_,
                                             .launch = request,
                                             .launched_at = now_,
                                             .standby_cost = pool.standby ? pool.standby->cost : 1,
                                             .slots = slots_of(request)};
      listed_.add(last_id_, {.id = last_id_,
                             .owner = request.owner,
                             .pool = request.pool,
                             .offering = request.offering,
                             .launched_at = now_,
                             .parent = request.parent});
      boot(host, std::max(now_ + pool.boot_time, parent ? parent->ready_at : now_));
      report(Happening::Kind::launch, host);
    }
    return Outcome::done(std::move(ids));
  }

  Outcome terminate(const HostId& id) {
    if (Machine* host = find(id)) {
      booting_.erase({host->ready_at, host->id});
      host->state = Machine::State::terminated;
      report(Happening::Kind::terminate, *host);
      machines_.erase(id.number());
      listed_.remove(id.number());
      gone_.push_back(id);
    }
    return Outcome::done();
  }

  Outcome stop(const HostId& id) {
    Machine* host = find(id);
    if (!host || host->state != Machine::State::ready) return Outcome::refused();
    host->state = Machine::State::stopped;
    listed_.at(host->id).state = CloudState::stopped;
    report(Happening::Kind::stop, *host);
    host->cordoned_at.reset();
    return Outcome::done();
  }

  /// The host registers afresh, so it loses the cordon that it was stopped with.
  Outcome resume(const HostId& id) {
    Machine* host = find(id);
    if (!host || host->state != Machine::State::stopped) return Outcome::refused();
    boot(*host, now_ + pool_of(host->launch).standby.value_or(Standby{}).resume_time);
    report(Happening::Kind::resume, *host);
    report(Happening::Kind::uncordon, *host);
    return Outcome::done();
  }

  [[nodiscard]] const CloudListing& list(const std::string& /*owner*/) const { return listing_; }

  [[nodiscard]] Time now() const { return now_; }
  void advance(Time now) { now_ = now; }
  [[nodiscard]] Time next_ready() const {
    return booting_.empty() ? never : booting_.begin()->first;
  }

  /// Ends the boot that `next_ready` is about.
  HostId finish_boot() {
    Machine& host = machines_.at(booting_.extract(booting_.begin()).value().second);
    host.state = Machine::State::ready;
    listed_.at(host.id).state = CloudState::running;
    report(Happening::Kind::ready, host);
    return host.id;
  }

  /// The hosts terminated since the last call.
  [[nodiscard]] std::vector<HostId> take_gone() { return std::exchange(gone_, {}); }

  /// Launches refused so far, by zone.
  [[nodiscard]] const std::map<std::string, std::int64_t>& refusals() const { return refusals_; }

  [[nodiscard]] const std::map<std::int64_t, Machine>& machines() const { return machines_; }
  [[nodiscard]] Machine* find(const HostId& id) {
    const auto found = machines_.find(id.number());
    return found == machines_.end() ? nullptr : &found->second;
  }

  void report(Happening::Kind kind, const Machine& host) const {
    listener_({.time = now_, .kind = kind, .host = &host, .cpu = host.launch.capacity.cpu});
  }

 private:
  /// Storage hosts boot as the first pool's do.
  [[nodiscard]] const PoolConfig& pool_of(const Launch& request) const {
    const std::vector<PoolConfig>& pools = scenario_->config.pools;
    const auto pool = std::ranges::find(pools, request.pool, &PoolConfig::name);
    return pool == pools.end() ? pools.front() : *pool;
  }

  [[nodiscard]] int slots_of(const Launch& request) const {
    if (request.role != Role::storage) return 0;
    return std::ranges::find(scenario_->config.storage.host_types, request.offering.type,
                             &HostType::name)
        ->slots;
  }

  void boot(Machine& host, Time ready_at) {
    host.state = Machine::State::booting;
    listed_.at(host.id).state = CloudState::pending;
    host.ready_at = ready_at;
    booting_.emplace(ready_at, host.id);
  }

  const Scenario* scenario_;
  Time start_;
  Time now_;
  Listener listener_;
  std::int64_t last_id_ = 0;
  std::map<std::int64_t, Machine> machines_;
  std::set<std::pair<Time, std::int64_t>> booting_;
  std::vector<HostId> gone_;
  std::map<std::string, std::int64_t> refusals_;
  CloudListing listing_{.coverage = Coverage::complete};
  detail::Roll<CloudHost> listed_{listing_.hosts};
};

}  // namespace ebb::sim
