#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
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

enum class SlotOrder : std::uint8_t {
  /// A part-used host before an unused one, and the nearest to full of those.
  fullest,
  /// The first host with room, to compare against.
  first_free,
};

/// Hands out storage slots so that as few storage hosts as possible are part-used.
class SlotPacker {
 public:
  explicit SlotPacker(std::vector<StorageHost> hosts = {}, SlotOrder order = SlotOrder::fullest)
      : hosts_{std::move(hosts)}, order_{order} {
    for (std::size_t i = 0; i < hosts_.size(); ++i) line_up(i);
  }

  void add(StorageHost host) {
    hosts_.push_back(std::move(host));
    line_up(hosts_.size() - 1);
  }

  /// Takes a slot in a zone that is `usable`, and gives null if there is none. Ties go to the host
  /// that was added first. The result is valid until the next `add`.
  template <std::predicate<const std::string&> Usable>
  const StorageHost* take_slot(Usable usable) {
    std::vector<Turn>* best = nullptr;
    for (auto& [zone, line] : lines_) {
      if (!line.empty() && (!best || line.front() < best->front()) && usable(zone)) best = &line;
    }
    if (!best) return nullptr;
    const std::size_t position = best->front().position;
    ++hosts_[position].taken;
    // A host only moves forward as it fills, so it stays on top until it is full.
    best->front() = turn_of(position);
    if (hosts_[position].free() == 0) {
      std::ranges::pop_heap(*best, std::greater{});
      best->pop_back();
    }
    return &hosts_[position];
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
  /// The least is filled first.
  struct Turn {
    bool unanswered = false;
    bool unused = false;
    int free = 0;
    std::size_t position = 0;

    friend auto operator<=>(const Turn&, const Turn&) = default;
  };

  [[nodiscard]] Turn turn_of(std::size_t position) const {
    const StorageHost& host = hosts_[position];
    if (order_ == SlotOrder::first_free) return {.unanswered = !host.id, .position = position};
    return {!host.id, host.taken == 0, host.free(), position};
  }

  void line_up(std::size_t position) {
    if (hosts_[position].free() <= 0) return;
    std::vector<Turn>& line = lines_[hosts_[position].zone];
    line.push_back(turn_of(position));
    std::ranges::push_heap(line, std::greater{});
  }

  std::vector<StorageHost> hosts_;
  SlotOrder order_;
  /// For each zone, a heap of the hosts with a free slot.
  std::map<std::string, std::vector<Turn>> lines_;
};

}  // namespace ebb
