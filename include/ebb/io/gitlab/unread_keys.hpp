#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/io/ascii.hpp"
#include "ebb/io/gitlab/table.hpp"
#include "ebb/io/suggestion.hpp"

namespace ebb::io::gitlab::detail {

inline std::string letters_of(std::string_view key) {
  std::string letters;
  for (const char c : key) {
    if (c != '_' && c != '-' && c != ' ') letters += ascii::lower(c);
  }
  return letters;
}

/// Where a scaling key belongs, for one found in some other table.
inline const char* home_of(std::string_view letters) {
  constexpr const char* machine = "[runners.machine]";
  constexpr const char* machine_or_policy = "[runners.machine] or [[runners.autoscaler.policy]]";
  constexpr const char* autoscaler = "[runners.autoscaler]";
  constexpr const char* policy = "[[runners.autoscaler.policy]]";
  constexpr const char* section =
      "[[runners.machine.autoscaling]] or [[runners.autoscaler.policy]]";
  using Home = std::pair<std::string_view, const char*>;
  static constexpr std::array<Home, 20> homes{{
      {"concurrent", "the top of the file, above every table"},
      {"limit", "[[runners]], above its tables"},
      {"machine", "[[runners]]"},
      {"autoscaler", "[[runners]]"},
      {"idlecount", machine_or_policy},
      {"idletime", machine_or_policy},
      {"idlecountmin", machine},
      {"idlescalefactor", machine},
      {"maxbuilds", machine},
      {"maxgrowthrate", machine},
      {"machineoptions", machine},
      {"autoscaling", machine},
      {"periods", section},
      {"timezone", section},
      {"capacityperinstance", autoscaler},
      {"maxusecount", autoscaler},
      {"maxinstances", autoscaler},
      {"policy", autoscaler},
      {"scalefactor", policy},
      {"scalefactorlimit", policy},
  }};
  const auto* home = std::ranges::find(homes, letters, &Home::first);
  return home == homes.end() ? nullptr : home->second;
}

/// Runner has many keys that say nothing about scaling, and gains more with each release.
enum class OtherKeys : std::uint8_t { may_exist, do_not_exist };

/// Warns of keys that nothing has read from `table` and that Runner would silently ignore.
inline void warn_of_unread_keys(const Table& table, OtherKeys others = OtherKeys::may_exist) {
  for (const Table::Entry& entry : table.entries()) {
    if (entry.was_read) continue;
    const std::string letters = letters_of(entry.key);
    const auto meant = std::ranges::find_if(table.known_keys(), [&letters](std::string_view key) {
      return edit_distance(letters, letters_of(key)) <= 1;
    });
    if (meant != table.known_keys().end()) {
      table.warn(entry.line, entry.key, fmt::format("does nothing; did you mean {}?", *meant));
    } else if (const char* home = home_of(letters)) {
      table.warn(entry.line, entry.key, fmt::format("does nothing here; it belongs in {}", home));
    } else if (others == OtherKeys::do_not_exist) {
      table.warn(entry.line, entry.key, "does nothing; Runner has no such key here");
    }
  }
}

}  // namespace ebb::io::gitlab::detail
