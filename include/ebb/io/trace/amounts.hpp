#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/trace/limits.hpp"
#include "ebb/io/units.hpp"
#include "ebb/model/resources.hpp"

namespace ebb::io {

/// Whether `text` is one of the ways in which people and programs write "no value".
[[nodiscard]] inline bool is_blank(std::string_view text) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"", "-", "null", "none", "unknown", "n/a", "#n/a", "na", "nan", "nat", "\\N"});
  return (text.empty() || !ascii::is_digit(text.front())) &&
         std::ranges::any_of(words, [text](std::string_view word) {
           return ascii::equal_ignoring_case(text, word);
         });
}

/// A number from zero up, with a decimal point or comma. Blank is zero.
[[nodiscard]] inline double read_amount(std::string_view field, std::string_view text) {
  if (is_blank(text)) return 0;
  std::string digits{text};
  std::ranges::replace(digits, ',', '.');
  if (const auto amount = detail::number_in(digits); amount && *amount <= limits::amount) {
    return *amount;
  }
  throw InputError{
      fmt::format("{}: {} is not a number from 0 to {:.0e}", field, excerpt(text), limits::amount)};
}

/// A job that needs a sliver of a CPU still has a size, so it does not round to none.
[[nodiscard]] inline Cpu as_cpus(double count) {
  return millicpus(count > 0 ? std::max(1LL, std::llround(count * 1000)) : 0);
}

[[nodiscard]] inline Bytes as_mebibytes(double count) {
  return mebibytes(std::llround(std::min(count, limits::amount)));
}

}  // namespace ebb::io
