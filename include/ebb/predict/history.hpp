#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>

#include "ebb/model/job.hpp"
#include "ebb/predict/hash_index.hpp"

namespace ebb {

/// What is remembered of each identity, for a bounded number of them. When it is full, a new one
/// replaces one that has not run again lately, so a flood of one-off names spares the regulars.
template <class Memory>
class History {
 public:
  explicit History(std::size_t max_identities)
      : capacity_{
            std::clamp<std::size_t>(max_identities, 1, std::numeric_limits<Position>::max())} {}

  [[nodiscard]] const Memory* find(Fingerprint key) const {
    const Position* position = position_of(key);
    return position ? &entries_[*position].memory : nullptr;
  }

  /// The memory of `key`, which is blank if it is new.
  Memory& touch(Fingerprint key) {
    const Position* position = position_of(key);
    if (!position) return admit(key);
    Entry& entry = entries_[*position];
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
      index_ = {};
      for (std::size_t position = 0; position < entries_.size(); ++position) list(position);
    }
  }

 private:
  using Position = std::uint32_t;

  struct Entry {
    Fingerprint key{};
    bool ran_again = false;
    Memory memory{};

    template <class Archive>
    void archive(Archive& a) {
      a(key, ran_again, memory);
    }
  };

  [[nodiscard]] static std::uint64_t hash_of(Fingerprint key) {
    return static_cast<std::uint64_t>(key);
  }

  [[nodiscard]] const Position* position_of(Fingerprint key) const {
    return index_.find(hash_of(key), [&](Position each) { return entries_[each].key == key; });
  }

  void list(std::size_t position) {
    index_.insert(hash_of(entries_[position].key), static_cast<Position>(position));
  }

  Memory& admit(Fingerprint key) {
    const std::size_t position = entries_.size() < capacity_ ? entries_.size() : victim();
    if (position == entries_.size()) {
      entries_.emplace_back();
    } else {
      index_.erase(hash_of(entries_[position].key),
                   [=](Position each) { return each == position; });
    }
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
  detail::HashIndex<Position> index_;
};

}  // namespace ebb
