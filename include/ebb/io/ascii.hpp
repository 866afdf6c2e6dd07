#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

/// Small operations on text that, unlike those of <cctype>, do not depend on the locale.
namespace ebb::io::ascii {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
[[nodiscard]] constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

[[nodiscard]] constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns what comes before the first `separator`, or else all of `text`.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// Replaces `parts` with the trimmed pieces of `text`. Even the empty ones point into it.
inline void split(std::string_view text, char separator, std::vector<std::string_view>& parts) {
  parts.clear();
  const bool ends_empty = text.empty() || text.back() == separator;
  while (!text.empty()) parts.push_back(trimmed(take_until(text, separator)));
  if (ends_empty) parts.push_back(text);
}

}  // namespace ebb::io::ascii
