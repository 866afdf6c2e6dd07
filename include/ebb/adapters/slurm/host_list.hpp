#pragma once

#include <fmt/core.h>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::adapters::slurm {

/// Slurm's own limit on the nodes of a cluster.
inline constexpr std::size_t most_nodes = 65'536;

/// Throws `io::InputError`.
[[nodiscard]] inline std::uint64_t whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size()) return number;
  throw io::InputError{io::excerpt(text) + " is not a whole number"};
}

/// Each of `stems` followed by each number of "08-10,15", which keeps its leading zeros.
[[nodiscard]] inline std::vector<std::string> numbered(const std::vector<std::string>& stems,
                                                       std::string_view ranges) {
  std::vector<std::string> names;
  for (const std::string& stem : stems) {
    for (std::string_view rest = ranges; !rest.empty();) {
      std::string_view range = io::ascii::take_until(rest, ',');
      const std::string_view first = io::ascii::take_until(range, '-');
      const std::uint64_t last = whole_number(range.empty() ? first : range);
      for (std::uint64_t number = whole_number(first); number <= last; ++number) {
        if (names.size() == most_nodes) throw io::InputError{"a list of nodes is too long"};
        names.push_back(fmt::format("{}{:0{}}", stem, number, first.size()));
      }
    }
  }
  return names;
}

/// The nodes of "a[08-10,15],b[1-2]x[1-2],c". Throws `io::InputError`.
[[nodiscard]] inline std::vector<std::string> expand_host_list(std::string_view list) {
  std::vector<std::string> nodes;
  while (!list.empty()) {
    std::vector<std::string> names(1);
    for (char stop = '['; stop == '[';) {
      const std::string_view plain = list.substr(0, list.find_first_of("[,"));
      stop = plain.size() < list.size() ? list[plain.size()] : ',';
      for (std::string& name : names) name += plain;
      io::ascii::take_until(list, stop);
      if (stop == '[') names = numbered(names, io::ascii::take_until(list, ']'));
    }
    for (std::string& name : names) nodes.push_back(std::move(name));
  }
  return nodes;
}

}  // namespace ebb::adapters::slurm
