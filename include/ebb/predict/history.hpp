#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <unordered_map>

#include "ebb/model/job.hpp"

namespace ebb {

/// What is remembered of each identity, for a bounded number of them. When it is full, a new one
/// replaces one that has not run again lately, so a flood of one-off names spares the regulars.
template <class Memory>
class History {
 public:
  struct Entry {
    Fingerprint key{};
    bool ran_again = false;
    Memory memory{};

    template <class Archive>
    void archive(Archive& a) {
      a(key, ran_again, memory);
    }
  };

  explicit History(std::size_t max_identities)
      : capacity_{std::max<std::size_t>(max_identities, 1)} {}

  [[nodiscard]] const Memory* find(Fingerprint key) const {
    const auto found = positions_.find(key);
    return found == positions_.end() ? nullptr : &entries_[found->second].memory;
  }

  /// The memory of `key`, which is blank if it is new.
  Memory& touch(Fingerprint key) {
    const auto [found, is_new] = positions_.try_emplace(key, entries_.size());
    if (!is_new) {
      entries_[found->second].ran_again = true;
    } else if (entries_.size() < capacity_) {
      entries_.push_back({.key = key});
    } else {
      found->second = evict();
      entries_[found->second] = {.key = key};
    }
    return entries_[found->second].memory;
  }

  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }

  /// The bound is a setting, so it is not saved. What does not fit a lower one is dropped.
  template <class Archive>
  void archive(Archive& a) {
    a(entries_, hand_);
    if constexpr (Archive::loads) {
      entries_.resize(std::min(entries_.size(), capacity_));
      hand_ %= capacity_;
      positions_.clear();
      for (std::size_t i = 0; i < entries_.size(); ++i) positions_[entries_[i].key] = i;
    }
  }

 private:
  std::size_t evict() {
    while (entries_[hand_].ran_again) {
      entries_[hand_].ran_again = false;
      hand_ = (hand_ + 1) % capacity_;
    }
    const std::size_t victim = hand_;
    hand_ = (hand_ + 1) % capacity_;
    positions_.erase(entries_[victim].key);
    return victim;
  }

  std::size_t capacity_;
  std::deque<Entry> entries_;
  std::unordered_map<Fingerprint, std::size_t> positions_;
  std::size_t hand_ = 0;
};

}  // namespace ebb
