#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/ascii.hpp"

namespace ebb::io {

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, in any case.
[[nodiscard]] inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return ascii::lower(a[i - 1]) == ascii::lower(b[j - 1]);
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// "; did you mean X?" for the one of `known` that `typed` is a slip or the start of, or nothing.
template <std::ranges::input_range Names>
  requires std::convertible_to<std::ranges::range_reference_t<Names>, std::string_view>
[[nodiscard]] std::string did_you_mean(std::string_view typed, const Names& known) {
  const std::size_t most_slips = std::clamp<std::size_t>(typed.size() / 4, 1, 3);
  std::string suggestion;
  std::size_t fewest = most_slips + 1;
  for (const std::string_view name : known) {
    std::size_t slips = edit_distance(typed, name);
    if (typed.size() > 3 && name.starts_with(typed)) slips = std::min(slips, most_slips);
    if (slips >= fewest) continue;
    fewest = slips;
    suggestion = fmt::format("; did you mean {}?", name);
  }
  return suggestion;
}

}  // namespace ebb::io
