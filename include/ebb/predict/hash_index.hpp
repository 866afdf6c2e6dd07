#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace ebb::detail {

/// Leads from a hash to a record that holds its own key, by a `Link` such as a pointer. That takes
/// two cache misses, where `std::unordered_map` takes three or four.
template <class Link>
class HashIndex {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The link with this hash that `matches`, or null.
  template <class Matches>
  [[nodiscard]] const Link* find(std::uint64_t hash, Matches matches) const {
    const Slot& slot = slots_[search(tag_of(hash), matches)];
    return slot.tag == vacant ? nullptr : &slot.link;
  }

  void insert(std::uint64_t hash, Link link) {
    if (2 * ++size_ > slots_.size()) {
      for (Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.tag != vacant) settle(std::move(slot));
      }
    }
    settle({tag_of(hash), std::move(link)});
  }

  template <class Matches>
  void erase(std::uint64_t hash, Matches matches) {
    std::size_t gap = search(tag_of(hash), matches);
    if (slots_[gap].tag == vacant) return;
    // Any link that had to pass over the gap moves back into it.
    for (std::size_t i = wrap(gap + 1); slots_[i].tag != vacant; i = wrap(i + 1)) {
      if (wrap(i - slots_[i].tag) < wrap(i - gap)) continue;
      slots_[std::exchange(gap, i)] = std::move(slots_[i]);
    }
    slots_[gap] = {};
    --size_;
  }

 private:
  static constexpr std::uint32_t vacant = 0;

  struct Slot {
    std::uint32_t tag = vacant;
    Link link{};
  };

  /// A caller's own keys may be small numbers, so they are mixed again. The lowest bits are
  /// spared, so that serial numbers share cache lines.
  [[nodiscard]] static std::uint32_t tag_of(std::uint64_t hash) {
    const std::uint64_t mixed = ((hash >> 3U) ^ (hash >> 32U)) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>((mixed >> 32U) + hash % 8) | (1U << 31U);
  }
  [[nodiscard]] std::size_t wrap(std::size_t i) const { return i & (slots_.size() - 1); }

  template <class Matches>
  [[nodiscard]] std::size_t search(std::uint32_t tag, Matches matches) const {
    for (std::size_t i = wrap(tag);; i = wrap(i + 1)) {
      const Slot& slot = slots_[i];
      if (slot.tag == vacant || (slot.tag == tag && matches(slot.link))) return i;
    }
  }

  void settle(Slot slot) {
    const std::size_t free = search(slot.tag, [](const Link&) { return false; });
    slots_[free] = std::move(slot);
  }

  /// Open addressing, at most half full.
  std::vector<Slot> slots_ = std::vector<Slot>(2);
  std::size_t size_ = 0;
};

}  // namespace ebb::detail
