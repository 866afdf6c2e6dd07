#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

namespace ebb::sim::detail {

/// Keeps the rows of a listing current one change at a time, since a busy replay lists on most
/// ticks. The rows must outlive it.
template <class Row>
class Roll {
 public:
  explicit Roll(std::vector<Row>& rows) : rows_{rows} {}
  Roll(const Roll&) = delete;
  Roll& operator=(const Roll&) = delete;

  void add(std::int64_t key, Row row) {
    positions_[key] = rows_.size();
    keys_.push_back(key);
    rows_.push_back(std::move(row));
  }

  [[nodiscard]] Row& at(std::int64_t key) { return rows_[positions_.at(key)]; }

  void remove(std::int64_t key) {
    const std::size_t position = positions_.extract(key).mapped();
    if (key != keys_.back()) {
      positions_[keys_[position] = keys_.back()] = position;
      rows_[position] = std::move(rows_.back());
    }
    keys_.pop_back();
    rows_.pop_back();
  }

 private:
  std::vector<Row>& rows_;
  std::vector<std::int64_t> keys_;
  std::unordered_map<std::int64_t, std::size_t> positions_;
};

}  // namespace ebb::sim::detail
