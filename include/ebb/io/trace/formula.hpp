#pragma once

#include <string>
#include <string_view>

namespace ebb::io {

/// Whether a spreadsheet would run `text`, or it looks like such text behind a guard.
[[nodiscard]] constexpr bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos &&
         std::string_view{"=+-@"}.find(text[first]) != std::string_view::npos;
}

/// An apostrophe in front makes a spreadsheet take the cell as text.
[[nodiscard]] inline std::string with_formula_guard(std::string text) {
  if (needs_formula_guard(text)) text.insert(text.begin(), '\'');
  return text;
}

[[nodiscard]] constexpr std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_formula_guard(cell) ? cell.substr(1) : cell;
}

}  // namespace ebb::io
