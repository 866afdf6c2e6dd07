#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ebb/control/controller.hpp"
#include "ebb/io/json/write.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::io {

/// Turns ticks into lines, for programs or for people. It has no file of its own.
///
/// A notice that lasts, and an action that a dry run would take, are given only when they begin.
class DecisionLog {
 public:
  struct Entry {
    /// One object, with a line feed.
    std::string json;
    /// Safe for a terminal, with no time and no line feed.
    std::string text;
  };

  [[nodiscard]] std::vector<Entry> entries(const TickReport& report, Time now) {
    const std::set<std::string> before = std::exchange(standing_, {});
    const auto begins = [&](const std::string& what) {
      standing_.insert(what);
      return !before.contains(what);
    };
    std::vector<Entry> entries;
    const auto add = [&](const Json& what, const std::string& text) {
      entries.push_back(
          {json_line(detail::merged({{{"at", as_json(now)}}, what})), printable(text)});
    };
    for (const auto& [action, outcome] : report.steps) {
      if (outcome) {
        add(detail::merged({as_json(action), {{"outcome", as_json(*outcome)}}}),
            fmt::format("{} [{}]", action, *outcome));
      } else if (begins(gist_of(action))) {
        add(detail::merged({as_json(action), {{"dry_run", true}}}),
            fmt::format("would {}", action));
      }
    }
    for (const Notice& notice : report.notices) {
      if (begins(describe(notice))) add(as_json(notice), describe(notice));
    }
    return entries;
  }

 private:
  /// Without the token and the reason's numbers, which change with every plan.
  [[nodiscard]] static std::string gist_of(Action action) {
    action.reason = {action.reason.why};
    return describe(action);
  }

  std::set<std::string> standing_;
};

}  // namespace ebb::io
