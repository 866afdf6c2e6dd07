#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/trace/job_record.hpp"

namespace ebb::io {

/// Finds the rows that repeat another. Sorting at the end takes a third of a hash set's memory.
class Repeats {
 public:
  void add(const JobRecord& record, std::size_t position) {
    const auto claim = [&](std::string_view key, bool yields) {
      if (key.empty()) return;
      const std::hash<std::string_view> hash;
      claims_.push_back({hash(key) * 31 + hash(record.kind.source), yields,
                         static_cast<std::uint32_t>(position)});
    };
    claim(record.id, true);
    claim(record.execution, record.copy);
  }

  /// Marks which of `count` rows are repeats, and forgets them all.
  [[nodiscard]] std::vector<bool> extract(std::size_t count) {
    std::deque<Claim> claims = std::exchange(claims_, {});
    std::ranges::sort(claims);
    std::vector<bool> repeated(count);
    for (std::size_t i = 1; i < claims.size(); ++i) {
      if (claims[i].yields && claims[i].key == claims[i - 1].key) repeated[claims[i].row] = true;
    }
    return repeated;
  }

 private:
  struct Claim {
    std::uint64_t key = 0;
    /// Whether the row is a repeat if another has the same key.
    bool yields = false;
    std::uint32_t row = 0;

    friend auto operator<=>(const Claim&, const Claim&) = default;
  };

  std::deque<Claim> claims_;
};

}  // namespace ebb::io
