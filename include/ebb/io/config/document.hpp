#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/printable.hpp"

namespace ebb::io::detail {

/// A value in a file of settings. It names no parser, so code that reads settings compiles quickly.
struct Setting {
  /// `loose` is a value whose spelling the parser did not keep, such as `1.10`.
  enum class Kind : std::uint8_t { text, loose, list, table };
  enum class Use : std::uint8_t { none, skipped, read };

  Setting* parent = nullptr;
  /// Or, within a list, the position.
  std::string key{};
  unsigned line = 1;
  Kind kind = Kind::table;
  std::string text{};
  /// In the file's order.
  std::vector<Setting*> children{};
  Use use = Use::none;
  /// The keys that this table was asked for, or that any in this list was.
  std::vector<std::string> known_keys{};

  [[nodiscard]] Setting* find(std::string_view name) const {
    for (Setting* child : children) {
      if (child->key == name) return child;
    }
    return nullptr;
  }

  /// The tables of a list share one record of keys, since there may be a million of them.
  [[nodiscard]] std::vector<std::string>& keys_asked() {
    return (parent && parent->kind == Kind::list ? parent : this)->known_keys;
  }

  /// As in `pools[0].name`. It leaves out `ancestor` and what is above it.
  [[nodiscard]] std::string path(const Setting* ancestor = nullptr) const {
    std::string steps;
    for (const Setting* step = this; step != ancestor && step->parent; step = step->parent) {
      steps.insert(0, step->parent->kind == Kind::list ? "[" + step->key + "]" : "." + step->key);
    }
    return steps.starts_with('.') ? steps.substr(1) : steps;
  }
};

struct Document {
  /// What messages call the file.
  std::string name{};
  /// It is TOML.
  bool has_headers = false;
  /// The first is the top of the file, and each comes after its parent.
  std::deque<Setting> settings{};

  /// A message about `setting`, or about a key that is `missing` from it.
  [[nodiscard]] std::string about(const Setting& setting, std::string_view missing,
                                  std::string_view message) const {
    std::string path = setting.path();
    path += path.empty() || missing.empty() ? "" : ".";
    path += missing;
    return printable(
        fmt::format("{}:{}: {}{}{}", name, setting.line, path, path.empty() ? "" : ": ", message));
  }
};

}  // namespace ebb::io::detail
