#pragma once

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ebb::io {

/// Users' text made safe for a terminal: control characters, those that reverse the direction of
/// writing, and bytes that are not UTF-8 are shown as `\x1b`. Escaping twice changes nothing.
/// Control characters in `allowed` stay as they are.
[[nodiscard]] inline std::string printable(std::string_view text, std::string_view allowed = {}) {
  std::string shown;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 character = 0;
    U8_NEXT(bytes, next, text.size(), character);
    const bool harmless = character >= 0 && u_charType(character) != U_CONTROL_CHAR &&
                          u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) == 0;
    if (harmless || allowed.find(text[start]) != std::string_view::npos) {
      shown += text.substr(start, next - start);
    } else {
      for (std::size_t i = start; i < next; ++i) shown += fmt::format("\\x{:02x}", bytes[i]);
    }
  }
  return shown;
}

/// The start of users' text, printable and in quotes, for a message.
[[nodiscard]] inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", printable(text.substr(0, longest)),
                     text.size() > longest ? "..." : "");
}

}  // namespace ebb::io
