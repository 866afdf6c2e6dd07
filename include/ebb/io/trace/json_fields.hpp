#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/trace/intake.hpp"
#include "ebb/io/trace/json_value.hpp"

/// What the importers of JSON share.
namespace ebb::io::json_fields {

[[nodiscard]] inline std::optional<Time> time(JsonValue field, Intake& intake) {
  if (field.is_array() || field.is_object()) {
    throw InputError{fmt::format("{}: expected a time", field.key())};
  }
  return intake.time(field.key(), field.text());
}

/// Clocks on a service's own machines differ by a second or two.
[[nodiscard]] inline std::optional<Time> no_later_than(std::optional<Time> time,
                                                       std::optional<Time> limit) {
  return time && limit && *limit < *time ? limit : time;
}

[[nodiscard]] inline std::string_view first_text(std::initializer_list<JsonValue> fields) {
  for (const JsonValue field : fields) {
    if (!field.text().empty()) return field.text();
  }
  return {};
}

[[nodiscard]] inline std::vector<std::string> texts(JsonValue list) {
  std::vector<std::string> found;
  for (const JsonValue element : list.elements()) {
    if (!element.text().empty()) found.emplace_back(element.text());
  }
  return found;
}

/// "a/b/c" from "https://host/a/b/c".
[[nodiscard]] inline std::string_view url_path(std::string_view url) {
  const std::size_t scheme = url.find("://");
  if (scheme == std::string_view::npos) return {};
  url.remove_prefix(scheme + 3);
  ascii::take_until(url, '/');
  return url;
}

/// From "organisation/repository", where the organisation may have slashes of its own.
inline void set_project(JobKind& kind, std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash != std::string_view::npos) kind.organisation = ascii::trimmed(path.substr(0, slash));
  kind.repository = ascii::trimmed(path.substr(slash + 1));
}

}  // namespace ebb::io::json_fields
