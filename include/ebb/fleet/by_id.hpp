#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "ebb/predict/hash_index.hpp"

namespace ebb::detail {

/// Owns records that have an `id`. Each keeps its address until it is erased.
template <class Record>
class ById {
 public:
  using Key = decltype(Record::id);

  [[nodiscard]] std::size_t size() const { return index_.size(); }

  [[nodiscard]] Record* find(const Key& id) const {
    const auto* link = index_.find(id.hash(), has(id));
    return link ? link->get() : nullptr;
  }

  /// The record of `id`, which is blank if it is new.
  Record& touch(const Key& id) {
    if (Record* known = find(id)) return *known;
    auto owned = std::make_unique<Record>();
    Record& record = *owned;
    record.id = id;
    index_.insert(id.hash(), std::move(owned));
    return record;
  }

  void erase(const Record& record) { index_.erase(record.id.hash(), has(record.id)); }

 private:
  [[nodiscard]] static auto has(const Key& id) {
    return [&id](const std::unique_ptr<Record>& record) { return record->id == id; };
  }

  HashIndex<std::unique_ptr<Record>> index_;
};

}  // namespace ebb::detail
