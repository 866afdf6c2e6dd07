#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "ebb/compose/balance.hpp"
#include "ebb/compose/procurement.hpp"

namespace ebb::detail {

/// Moves one pool towards its demand, by the cheapest means first: reopen, resume, launch; or
/// else release. Each step that needs a policy hands over data and takes data back.
class Convergence {
 public:
  Convergence(Guard& guard, Pool& pool, const PoolView& view, Demand demand,
              const DrainRules& rules)
      : guard_{guard},
        fleet_{guard.fleet()},
        pool_{pool},
        view_{view},
        rules_{rules},
        balance_{std::move(demand), min_hosts(view)} {
    pool_.holding = balance_.demand().reason;
    pool_.constrained = false;
    if (balance_.demand().target_unreachable)
      guard_.notify(Notice::Kind::target_unreachable, pool_.config.name);
    count_open_hosts();
  }

  template <Drainer D, Supplier S>
  void run(D& drainer, S& supplier, Procurement& procurement) {
    if (balance_.wants_more_open(view_.booting) && list_reopenable())
      reopen(drainer.rank(listed_, view_));
    count_other_hosts();
    resume();
    Shortfall shortfall = balance_.shortfall();
    const Reason reason = reason_for(shortfall);
    shortfall.hosts = std::max(shortfall.hosts, 0);
    if (!shortfall.empty()) launch(supplier.supply(shortfall, view_), reason, procurement);
    if (const int lacking = standby_lacking(); lacking > 0) {
      const Reason standby{Why::standby, static_cast<double>(view_.standby.hosts),
                           static_cast<double>(standby_band().low)};
      for (const Purchase& purchase : supplier.supply({.hosts = lacking}, view_))
        procurement.buy(pool_, purchase, standby);
    }
    if (list_releasable()) release(drainer.rank(listed_, view_));
    dispose_of_surplus();
  }

 private:
  [[nodiscard]] static int min_hosts(const PoolView& view) {
    const PoolConfig& config = *view.config;
    const int scheduled = config.min_hosts_at ? config.min_hosts_at(view.wall_time) : 0;
    return std::min(std::max(config.min_hosts, scheduled), config.max_hosts);
  }

  [[nodiscard]] static bool contains(const std::vector<const Host*>& hosts, const Host* host) {
    return std::ranges::find(hosts, host) != hosts.end();
  }
  /// Null unless it is one of the hosts that the policy was given.
  [[nodiscard]] ManagedHost* listed(const RankedHost& ranked) const {
    ManagedHost* host = ranked.host ? fleet_.hosts.find(ranked.host->id) : nullptr;
    return host && host->pool == &pool_ && !guard_.has_plans_for(*host) ? host : nullptr;
  }
  [[nodiscard]] bool is_reserve(const ManagedHost& host) const {
    return rules_.reopen && may_reopen(fleet_, host) && !guard_.has_plans_for(host);
  }

  /// Drains by our choice that still have jobs, and began within `age`.
  [[nodiscard]] int drains_under_way(Duration age) const {
    return static_cast<int>(std::ranges::count_if(pool_.hosts, [&](const ManagedHost* host) {
      return host->phase == Phase::draining && host->has_work() &&
             view_.now - host->draining_since < age &&
             (host->surplus || host->cause.why == Why::too_old);
    }));
  }

  /// The hosts past their age that are to be replaced next: a tenth of the pool each boot time.
  void pick_hosts_to_rotate() {
    if (pool_.config.max_age == forever || view_.now - pool_.last_rotation < view_.boot_time)
      return;
    const int most = std::min(std::max(view_.open.hosts / 10, 1),
                              pool_.config.max_drains - drains_under_way(forever));
    for (const ManagedHost* host : pool_.hosts) {
      if (std::ssize(rotating_) >= most) break;
      if (host->phase != Phase::open || !is_too_old(*host, view_.now)) continue;
      rotating_.push_back(host);
      for (const RunningJob& job : host->jobs) balance_.add_job(job.needs);
    }
  }

  void count_open_hosts() {
    pick_hosts_to_rotate();
    // Jobs are tried on busy hosts first, so that they do not pin an empty one.
    for (const bool empty : {false, true}) {
      for (const ManagedHost* host : pool_.hosts) {
        if (host->phase != Phase::open || host->jobs.empty() != empty || contains(rotating_, host))
          continue;
        if (balance_.add_open(*host)) pinned_.push_back(host);
      }
    }
    if (rotating_.empty()) return;
    // At its limit a pool has no room for the replacement until the old host has gone.
    const bool hemmed_in = has_seen_both_sides(fleet_) && fleet_.earlier_launches_known &&
                           headroom(fleet_, pool_).least() == 0 &&
                           std::ssize(pool_.hosts) == view_.open.hosts;
    if (!balance_.open_hosts_suffice() && !hemmed_in) return;
    for (const Host* host : rotating_) {
      const Reason reason{Why::too_old, to_seconds(view_.now - host->launched_at),
                          to_seconds(pool_.config.max_age)};
      guard_.order(Verb::cordon, *fleet_.hosts.find(host->id), reason);
    }
  }

  bool list_reopenable() {
    listed_.clear();
    for (const ManagedHost* host : pool_.hosts) {
      if (is_reserve(*host) && balance_.gains_by_opening(*host, view_.booting))
        listed_.push_back(host);
    }
    return !listed_.empty();
  }

  /// The worst host to let go is the best to have back.
  void reopen(const Ranking& ranking) {
    const auto try_host = [this](ManagedHost* host) {
      if (!host || !is_reserve(*host) || !balance_.gains_by_opening(*host, view_.booting)) return;
      if (guard_.order(Verb::uncordon, *host, reason_for(balance_.shortfall())))
        balance_.add_open(*host);
    };
    for (std::size_t i = ranking.size(); i-- > 0;) try_host(listed(ranking[i]));
    if (ranking.size() == listed_.size()) return;
    for (ManagedHost* host : pool_.hosts) try_host(host);
  }

  void count_other_hosts() {
    for (const ManagedHost* host : pool_.hosts) {
      if (host->phase == Phase::booting)
        balance_.add_coming({host->free(), host->builds_left}, host->capacity);
      if (is_reserve(*host)) balance_.add_reserve(*host);
    }
    for (const PendingLaunch& pending : fleet_.launches) {
      if (pending.pool != &pool_ || !is_still_hoped_for(fleet_, pending)) continue;
      const Resources& capacity = pending.launch.capacity;
      for (int i = 0; i < pending.outstanding; ++i)
        balance_.add_coming({capacity, pool_.config.max_builds}, capacity);
    }
  }

  void resume() {
    stopped_ = view_.standby.hosts;
    if (stopped_ == 0) return;
    for (ManagedHost* host : pool_.hosts) {
      if (host->phase != Phase::standby || !balance_.gains_by_adding(*host)) continue;
      if (!guard_.order(Verb::resume, *host, reason_for(balance_.shortfall()))) continue;
      balance_.add_coming({host->capacity, host->builds_left}, host->capacity);
      --stopped_;
    }
  }

  [[nodiscard]] Reason reason_for(const Shortfall& shortfall) const {
    const Demand& demand = balance_.demand();
    if (balance_.has_unplaced_jobs()) {
      if (view_.queue.empty() && !rotating_.empty()) return {Why::replacement};
      return {Why::jobs_waiting, static_cast<double>(total_count(demand.jobs))};
    }
    if (shortfall.hosts <= 0) return demand.reason;
    const auto minimum = static_cast<double>(balance_.min_hosts());
    return {Why::minimum_size, minimum - shortfall.hosts, minimum};
  }

  void launch(const std::vector<Purchase>& purchases, const Reason& reason,
              Procurement& procurement) {
    pool_.constrained = purchases.empty();
    for (const Purchase& purchase : purchases) {
      if (procurement.buy(pool_, purchase, reason) < purchase.count) pool_.constrained = true;
    }
    if (!pool_.constrained || !has_seen_both_sides(fleet_)) return;
    guard_.notify(constraint(), pool_.config.name);
    // A host that is leaving counts against the limit until a listing shows it gone.
    if (std::ranges::count(pool_.hosts, Phase::leaving, &Host::phase) > 0) guard_.want_listing();
  }

  [[nodiscard]] Notice::Kind constraint() const {
    if (!std::ranges::all_of(pool_.offers, &Offer::available)) return Notice::Kind::no_capacity;
    return fleet_.earlier_launches_known ? Notice::Kind::at_limit : Notice::Kind::holding_back;
  }

  [[nodiscard]] Band<int> standby_band() const {
    const std::optional<Standby>& standby = pool_.config.standby;
    if (!standby) return {};
    return standby->hosts ? Band<int>{*standby->hosts, *standby->hosts} : balance_.demand().standby;
  }

  /// A host must boot before it can be stopped, so running hosts in excess are standby to be.
  [[nodiscard]] int standby_lacking() const {
    const int lacking = standby_band().low - stopped_;
    if (lacking <= 0) return 0;
    const auto drained = std::ranges::count_if(pool_.hosts, [this](const ManagedHost* host) {
      return host->phase == Phase::draining && host->surplus && !host->has_work() &&
             !guard_.has_plans_for(*host);
    });
    return lacking - balance_.excess_hosts(view_.host_size) - static_cast<int>(drained);
  }

  [[nodiscard]] bool stays_in_reserve() const { return rules_.reopen && pool_.can_reopen; }

  [[nodiscard]] bool is_releasable(const ManagedHost& host) const {
    return host.phase == Phase::open && !objection_to_release(fleet_, host, rules_) &&
           !contains(pinned_, &host) && !contains(rotating_, &host);
  }

  bool list_releasable() {
    if (balance_.is_at_minimum()) {
      pool_.holding = {Why::minimum_size, static_cast<double>(view_.open.hosts),
                       static_cast<double>(balance_.min_hosts())};
    }
    if (balance_.demand().max_releases <= 0 || fleet_.scheduler_view.coverage != Coverage::complete)
      return false;
    listed_.clear();
    bool any_can_close = false;
    for (const ManagedHost* host : pool_.hosts) {
      if (guard_.has_plans_for(*host) || !is_releasable(*host)) continue;
      listed_.push_back(host);
      any_can_close = any_can_close || balance_.can_close(*host, stays_in_reserve());
    }
    return any_can_close;
  }

  void release(const Ranking& ranking) {
    int releases = balance_.demand().max_releases;
    const int drain_limit = std::min(rules_.at_once, pool_.config.max_drains);
    int drains = drain_limit == unlimited
                     ? unlimited
                     : std::min(rules_.at_once - drains_under_way(rules_.timeout),
                                pool_.config.max_drains - drains_under_way(forever));
    if (ranking.size() < listed_.size()) pool_.holding = {Why::not_ranked};
    for (const RankedHost& ranked : ranking) {
      ManagedHost* host = listed(ranked);
      if (!host || !is_releasable(*host)) continue;
      if (host->has_work() && drains <= 0) {
        pool_.holding = {Why::drain_limit, static_cast<double>(drain_limit - drains),
                         static_cast<double>(drain_limit)};
        continue;
      }
      // Passing over a host that must stay, to drain a busy one that is worse, would gain nothing.
      if (!balance_.can_close(*host, stays_in_reserve())) break;
      if (!guard_.order(Verb::cordon, *host, ranked.reason)) continue;
      balance_.close(*host, stays_in_reserve());
      drains -= host->has_work() ? 1 : 0;
      if (--releases == 0) break;
    }
  }

  /// Stops or terminates the surplus hosts that have drained, unless their room is still wanted.
  void dispose_of_surplus() {
    const int most_stopped = standby_band().high;
    for (ManagedHost* host : pool_.hosts) {
      if (host->phase == Phase::standby && stopped_ > most_stopped &&
          host->cloud == CloudState::stopped) {
        const Reason reason{Why::standby, static_cast<double>(stopped_),
                            static_cast<double>(most_stopped)};
        stopped_ -= guard_.order(Verb::terminate, *host, reason) ? 1 : 0;
      }
      if (host->phase != Phase::draining || !host->surplus || host->has_work()) continue;
      const Duration cordoned_for = view_.now - host->draining_since;
      const bool in_reserve = is_reserve(*host);
      if (cordoned_for < rules_.linger || (in_reserve && !balance_.can_lose(*host))) continue;
      const bool stop = stopped_ < most_stopped && !is_too_old(*host, view_.now);
      if (!guard_.order(stop ? Verb::stop : Verb::terminate, *host,
                        {Why::drained, to_seconds(cordoned_for)}))
        continue;
      if (in_reserve) balance_.lose_reserve(*host);
      stopped_ += stop ? 1 : 0;
    }
  }

  Guard& guard_;
  Fleet& fleet_;
  Pool& pool_;
  const PoolView& view_;
  const DrainRules& rules_;
  Balance balance_;
  /// Hosts that the trial packing gave a waiting job.
  std::vector<const Host*> pinned_;
  std::vector<const Host*> rotating_;
  /// The hosts that the drainer is asked to rank.
  std::vector<const Host*> listed_;
  int stopped_ = 0;
};

}  // namespace ebb::detail
