#pragma once

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstddef>
#include <istream>
#include <string>
#include <string_view>

#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/trace/byte_source.hpp"

namespace ebb::io {

inline constexpr std::size_t max_config_bytes = std::size_t{16} << 20U;
/// Bounds how deeply a dotted key can nest, which toml++ does not.
inline constexpr std::ptrdiff_t max_dots_in_a_line = 4096;
/// Each of `.`, `,`, `=` and `[` can make a node, which takes far more memory than it did text.
inline constexpr std::ptrdiff_t max_config_separators = 500'000;

namespace detail {

/// toml++ quotes what it could not read, and that may be a secret that lost its quotes.
inline std::string without_quotations(std::string_view description) {
  if (const std::size_t saw = description.find(", saw "); saw != std::string_view::npos) {
    return std::string{description.substr(0, saw)};
  }
  const std::size_t open = description.find('\'');
  if (open == std::string_view::npos) return std::string{description};
  return fmt::format("{}(not shown){}", description.substr(0, open),
                     description.substr(description.rfind('\'') + 1));
}

/// The slip that most likely made a line of `text` unreadable, if one is known.
inline std::string_view likely_slip(std::string_view text, const toml::parse_error& error) {
  std::string_view line;
  for (auto i = error.source().begin.line; i > 0; --i) line = ascii::take_until(text, '\n');
  const auto holds = [line](std::string_view part) { return line.find(part) != std::string::npos; };
  if (holds("\u201c") || holds("\u2018")) return "; use straight quotes, not curly ones";
  if (holds("\u00a0")) return "; the line has a no-break space";
  const bool is_bare = holds("=") && line.find_first_of("\"'") == std::string_view::npos &&
                       error.description().find("redefine") == std::string_view::npos;
  return is_bare ? "; text needs quotes, and so does a number with a unit" : "";
}

inline std::string read_text(std::istream& stream) {
  std::string text;
  const auto source = open_text(stream);
  for (auto block = source->peek(); !block.empty(); block = source->peek()) {
    text += block;
    source->consume(block.size());
    if (text.size() > max_config_bytes) {
      throw InputError{fmt::format("is larger than the limit of {} MiB", max_config_bytes >> 20U)};
    }
  }
  return text;
}

/// Throws `InputError`, whose message never holds text from the file.
inline toml::table parse_document(std::istream& stream, const std::string& source) {
  std::string text;
  try {
    text = read_text(stream);
  } catch (const InputError& error) {
    throw InputError{fmt::format("{}: {}", source, error.what())};
  }
  const auto separates = [](char c) { return c == '.' || c == ',' || c == '=' || c == '['; };
  if (std::ranges::count_if(text, separates) > max_config_separators) {
    throw InputError{fmt::format("{}: may hold at most {} of the characters . , = and [", source,
                                 max_config_separators)};
  }
  std::string_view rest = text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    if (std::ranges::count(ascii::take_until(rest, '\n'), '.') > max_dots_in_a_line) {
      throw InputError{
          fmt::format("{}:{}: a line may hold at most {} dots", source, line, max_dots_in_a_line)};
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError{fmt::format("{}:{}:{}: not valid TOML: {}{}", source,
                                 error.source().begin.line, error.source().begin.column,
                                 printable(without_quotations(error.description())),
                                 likely_slip(text, error))};
  }
}

}  // namespace detail
}  // namespace ebb::io
