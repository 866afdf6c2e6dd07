#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "ebb/fleet/trial_packing.hpp"
#include "ebb/supply/supplier.hpp"

namespace ebb {

/// Buys, host by host, whichever available offer costs least for the part of it that is needed.
/// Ties go to the offer listed first.
class CheapestMix {
 public:
  [[nodiscard]] static std::vector<Purchase> supply(Shortfall shortfall, const PoolView& pool) {
    std::vector<Purchase> purchases;
    for (int bought = 0; !shortfall.empty() && bought < pool.config->max_hosts; ++bought) {
      const std::optional<std::size_t> offer = best_offer(shortfall, pool);
      if (!offer) break;
      const Resources& capacity = pool.offers[*offer].capacity;
      Room{capacity, pool.config->max_builds}.take_from(shortfall.jobs);
      shortfall.capacity = envelope(shortfall.capacity - capacity, {});
      --shortfall.hosts;
      const auto same = std::ranges::find(purchases, *offer, &Purchase::offer);
      if (same == purchases.end()) {
        purchases.push_back({*offer, 1});
      } else {
        ++same->count;
      }
    }
    return purchases;
  }

 private:
  [[nodiscard]] static std::optional<std::size_t> best_offer(const Shortfall& shortfall,
                                                             const PoolView& pool) {
    std::optional<std::size_t> best;
    double best_value = 0;
    for (std::size_t i = 0; i < pool.offers.size(); ++i) {
      const Offer& offer = pool.offers[i];
      if (!offer.available) continue;
      const double price =
          offer.hourly_price ? to_amount(offer.hourly_price) : to_cpus(offer.capacity.cpu);
      const double value = needed_of(offer, shortfall, pool) / price;
      if (value > best_value) {
        best = i;
        best_value = value;
      }
    }
    return best;
  }

  /// In smallest hosts.
  [[nodiscard]] static double needed_of(const Offer& offer, const Shortfall& shortfall,
                                        const PoolView& pool) {
    Room room{offer.capacity, pool.config->max_builds};
    for (const Shape& shape : shortfall.jobs) {
      if (!room.free.cpu) break;
      room.take(shape);
    }
    const Resources covered = offer.capacity - envelope(offer.capacity - shortfall.capacity, {});
    const double needed =
        utilisation(envelope(offer.capacity - room.free, covered), pool.host_size);
    return shortfall.hosts > 0 ? std::max(needed, 1.0) : needed;
  }
};

}  // namespace ebb
