#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "ebb/io/trace/place.hpp"

namespace ebb::io {

/// Notices a paged list of which only a part was saved. Its pages may be in several files.
class Pages {
 public:
  struct List {
    std::size_t seen = 0;
    std::size_t total = 0;
    /// Of the first page that was read.
    Place place{};
  };

  void add(std::string_view list, std::size_t on_page, std::size_t total, const Place& place) {
    if (on_page >= total) return;
    const std::size_t key = std::hash<std::string_view>{}(list);
    if (partial_.size() == most_followed && !partial_.contains(key)) return;
    List& known = partial_.try_emplace(key, List{0, total, place}).first->second;
    known.seen += on_page;
    if (known.seen >= known.total) partial_.erase(key);
  }

  /// The list that lacks the most, if any lacks some.
  [[nodiscard]] std::optional<List> least_complete() const {
    if (partial_.empty()) return std::nullopt;
    const auto missing = [](const auto& entry) { return entry.second.total - entry.second.seen; };
    return std::ranges::max_element(partial_, {}, missing)->second;
  }

 private:
  static constexpr std::size_t most_followed = 100'000;

  std::map<std::size_t, List> partial_;
};

}  // namespace ebb::io
