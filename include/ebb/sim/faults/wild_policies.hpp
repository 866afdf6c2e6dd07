#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "ebb/compose/any.hpp"
#include "ebb/sim/random.hpp"

namespace ebb::sim::faults {

/// Stands in for all four policies, and answers at random: too much, too little, and hosts and
/// offers that it was never shown. The rules must hold even so.
class Wild {
 public:
  explicit Wild(std::uint64_t seed) : random_{seed} {}

  [[nodiscard]] Demand size(const PoolView& pool) {
    if (random_.chance(0.5)) return {};
    return {.jobs = {{needs(), number()}, {needs(), number()}},
            .capacity = {pool.host_size * number(), pool.host_size * number()},
            .piece = needs(),
            .spare = {number(), number()},
            .open_spare = {number(), number()},
            .standby = {number(), number()},
            .max_releases = number(),
            .reason = reason()};
  }

  [[nodiscard]] const Host* choose(std::span<const Host* const> hosts, const RunningJob&) {
    return any_of(hosts);
  }

  [[nodiscard]] Ranking rank(std::span<const Host* const>, const PoolView& pool) {
    Ranking ranking;
    for (int i = random_.between(0, 8); i > 0; --i)
      ranking.push_back({any_of(pool.hosts), reason()});
    return ranking;
  }

  [[nodiscard]] std::vector<Purchase> supply(const Shortfall&, const PoolView& pool) {
    std::vector<Purchase> purchases;
    for (int i = random_.between(0, 3); i > 0; --i) {
      purchases.push_back({random_.next() % (pool.offers.size() + 1), number()});
    }
    return purchases;
  }

 private:
  int number() { return random_.chance(0.1) ? 1000 : random_.between(-2, 3); }
  Resources needs() { return {cpus(random_.between(0, 6)), gibibytes(random_.between(0, 20))}; }
  Reason reason() { return {static_cast<Why>(random_.between(0, static_cast<int>(Why::leaving)))}; }

  const Host* any_of(std::span<const Host* const> hosts) {
    const std::size_t position = random_.next() % (hosts.size() + 2);
    if (position < hosts.size()) return hosts[position];
    stranger_.id = random_.between(1, 12);
    return position == hosts.size() ? nullptr : &stranger_;
  }

  Random random_;
  Host stranger_;
};

/// A policy that another takes over from while `*taken_over` is true.
template <class Policy>
struct Overridable {
  Policy usual;
  Policy other;
  const bool* taken_over;

  Policy& now() { return *taken_over ? other : usual; }
  Demand size(const PoolView& pool)
    requires Sizer<Policy>
  {
    return now().size(pool);
  }
  Ranking rank(std::span<const Host* const> hosts, const PoolView& pool)
    requires Drainer<Policy>
  {
    return now().rank(hosts, pool);
  }
  std::vector<Purchase> supply(const Shortfall& lack, const PoolView& pool)
    requires Supplier<Policy>
  {
    return now().supply(lack, pool);
  }
};

/// `policies`, gone wild for as long as `*wild` is true.
[[nodiscard]] inline AnyPolicies wild_while(const bool* wild, const AnyPolicies& policies,
                                            std::uint64_t seed) {
  Random random{seed};
  return {Overridable<AnySizer>{policies.sizer, Wild{random.next()}, wild},
          Wild{random.next()},
          Overridable<AnyDrainer>{policies.drainer, Wild{random.next()}, wild},
          Overridable<AnySupplier>{policies.supplier, Wild{random.next()}, wild},
          {.busy_hosts = DrainBusy::yes, .reopen = random.chance(0.7)}};
}

}  // namespace ebb::sim::faults
