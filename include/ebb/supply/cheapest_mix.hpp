#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "ebb/supply/appraisal.hpp"
#include "ebb/supply/backlog.hpp"
#include "ebb/supply/supplier.hpp"

namespace ebb {
namespace detail {

/// One run of `CheapestMix`.
class Shopping {
 public:
  Shopping(const Shortfall& shortfall, const PoolView& pool)
      : shortfall_{shortfall},
        pool_{pool},
        backlog_{shortfall.jobs},
        all_needs_{total_needs(shortfall.jobs)},
        appraisal_{pool, backlog_.jobs() > 0 ? backlog_.front() : Resources{}} {}

  [[nodiscard]] std::vector<Purchase> run() && {
    while (backlog_.jobs() > 0 && may_buy()) buy_for_jobs();
    if (shortcut_.cost < basket_.cost * (1 - tie)) basket_ = std::move(shortcut_);
    while (may_buy() && buy_for_totals()) {
    }
    return std::move(basket_.purchases);
  }

 private:
  static constexpr double tie = 1e-9;

  struct Quote {
    std::size_t offer = 0;
    double cost = 0;
    /// Work for the cost.
    double value = 0;

    [[nodiscard]] bool beats(const Quote& other) const { return value > other.value * (1 + tie); }
  };

  struct Basket {
    std::vector<Purchase> purchases{};
    Resources capacity{};
    int hosts = 0;
    double cost = 0;
  };

  [[nodiscard]] bool may_buy() const { return basket_.hosts < pool_.config->max_hosts; }

  void add(Basket& basket, const Quote& quote) const {
    const auto same = std::ranges::find(basket.purchases, quote.offer, &Purchase::offer);
    if (same == basket.purchases.end()) {
      basket.purchases.push_back({quote.offer, 1});
    } else {
      ++same->count;
    }
    basket.capacity += pool_.offers[quote.offer].capacity;
    basket.cost += quote.cost;
    ++basket.hosts;
  }

  /// Comparing every offer is the slow part, so the best is bought for up to an eighth of the
  /// jobs left, while it goes on filling nearly as well.
  void buy_for_jobs() {
    const Quote best = best_for_jobs();
    if (best.value <= 0) {
      backlog_.drop_front();
      return;
    }
    const std::int64_t until = backlog_.jobs() - backlog_.jobs() / 8;
    for (Quote next = quote_for_jobs(best.offer); next.value >= best.value * 0.9;
         next = quote_for_jobs(best.offer)) {
      add(basket_, next);
      backlog_.remove(filling_);
      if (backlog_.jobs() <= until || !may_buy()) break;
    }
  }

  [[nodiscard]] Quote best_for_jobs() {
    Quote best;
    for (std::size_t i = 0; i < pool_.offers.size(); ++i) {
      if (!is_worth_a_look(i)) continue;
      const Quote quote = quote_for_jobs(i);
      if (quote.beats(best)) best = quote;
      // One host for all that is left may cost less than the best value and what that leaves over.
      if (quote.value > 0 && filling_.jobs == backlog_.jobs() &&
          basket_.cost + quote.cost < shortcut_.cost * (1 - tie)) {
        shortcut_ = basket_;
        add(shortcut_, quote);
      }
    }
    return best;
  }

  /// The same type in a further zone, at no lower price, cannot do better.
  [[nodiscard]] bool is_worth_a_look(std::size_t position) const {
    const Offer& offer = pool_.offers[position];
    if (!offer.available || position == 0) return offer.available;
    const Offer& before = pool_.offers[position - 1];
    return !before.available || before.capacity != offer.capacity ||
           before.hourly_price > offer.hourly_price;
  }

  /// Leaves the host's jobs in `filling_`. Of no value unless the first job in line is among them.
  [[nodiscard]] Quote quote_for_jobs(std::size_t position) {
    const Offer& offer = pool_.offers[position];
    if (!fits(backlog_.front(), offer.capacity)) return {};
    backlog_.fill({offer.capacity, pool_.config->max_builds}, filling_);
    const Resources& needs = filling_.needs;
    const Cpu unneeded = room_beyond_need();
    const Cpu later = scaled(unneeded, appraisal_.share_taken_up(unneeded));
    const double own_share = later ? share(needs.cpu, needs.cpu + later) : 1;
    const double cost = appraisal_.hourly_cost(offer, filling_.jobs, own_share) * own_share;
    const double work = share(needs.cpu, all_needs_.cpu) + share(needs.memory, all_needs_.memory) +
                        share(needs.disk, all_needs_.disk);
    return {position, cost, std::max(work, tie) / cost};
  }

  /// What `filling_` leaves for more jobs like its last. Fragments count for nothing.
  [[nodiscard]] Cpu room_beyond_need() const {
    const Resources& last = backlog_.needs_at(filling_.picks.back().first);
    return last.cpu * filling_.left.copies_of(last);
  }

  bool buy_for_totals() {
    const Resources lacking = envelope(shortfall_.capacity - basket_.capacity, {});
    const double least_work = shortfall_.hosts > basket_.hosts ? 1 : 0;
    Quote best;
    for (std::size_t i = 0; i < pool_.offers.size(); ++i) {
      if (!is_worth_a_look(i)) continue;
      const Offer& offer = pool_.offers[i];
      const Resources covered = offer.capacity - envelope(offer.capacity - lacking, {});
      const double work = std::max(utilisation(covered, pool_.host_size), least_work);
      const double cost = appraisal_.hourly_cost(offer, 0, 1);
      if (const Quote quote{i, cost, work / cost}; quote.beats(best)) best = quote;
    }
    if (best.value > 0) add(basket_, best);
    return best.value > 0;
  }

  const Shortfall& shortfall_;
  const PoolView& pool_;
  Backlog backlog_;
  Resources all_needs_;
  Appraisal appraisal_;
  Filling filling_;
  Basket basket_;
  /// The cheapest way yet seen to hold every job by ending early, with a larger host.
  Basket shortcut_{.cost = std::numeric_limits<double>::infinity()};
};

}  // namespace detail

/// Buys the available offers that do the work for least, counting how well each size will fill and
/// empty. Ties go to the offer listed first.
class CheapestMix {
 public:
  [[nodiscard]] static std::vector<Purchase> supply(const Shortfall& shortfall,
                                                    const PoolView& pool) {
    return detail::Shopping{shortfall, pool}.run();
  }
};

}  // namespace ebb
