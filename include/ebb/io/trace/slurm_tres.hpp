#pragma once

#include <cmath>
#include <string_view>

#include "ebb/io/trace/amounts.hpp"

/// Slurm's lists of trackable resources, which sacct and squeue print alike.
namespace ebb::io {

/// One entry of "billing=2,cpu=2,mem=2G,node=1", or nothing.
[[nodiscard]] inline std::string_view slurm_resource(std::string_view list, std::string_view name) {
  while (!list.empty()) {
    std::string_view entry = ascii::take_until(list, ',');
    if (ascii::take_until(entry, '=') == name) return entry;
  }
  return {};
}

/// From "1.50G". A number with no unit is in mebibytes.
[[nodiscard]] inline double slurm_mebibytes(std::string_view field, std::string_view text) {
  const std::size_t unit =
      text.empty() ? std::string_view::npos : std::string_view{"KMGTP"}.find(text.back());
  if (unit == std::string_view::npos) return read_amount(field, text);
  text.remove_suffix(1);
  return std::ldexp(read_amount(field, text), 10 * (static_cast<int>(unit) - 1));
}

}  // namespace ebb::io
