#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ebb/fleet/pool_view.hpp"

namespace ebb {

struct StorageHost {
  /// Empty while its launch is unanswered. Its slots are coming, but nothing can attach yet.
  std::optional<HostId> id{};
  std::string zone{};
  int slots = 0;
  /// By compute hosts in any state, including launches of unknown outcome.
  int taken = 0;

  [[nodiscard]] int free() const { return slots - taken; }
};

/// Hands out storage slots so that as few storage hosts as possible are part-used.
class SlotPacker {
 public:
  explicit SlotPacker(std::vector<StorageHost> hosts = {}) : hosts_{std::move(hosts)} {}

  void add(StorageHost host) { hosts_.push_back(std::move(host)); }

  /// Takes a slot in a zone that is `usable`: on a part-used host before an unused one, and on the
  /// nearest to full of those. Null if there is none. The result is valid until the next `add`.
  template <std::predicate<const std::string&> Usable>
  const StorageHost* take_slot(Usable usable) {
    return take_least(usable, [](const StorageHost& host) {
      return std::tuple{!host.id, host.taken == 0, host.free()};
    });
  }

  /// The same with no regard to how full hosts are, to compare against.
  template <std::predicate<const std::string&> Usable>
  const StorageHost* take_first_slot(Usable usable) {
    return take_least(usable, [](const StorageHost& host) { return !host.id; });
  }

  [[nodiscard]] int free_slots() const {
    int slots = 0;
    for (const StorageHost& host : hosts_) slots += std::max(host.free(), 0);
    return slots;
  }

  /// How many more unused hosts it takes to have `spare` of them.
  [[nodiscard]] int spares_lacking(int spare) const {
    const auto unused = std::ranges::count(hosts_, 0, &StorageHost::taken);
    return std::max(spare - static_cast<int>(unused), 0);
  }

  /// The unused hosts beyond the first `spare`.
  [[nodiscard]] std::vector<HostId> removable(int spare) const {
    std::vector<HostId> ids;
    for (const StorageHost& host : hosts_) {
      if (host.taken == 0 && host.id && spare-- <= 0) ids.push_back(*host.id);
    }
    return ids;
  }

  /// The available storage offer that is cheapest for each of the `wanted` slots that it would
  /// supply. `compute_price` gives what a host to fill one costs in a zone, or nothing where no
  /// such host can be had.
  template <std::invocable<const std::string&> ComputePrice>
  [[nodiscard]] static std::optional<std::size_t> storage_to_open(std::span<const Offer> offers,
                                                                  int wanted,
                                                                  ComputePrice compute_price) {
    std::optional<std::size_t> best;
    double least = 0;
    for (std::size_t i = 0; i < offers.size(); ++i) {
      const Offer& offer = offers[i];
      const std::optional<Money> compute = compute_price(offer.offering.zone);
      if (!offer.available || !compute) continue;
      const double price = offer.hourly_price ? to_amount(offer.hourly_price) : 1.0;
      const double cost = price / std::min(offer.slots, std::max(wanted, 1)) + to_amount(*compute);
      if (best && cost >= least) continue;
      best = i;
      least = cost;
    }
    return best;
  }

 private:
  /// Ties go to the host that was added first.
  template <class Usable, class Order>
  const StorageHost* take_least(Usable usable, Order order) {
    StorageHost* best = nullptr;
    for (StorageHost& host : hosts_) {
      if (host.free() > 0 && (!best || order(host) < order(*best)) && usable(host.zone))
        best = &host;
    }
    if (best) ++best->taken;
    return best;
  }

  std::vector<StorageHost> hosts_;
};

}  // namespace ebb
