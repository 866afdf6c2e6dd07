#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"

/// Files, logs and metrics spell an enumerator as the source does, so no list can fall out of step.
namespace ebb::io {

/// One whose enumerators count up from zero.
template <class E>
concept PlainEnum = std::is_enum_v<E>;

namespace detail {

/// Empty for a value with no enumerator, which g++ and clang both show as a cast.
template <auto Value>
consteval auto enumerator_name() {
  std::string_view text = __PRETTY_FUNCTION__;
  text = text.substr(0, text.rfind(']'));
  return text.substr(text.rfind('=')).starts_with("= (") ? "" : text.substr(text.rfind(':') + 1);
}

template <PlainEnum E, std::size_t... Known>
consteval auto enumerator_names() {
  if constexpr (enumerator_name<static_cast<E>(sizeof...(Known))>().empty()) {
    return std::array{enumerator_name<static_cast<E>(Known)>()...};
  } else {
    return enumerator_names<E, Known..., sizeof...(Known)>();
  }
}

}  // namespace detail

template <PlainEnum E>
inline constexpr auto names_of = detail::enumerator_names<E>();

template <PlainEnum E>
[[nodiscard]] constexpr std::string_view name_of(E value) {
  return names_of<E>.at(static_cast<std::size_t>(value));
}

/// Throws an `InputError` that lists the names.
template <PlainEnum E>
[[nodiscard]] E parse_name(std::string_view text) {
  const auto found = std::ranges::find(names_of<E>, text);
  if (found != names_of<E>.end()) return static_cast<E>(found - names_of<E>.begin());
  std::string message = excerpt(text) + " is not one of:";
  for (const std::string_view name : names_of<E>) message.append(" ").append(name);
  throw InputError{message};
}

}  // namespace ebb::io
