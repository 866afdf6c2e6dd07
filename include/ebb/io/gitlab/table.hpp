#pragma once

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/ascii.hpp"
#include "ebb/io/gitlab/config.hpp"
#include "ebb/io/gitlab/go_duration.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::io::gitlab::detail {

/// A TOML table as Runner decodes it: keys in any case, and strict types. Errors and warnings name
/// the key and its line, never its value.
class Table {
 public:
  struct Entry {
    std::string_view key;
    const toml::node* node;
    unsigned line;
    bool was_read = false;
  };

  struct Text {
    std::string value;
    unsigned line;
  };

  Table(ConfigFile& file, const toml::table& root) : file_{&file} { merge(root); }

  [[nodiscard]] unsigned line() const { return line_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Every key that was asked for, in Runner's spelling.
  [[nodiscard]] const std::vector<std::string_view>& known_keys() const { return known_; }

  [[nodiscard]] bool has(std::string_view key) const { return last(key) != nullptr; }

  /// Numbers far beyond any fleet are cut short, so that sums of them cannot overflow.
  int integer(std::string_view key) {
    constexpr std::int64_t most = 1'000'000'000;
    return static_cast<int>(
        std::clamp(get<std::int64_t>(key, "an integer").value_or(0), -most, most));
  }

  double number(std::string_view key) {
    if (is(key, toml::node_type::integer)) return integer(key);
    const double value = get<double>(key, "a number").value_or(0);
    if (!std::isfinite(value)) fail(key, "expected a finite number");
    return value;
  }

  std::optional<bool> boolean(std::string_view key) { return get<bool>(key, "true or false"); }

  std::string text(std::string_view key) { return get<std::string>(key, "a string").value_or(""); }

  Duration duration(std::string_view key) {
    if (is(key, toml::node_type::integer)) {
      const std::chrono::nanoseconds given{*get<std::int64_t>(key, "an integer")};
      if (given.count() > 0 && given < std::chrono::seconds{1}) {
        warn(key, "a bare number is nanoseconds; write a string such as \"20m\"");
      }
      return std::chrono::duration_cast<Duration>(given);
    }
    constexpr const char* expected = R"(a duration such as "90s" or "1h30m")";
    const auto parsed = parse_go_duration(get<std::string>(key, expected).value_or("0"));
    if (!parsed) fail(key, fmt::format("expected {}", expected));
    return *parsed;
  }

  std::vector<Text> texts(std::string_view key) {
    std::vector<Text> items;
    for_each<std::string>(key, "an array of strings", [&items](const auto& item) {
      items.push_back({item.get(), item.source().begin.line});
    });
    return items;
  }

  /// Empty if it is missing. Spellings that differ only in case are merged.
  Table table(std::string_view key) {
    known_.push_back(key);
    Table child{*this, key, line_of(key)};
    for (Entry& entry : entries_) {
      if (!ascii::equal_ignoring_case(entry.key, key)) continue;
      entry.was_read = true;
      if (!entry.node->is_table()) mistyped(key, *entry.node, "a table");
      child.merge(*entry.node->as_table());
    }
    return child;
  }

  std::vector<Table> tables(std::string_view key) {
    std::vector<Table> children;
    const std::string expected = fmt::format("[[{}]], in double brackets", name_of(key));
    for_each<toml::table>(key, expected, [&](const toml::table& item) {
      children.push_back({*this, key, item.source().begin.line});
      children.back().merge(item);
    });
    return children;
  }

  /// Null if it is missing.
  const toml::node* node(std::string_view key) {
    known_.push_back(key);
    const Entry* winner = last(key);
    for (Entry& entry : entries_) {
      if (!ascii::equal_ignoring_case(entry.key, key)) continue;
      entry.was_read = true;
      if (&entry == winner) continue;
      warn(entry.line, key,
           fmt::format("is given again on line {}; Runner may use either, and ebb uses that one",
                       winner->line));
    }
    return winner ? winner->node : nullptr;
  }

  void warn(unsigned line, std::string_view key, std::string message) const {
    file_->warnings.push_back({line, name_of(key), std::move(message)});
  }
  void warn(std::string_view key, std::string message) const {
    warn(line_of(key), key, std::move(message));
  }

  [[noreturn]] void fail(unsigned line, std::string_view key, std::string_view message) const {
    throw InputError{fmt::format("{}:{}: {}: {}", file_->source, line, name_of(key), message)};
  }
  [[noreturn]] void fail(std::string_view key, std::string_view message) const {
    fail(line_of(key), key, message);
  }

 private:
  Table(const Table& parent, std::string_view key, unsigned line)
      : file_{parent.file_}, path_{parent.name_of(key)}, line_{line} {}

  void merge(const toml::table& table) {
    for (const auto& [key, value] : table) {
      entries_.push_back({key.str(), &value, key.source().begin.line});
    }
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::pair{entry.line, entry.key}; });
  }

  [[nodiscard]] const Entry* last(std::string_view key) const {
    const Entry* found = nullptr;
    for (const Entry& entry : entries_) {
      if (ascii::equal_ignoring_case(entry.key, key)) found = &entry;
    }
    return found;
  }

  [[nodiscard]] bool is(std::string_view key, toml::node_type type) const {
    return has(key) && last(key)->node->type() == type;
  }

  [[nodiscard]] unsigned line_of(std::string_view key) const {
    return has(key) ? last(key)->line : line_;
  }

  /// An empty key names the table itself.
  [[nodiscard]] std::string name_of(std::string_view key) const {
    return path_ + (path_.empty() || key.empty() ? "" : ".") + printable(key);
  }

  template <class Value>
  std::optional<Value> get(std::string_view key, std::string_view expected) {
    const toml::node* found = node(key);
    if (found && !found->is<Value>()) mistyped(key, *found, expected);
    return found ? found->value_exact<Value>() : std::nullopt;
  }

  template <class Item>
  void for_each(std::string_view key, std::string_view expected, const auto& visit) {
    const toml::node* found = node(key);
    if (!found) return;
    if (!found->is_array()) mistyped(key, *found, expected);
    for (const toml::node& item : *found->as_array()) {
      if (!item.is<Item>()) mistyped(key, item, expected);
      visit(*item.as<Item>());
    }
  }

  [[noreturn]] void mistyped(std::string_view key, const toml::node& found,
                             std::string_view expected) const {
    fail(found.source().begin.line, key,
         fmt::format("expected {}, found {}", expected, describe(found.type())));
  }

  static const char* describe(toml::node_type type) {
    switch (type) {
      case toml::node_type::table:
        return "a table";
      case toml::node_type::array:
        return "an array";
      case toml::node_type::string:
        return "a string";
      case toml::node_type::integer:
        return "an integer";
      case toml::node_type::floating_point:
        return "a float";
      case toml::node_type::boolean:
        return "a boolean";
      default:
        return "a date or time";
    }
  }

  ConfigFile* file_;
  std::string path_;
  unsigned line_ = 1;
  std::vector<Entry> entries_;
  std::vector<std::string_view> known_;
};

}  // namespace ebb::io::gitlab::detail
