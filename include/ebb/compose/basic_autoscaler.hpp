#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "ebb/compose/convergence.hpp"
#include "ebb/compose/outcomes.hpp"
#include "ebb/compose/policies.hpp"
#include "ebb/compose/reconfigure.hpp"
#include "ebb/compose/saved.hpp"
#include "ebb/compose/status.hpp"
#include "ebb/fleet/events.hpp"

namespace ebb {

/// Decides where jobs go, how many hosts to hold and which to let go.
///
/// It is a single-threaded state machine that does no input or output and reads no clock. Whatever
/// the policies, no plan kills a job, passes a limit or touches a host of another owner.
template <Sizer S, Placer P, Drainer D, Supplier U, Estimator E>
class BasicAutoscaler {
 public:
  using PoolPolicies = Policies<S, P, D, U>;

  /// Every pool gets its own copy of `policies`. Throws what `require_valid` does.
  explicit BasicAutoscaler(const Config& config, const Policies<S, P, D, U>& policies = {},
                           E estimator = {})
      : BasicAutoscaler{config, std::vector(config.pools.size(), policies), std::move(estimator)} {}

  /// With policies for each of the config's pools, in order.
  BasicAutoscaler(const Config& config, std::vector<Policies<S, P, D, U>> policies,
                  E estimator = {})
      : fleet_{checked(config, policies)},
        policies_{std::move(policies)},
        estimator_{std::move(estimator)} {
    for (std::size_t i = 0; i < policies_.size(); ++i) {
      fleet_.pools[i].packs = search_of(policies_[i].placer) == Search::tightest;
    }
  }

  /// Takes an `Event`, or any one of its alternatives.
  template <std::convertible_to<Event> What>
  void observe(const What& event) {
    if constexpr (std::same_as<What, Event>) {
      std::visit([this](const auto& alternative) { detail::apply(fleet_, alternative); }, event);
    } else {
      detail::apply(fleet_, event);
    }
    consult_estimator();
  }

  /// Call just before asking for listings. One ticket serves for one from each side.
  [[nodiscard]] ListingTicket begin_listing(Time now) {
    return {fleet_.next_sequence(), fleet_.clock.advance(now)};
  }
  /// Give the cloud's listing first, since it says which hosts are ours.
  void sync(const ListingTicket& ticket, const CloudListing& listing) {
    detail::reconcile(fleet_, ticket, listing);
  }
  void sync(const ListingTicket& ticket, const SchedulerListing& listing) {
    detail::reconcile(fleet_, ticket, listing);
    consult_estimator();
  }

  /// Advises a host among those that are `allowed`, and holds room there until the job starts or
  /// a short time passes. A job that is new is queued.
  template <std::predicate<const Host&> Filter>
  [[nodiscard]] std::optional<HostId> place(const Job& job, Time now, Filter allowed) {
    now = fleet_.clock.advance(now);
    detail::ManagedJob* waiting = detail::job_to_place(fleet_, job);
    if (!waiting) return std::nullopt;
    P& placer = policies_of(*waiting->pool).placer;
    shortlist_.clear();
    waiting->pool->rooms.find(waiting->needs, search_of(placer), [&](const Host& host) {
      if (allowed(host)) shortlist_.push_back(&host);
      return shortlist_.size() == shortlist_length;
    });
    if (shortlist_.empty()) return std::nullopt;
    const RunningJob running{waiting->needs, now, detail::Jobs::predict(*waiting, estimator_, now)};
    const Host* chosen = placer.choose(shortlist_, running);
    if (std::ranges::find(shortlist_, chosen) == shortlist_.end()) return std::nullopt;
    fleet_.jobs.reserve(*waiting, *fleet_.hosts.find(chosen->id), running);
    return chosen->id;
  }
  [[nodiscard]] std::optional<HostId> place(const Job& job, Time now) {
    return place(job, now, [](const Host&) { return true; });
  }

  /// Commits nothing: a plan that is never recorded is a dry run.
  [[nodiscard]] Plan plan(Time now) {
    fleet_.clock.advance(now);
    detail::expire(fleet_);
    detail::Guard guard{fleet_};
    detail::Procurement procurement{guard};
    for (std::size_t i = 0; i < policies_.size(); ++i) {
      auto& [sizer, placer, drainer, supplier, rules] = policies_[i];
      const PoolView view = surveyor_.survey(fleet_, fleet_.pools[i]);
      detail::Convergence{guard, fleet_.pools[i], view, sizer.size(view), rules}.run(
          drainer, supplier, procurement);
    }
    procurement.tend_storage();
    detail::keep_up(guard);
    return std::move(guard).finish();
  }

  /// Call just before carrying an action out, and skip the action if this is false: something has
  /// happened since the plan. A caller that records each outcome before doing anything else with
  /// the autoscaler need not call it.
  [[nodiscard]] bool commit(const Action& action, Time now) {
    fleet_.clock.advance(now);
    return detail::commit(fleet_, action);
  }

  /// What came of an action, whenever that is known. Late and repeated replies are safe.
  void record(const Action& action, const Outcome& outcome, Time now) {
    fleet_.clock.advance(now);
    detail::record(fleet_, action, outcome);
  }

  /// Takes new limits, targets, timeouts and the like from the next plan on. The owner, the pools,
  /// and their host types, `labels`, `can_reopen` and `needs_storage` must be as they were. If
  /// there is any problem, nothing changes.
  [[nodiscard]] Problems reconfigure(const Config& config) {
    return detail::reconfigure(fleet_, config);
  }

  /// What the estimator and each pool have learned. A policy with no `archive` is left out.
  [[nodiscard]] SavedHistory save_history() const {
    SavedHistory saved{fleet_.now(), save_part(estimator_)};
    for (std::size_t i = 0; i < policies_.size(); ++i) {
      const detail::Pool& pool = fleet_.pools[i];
      saved.pools.push_back(
          {pool.config.name, {}, pool.steered_share, save_part(policies_[i].sizer)});
      if (pool.boot_time != pool.config.boot_time) saved.pools.back().boot_time = pool.boot_time;
    }
    return saved;
  }

  /// Call before anything else. Returns false and changes nothing if another kind of estimator
  /// saved it. A pool that is new, or has another kind of sizer, learns afresh.
  [[nodiscard]] bool restore(const SavedHistory& saved, Time now) {
    if (!restore_part(saved.estimator, estimator_)) return false;
    detail::resume_clock(fleet_.clock, saved.saved_at, now);
    for (const SavedHistory::Pool& was : saved.pools) {
      detail::Pool* pool = fleet_.pool_named(was.name);
      if (!pool || pool == fleet_.storage) continue;
      pool->boot_time = was.boot_time.value_or(pool->boot_time);
      pool->steered_share = was.steered_share;
      std::ignore = restore_part(was.sizer, policies_of(*pool).sizer);
    }
    return true;
  }

  /// Call after committing each launch, and keep the result safe before sending it.
  [[nodiscard]] SavedLaunches save_launches() const { return detail::save_launches(fleet_); }

  /// Call before the first listing, with what was saved for the very last launch. The limits can
  /// then be reached at once. Another owner's launches are ignored.
  void restore(const SavedLaunches& saved, Time now) {
    detail::resume_clock(fleet_.clock, saved.saved_at, now);
    detail::restore_launches(fleet_, saved);
  }

  /// Why the last plan left the host alone.
  [[nodiscard]] Reason why_kept(const HostId& id) const {
    const detail::ManagedHost* host = fleet_.hosts.find(id);
    if (!host) return {Why::unknown_host};
    const std::size_t pool = position_of(*host->pool);
    return detail::why_kept(fleet_, *host,
                            pool < policies_.size() ? policies_[pool].drain_rules : DrainRules{});
  }

  /// Null for a host that is not ours. Valid until the next call that is not const.
  [[nodiscard]] const Host* host(const HostId& id) const { return fleet_.hosts.find(id); }
  [[nodiscard]] const std::string& owner() const { return fleet_.config.owner; }
  [[nodiscard]] Status status() const { return detail::status_of(fleet_); }
  [[nodiscard]] const Counters& counters() const { return fleet_.counters; }
  /// The latest thousand, oldest first.
  [[nodiscard]] const std::deque<CapacityEvent>& capacity_events() const {
    return fleet_.capacity_events;
  }
  [[nodiscard]] E& estimator() { return estimator_; }
  [[nodiscard]] const E& estimator() const { return estimator_; }

 private:
  static constexpr std::size_t shortlist_length = 32;

  [[nodiscard]] static Config checked(Config config, const std::vector<PoolPolicies>& policies) {
    Problems problems = validate(config);
    Checklist{problems}.expect(policies.size() == config.pools.size(), "policies",
                               "must be given for each pool");
    for (const PoolPolicies& each : policies) {
      for (const Problem& problem : validate(each.drain_rules)) problems.push_back(problem);
    }
    require_valid(problems);
    return config;
  }

  [[nodiscard]] std::size_t position_of(const detail::Pool& pool) const {
    std::size_t position = 0;
    while (&fleet_.pools[position] != &pool) ++position;
    return position;
  }
  [[nodiscard]] PoolPolicies& policies_of(const detail::Pool& pool) {
    return policies_[position_of(pool)];
  }
  void consult_estimator() { fleet_.jobs.consult(estimator_, fleet_.counters.jobs_estimated); }

  detail::Fleet fleet_;
  std::vector<PoolPolicies> policies_;
  E estimator_;
  detail::Surveyor surveyor_;
  std::vector<const Host*> shortlist_;
};

}  // namespace ebb
