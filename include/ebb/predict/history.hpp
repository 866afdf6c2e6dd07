#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>
#include <vector>

#include "ebb/model/job.hpp"

namespace ebb {

/// What is remembered of each identity, for a bounded number of them. When it is full, a new one
/// replaces one that has not run again lately, so a flood of one-off names spares the regulars.
template <class Memory>
class History {
 public:
  explicit History(std::size_t max_identities)
      : capacity_{std::clamp<std::size_t>(max_identities, 1, vacant)} {}

  [[nodiscard]] const Memory* find(Fingerprint key) const {
    const std::uint32_t position = index_[slot_of(key)].position;
    return position == vacant ? nullptr : &entries_[position].memory;
  }

  /// The memory of `key`, which is blank if it is new.
  Memory& touch(Fingerprint key) {
    const std::uint32_t position = index_[slot_of(key)].position;
    if (position == vacant) return admit(key);
    Entry& entry = entries_[position];
    entry.ran_again = true;
    return entry.memory;
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// The bound is a setting, so it is not saved. What does not fit a lower one is dropped.
  template <class Archive>
  void archive(Archive& a) {
    a(entries_, hand_);
    if constexpr (Archive::loads) {
      entries_.resize(std::min(entries_.size(), capacity_));
      hand_ %= capacity_;
      rebuild_index();
    }
  }

 private:
  static constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();

  struct Entry {
    Fingerprint key{};
    bool ran_again = false;
    Memory memory{};

    template <class Archive>
    void archive(Archive& a) {
      a(key, ran_again, memory);
    }
  };

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t position = vacant;
  };

  /// A caller's own keys may be small numbers, so they are mixed again.
  [[nodiscard]] static std::uint32_t hash_of(Fingerprint key) {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(key) * 0x9e3779b97f4a7c15 >> 32U);
  }

  /// Where `key` is in the index, or would go.
  [[nodiscard]] std::size_t slot_of(Fingerprint key) const {
    const std::uint32_t hash = hash_of(key);
    for (std::size_t i = hash;; ++i) {
      i &= index_.size() - 1;
      const Slot& slot = index_[i];
      if (slot.position == vacant || (slot.hash == hash && entries_[slot.position].key == key))
        return i;
    }
  }

  void list(std::size_t position) {
    const Fingerprint key = entries_[position].key;
    index_[slot_of(key)] = {hash_of(key), static_cast<std::uint32_t>(position)};
    ++listed_;
  }

  void rebuild_index() {
    index_.assign(std::bit_ceil(3 * entries_.size() + 2), {});
    listed_ = 0;
    for (std::size_t position = 0; position < entries_.size(); ++position) list(position);
  }

  Memory& admit(Fingerprint key) {
    if (2 * listed_ >= index_.size()) rebuild_index();
    const std::size_t position = entries_.size() < capacity_ ? entries_.size() : victim();
    if (position == entries_.size()) entries_.emplace_back();
    entries_[position] = {.key = key};
    list(position);
    return entries_[position].memory;
  }

  /// Each entry that has run again since the hand last passed it is spared once.
  std::size_t victim() {
    for (; entries_[hand_].ran_again; hand_ = (hand_ + 1) % capacity_)
      entries_[hand_].ran_again = false;
    return std::exchange(hand_, (hand_ + 1) % capacity_);
  }

  std::size_t capacity_;
  std::deque<Entry> entries_;
  std::size_t hand_ = 0;
  /// Open addressing, at most half full. The slot of a replaced entry stays until a rebuild.
  std::vector<Slot> index_ = std::vector<Slot>(2);
  std::size_t listed_ = 0;
};

}  // namespace ebb
