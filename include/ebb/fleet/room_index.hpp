#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ebb/fleet/managed.hpp"

namespace ebb {

/// Which of the hosts that fit a job are put on the shortlist first.
enum class Search : std::uint8_t { tightest, roomiest };

namespace detail {

/// A pool's open hosts, bucketed by free CPU, so that placing a job never scans the fleet.
class RoomIndex {
 public:
  explicit RoomIndex(Cpu largest_host) : largest_host_{std::max(largest_host, Cpu{1})} {}

  /// Call after any change to the host's phase or room.
  void update(ManagedHost& host) {
    if (host.phase != Phase::open || !host.can_take({.cpu = Cpu{1}})) {
      erase(host);
      return;
    }
    const std::size_t bucket = bucket_of(host.free().cpu);
    // A host that stays put keeps its turn, so that the order of a listing changes no shortlist.
    if (host.slot && host.slot->bucket == bucket) return;
    erase(host);
    host.slot = {bucket, buckets_[bucket].size()};
    buckets_[bucket].push_back(&host);
    occupied_ |= bit(bucket);
  }

  void erase(ManagedHost& host) {
    if (!host.slot) return;
    auto& bucket = buckets_[host.slot->bucket];
    bucket.back()->slot = host.slot;
    bucket[host.slot->position] = bucket.back();
    bucket.pop_back();
    if (bucket.empty()) occupied_ &= ~bit(host.slot->bucket);
    host.slot.reset();
  }

  /// Shows `visit` the hosts that fit `needs` until it returns true.
  template <class Visit>
  void find(const Resources& needs, Search search, Visit visit) const {
    std::uint64_t left = occupied_ & ~(bit(bucket_of(needs.cpu)) - 1);
    while (left != 0) {
      const auto bucket = static_cast<std::size_t>(
          search == Search::tightest ? std::countr_zero(left) : 63 - std::countl_zero(left));
      for (ManagedHost* host : buckets_[bucket]) {
        if (host->can_take(needs) && visit(*host)) return;
      }
      left &= ~bit(bucket);
    }
  }

  [[nodiscard]] bool has_room_for(const Resources& needs) const {
    bool found = false;
    find(needs, Search::roomiest, [&found](const Host&) { return found = true; });
    return found;
  }

 private:
  [[nodiscard]] static std::uint64_t bit(std::size_t bucket) { return std::uint64_t{1} << bucket; }
  [[nodiscard]] std::size_t bucket_of(Cpu free) const {
    return static_cast<std::size_t>(std::min(free, largest_host_).count() * 63 /
                                    largest_host_.count());
  }

  Cpu largest_host_;
  std::array<std::vector<ManagedHost*>, 64> buckets_{};
  std::uint64_t occupied_ = 0;
};

}  // namespace detail
}  // namespace ebb
