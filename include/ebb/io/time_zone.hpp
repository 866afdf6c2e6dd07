#pragma once

#include <cctz/time_zone.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/schedule/time_zone.hpp"

namespace ebb::io {

/// A zone of the tz database. The default is UTC.
class NamedZone {
 public:
  NamedZone() = default;

  /// This machine's own zone.
  [[nodiscard]] static NamedZone local() { return {"Local", cctz::local_time_zone()}; }

  /// Takes `UTC` or a name such as `Europe/Berlin`, in its exact case. `Local` and an empty name
  /// give `local`.
  [[nodiscard]] static std::optional<NamedZone> find(const std::string& name,
                                                     const NamedZone& local = NamedZone::local()) {
    if (name.empty() || name == "Local") return local;
    // cctz would also open any path, and has spellings of its own for fixed offsets.
    const bool is_name = name.front() != '/' && name.find_first_of(".:") == std::string::npos &&
                         name.find('\0') == std::string::npos && name != "UTC0";
    cctz::time_zone zone;
    if (!is_name || !cctz::load_time_zone(name, &zone)) return std::nullopt;
    return NamedZone{name, zone};
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] std::chrono::seconds offset_at(Time time) const {
    return std::chrono::seconds{
        zone_.lookup(std::chrono::floor<std::chrono::seconds>(time)).offset};
  }

 private:
  NamedZone(std::string name, cctz::time_zone zone) : name_{std::move(name)}, zone_{zone} {}

  std::string name_ = "UTC";
  cctz::time_zone zone_ = cctz::utc_time_zone();
};

static_assert(TimeZone<NamedZone>);

/// As `NamedZone::find`, but throws `InputError` for an unknown name.
[[nodiscard]] inline NamedZone load_time_zone(const std::string& name,
                                              const NamedZone& local = NamedZone::local()) {
  if (auto zone = NamedZone::find(name, local)) return std::move(*zone);
  throw InputError{"unknown time zone " + excerpt(name) +
                   "; expected UTC, Local or a name such as Europe/Berlin, in its exact case"};
}

}  // namespace ebb::io
