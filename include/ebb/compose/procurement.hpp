#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ebb/compose/survey.hpp"
#include "ebb/supply/slot_packer.hpp"
#include "ebb/supply/supplier.hpp"

namespace ebb::detail {

/// Turns purchases into launches, with a storage slot for each host that needs one.
class Procurement {
 public:
  explicit Procurement(Guard& guard)
      : guard_{guard},
        fleet_{guard.fleet()},
        packer_{{}, fleet_.config.storage.pack_slots ? SlotOrder::fullest : SlotOrder::first_free} {
    if (fleet_.storage) count_slots();
    // A job that limits have starved has the first claim on any room.
    if (const Pool* starved = most_starved(fleet_)) {
      buy(*starved, {offer_for_starved(*starved), 1}, {Why::jobs_waiting, 1});
    }
  }

  /// Returns how many of the hosts are provided for, now or once their storage host is known.
  int buy(const Pool& pool, const Purchase& purchase, const Reason& reason) {
    if (!pool.config.needs_storage)
      return guard_.launch(pool, purchase.offer, purchase.count, reason);
    const int allowed = std::min(purchase.count, guard_.allowance(pool, purchase.offer));
    int provided = 0;
    while (provided < allowed && buy_with_slot(pool, purchase.offer, allowed - provided, reason))
      ++provided;
    return provided;
  }

  /// Keeps the spare storage hosts, and no other unused ones.
  void tend_storage() {
    if (!fleet_.storage) return;
    const int spare = fleet_.config.storage.spare_hosts;
    // A spare is for any pool, so it may go wherever one of them can launch.
    const auto any_compute = [this](const std::string& zone) {
      const auto is_there = [&zone](const Offer& offer) {
        return offer.available && offer.offering.zone == zone;
      };
      const auto can_launch = [&](const Pool& pool) {
        return pool.config.needs_storage && std::ranges::any_of(pool.offers, is_there);
      };
      return std::ranges::any_of(fleet_.pools, can_launch) ? std::optional{Money{}} : std::nullopt;
    };
    for (int lacking = packer_.spares_lacking(spare); lacking > 0; --lacking) {
      if (guard_.room(*fleet_.storage).cluster <= promised_) break;
      if (!open_storage(
              SlotPacker::storage_to_open(fleet_.storage->offers, unlimited, any_compute)))
        break;
    }
    for (const HostId& id : packer_.removable(spare)) {
      guard_.order(Verb::terminate, *fleet_.hosts.find(id), {Why::empty});
    }
    // Only a listing frees the slot of a host that is leaving.
    for (const ManagedHost* storage : fleet_.storage->hosts) {
      for (const ManagedHost* host : storage->attached) {
        if (host->phase == Phase::leaving &&
            fleet_.cloud_view.ticket.sequence <= host->order.planned)
          guard_.want_listing();
      }
    }
  }

 private:
  void count_slots() {
    update_availability(fleet_, *fleet_.storage);
    for (const ManagedHost* host : fleet_.storage->hosts) {
      if (host->intent != Intent::serve || host->missing_since) continue;
      const Offer& offer = fleet_.storage->offers[host->offer];
      packer_.add({takes_attachments(fleet_, *host) ? std::optional{host->id} : std::nullopt,
                   offer.offering.zone, offer.slots, offer.slots - free_slots(fleet_, *host)});
    }
    for (const PendingLaunch& pending : fleet_.launches) {
      if (pending.pool != fleet_.storage || !is_still_hoped_for(fleet_, pending)) continue;
      for (int i = 0; i < pending.outstanding; ++i) expect_storage(pending.offer);
    }
  }

  /// The same type in the same market, in another zone.
  [[nodiscard]] static std::optional<std::size_t> twin_in(const std::string& zone, const Pool& pool,
                                                          std::size_t offer) {
    Offering wanted = pool.offers[offer].offering;
    wanted.zone = zone;
    const std::size_t twin = pool.offer_like(wanted);
    if (pool.offers[twin].offering != wanted || !pool.offers[twin].available) return std::nullopt;
    return twin;
  }

  bool buy_with_slot(const Pool& pool, std::size_t offer, int wanted, const Reason& reason) {
    const StorageConfig& settings = fleet_.config.storage;
    const std::string* only_zone = settings.pack_slots ? nullptr : &least_used_zone(pool, offer);
    const auto price_in = [&](const std::string& zone) -> std::optional<Money> {
      const auto twin = only_zone && zone != *only_zone ? std::nullopt : twin_in(zone, pool, offer);
      if (!twin) return std::nullopt;
      return pool.offers[*twin].hourly_price;
    };
    const std::optional<std::size_t> storage = SlotPacker::storage_to_open(
        fleet_.storage->offers, wanted + static_cast<int>(pool.hosts.size()), price_in);
    // To fill slots where compute is dearer than beside new storage would keep the pool there.
    const std::optional<Money> usual =
        storage ? price_in(fleet_.storage->offers[*storage].offering.zone) : std::nullopt;
    const StorageHost* slot = take_slot(price_in, usual);
    if (!slot) {
      const bool must_wait = settings.wait_for_zone && packer_.free_slots() > 0;
      // Storage must not take the room of the hosts that it is opened for.
      const bool may_open = !must_wait && guard_.room(pool).cluster - promised_ >= 2;
      const bool opened = may_open && open_storage(storage);
      // With no storage to be had in its one zone, even a slot-blind launch goes elsewhere.
      if (!opened) only_zone = nullptr;
      slot = take_slot(price_in, opened ? usual : std::nullopt);
      if (!slot) return false;
    }
    bought_in_.push_back(slot->zone);
    promised_ += slot->id ? 0 : 1;
    return !slot->id ||
           guard_.launch(pool, *twin_in(slot->zone, pool, offer), 1, reason, slot->id) > 0;
  }

  /// Where a launch that knew nothing of slots would go, to keep zones even.
  [[nodiscard]] const std::string& least_used_zone(const Pool& pool, std::size_t offer) const {
    const auto use = [&](const Offer& candidate) {
      const std::string& zone = candidate.offering.zone;
      if (!twin_in(zone, pool, offer)) return std::ptrdiff_t{unlimited};
      return std::ranges::count(bought_in_, zone) +
             std::ranges::count_if(pool.hosts, [&](const ManagedHost* host) {
               return pool.offers[host->offer].offering.zone == zone;
             });
    };
    return std::ranges::min_element(pool.offers, {}, use)->offering.zone;
  }

  template <class ComputePrice>
  const StorageHost* take_slot(ComputePrice price_in, const std::optional<Money>& most) {
    return packer_.take_slot([&](const std::string& zone) {
      const std::optional<Money> price = price_in(zone);
      return price && (!most || *price <= *most);
    });
  }

  bool open_storage(const std::optional<std::size_t>& offer) {
    const Reason reason{Why::storage_slots, static_cast<double>(fleet_.config.storage.spare_hosts)};
    if (!offer || guard_.launch(*fleet_.storage, *offer, 1, reason) == 0) return false;
    expect_storage(*offer);
    return true;
  }

  void expect_storage(std::size_t offer) {
    const Offer& coming = fleet_.storage->offers[offer];
    packer_.add({.zone = coming.offering.zone, .slots = coming.slots});
  }

  Guard& guard_;
  Fleet& fleet_;
  SlotPacker packer_;
  std::vector<std::string> bought_in_;
  /// Hosts that will be launched once their storage host is known.
  int promised_ = 0;
};

}  // namespace ebb::detail
