#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ebb/io/config/document.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/suggestion.hpp"

namespace ebb::io {

/// A table of a TOML file, or an object of a JSON one. It remembers which keys were asked for, so
/// that a mistyped one can be refused. Copies share the file. Errors are `InputError`s that name
/// the file, line and key.
class Table {
  using Setting = detail::Setting;
  using Kind = Setting::Kind;

 public:
  explicit Table(std::shared_ptr<detail::Document> document)
      : document_{std::move(document)}, table_{&document_->settings.front()} {
    table_->use = Setting::Use::read;
  }

  [[nodiscard]] bool has(std::string_view key) const { return look_up(key) != nullptr; }

  /// The value as read by `parse`, which is a function such as `parse_duration`.
  template <std::invocable<const std::string&> Parse>
  [[nodiscard]] auto get(std::string_view key, Parse parse) const
      -> std::optional<std::invoke_result_t<Parse, const std::string&>> {
    const Setting* setting = take(key);
    if (!setting) return std::nullopt;
    const std::string& spelled = setting->kind == Kind::loose ? setting->text : text_of(*setting);
    try {
      return parse(spelled);
    } catch (const InputError& error) {
      fail(*setting, error.what());
    }
  }

  template <std::invocable<const std::string&> Parse>
  [[nodiscard]] auto require(std::string_view key, Parse parse) const {
    if (auto value = get(key, parse)) return *std::move(value);
    fail_as_missing(key);
  }

  /// No error quotes the value, so it may be secret.
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const {
    const Setting* setting = take(key);
    return setting ? std::optional{text_of(*setting)} : std::nullopt;
  }

  [[nodiscard]] std::string require_text(std::string_view key) const {
    if (auto value = text(key)) return *std::move(value);
    fail_as_missing(key);
  }

  /// A list of strings, or one alone.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const {
    std::vector<std::string> values;
    for (const Setting* item : items(key)) values.push_back(text_of(*item));
    return values;
  }

  /// Every key and value of a table whose keys are free, with nested keys joined by dots.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> pairs(std::string_view key) const {
    Setting* const top = table(key).table_;
    std::vector<std::pair<std::string, std::string>> values;
    for (std::vector<Setting*> pending{top}; !pending.empty();) {
      Setting& setting = *pending.back();
      pending.pop_back();
      setting.use = Setting::Use::read;
      if (setting.kind == Kind::table) {
        pending.insert(pending.end(), setting.children.rbegin(), setting.children.rend());
      } else {
        values.emplace_back(setting.path(top), text_of(setting));
      }
    }
    return values;
  }

  /// Empty if it is missing.
  [[nodiscard]] Table table(std::string_view key) const {
    if (Setting* setting = take(key)) return open(*setting);
    return open(document_->settings.emplace_back(Setting{table_, std::string{key}, table_->line}));
  }

  [[nodiscard]] Table require_table(std::string_view key) const {
    if (!has(key)) fail_as_missing(key);
    return table(key);
  }

  /// A list of tables, or one alone.
  [[nodiscard]] std::vector<Table> tables(std::string_view key) const {
    std::vector<Table> opened;
    for (Setting* item : items(key)) opened.push_back(open(*item));
    return opened;
  }

  /// As `tables`, but the key must be there, even if its list is empty.
  [[nodiscard]] std::vector<Table> require_tables(std::string_view key) const {
    if (!has(key)) fail_as_missing(key);
    return tables(key);
  }

  /// Lets `key` pass unread, as belonging to another program. If it is read, it is still checked.
  void skip(std::string_view key) const {
    if (Setting* setting = look_up(key))
      setting->use = std::max(setting->use, Setting::Use::skipped);
  }

  /// Throws for the first key, anywhere in the file, that nothing has read or skipped.
  void refuse_unknown_keys() const {
    const Setting* first = nullptr;
    for (const Setting& setting : document_->settings) {
      const bool unknown =
          setting.use == Setting::Use::none && setting.parent->use == Setting::Use::read;
      if (unknown && (!first || setting.line < first->line)) first = &setting;
    }
    if (first) fail(*first, complaint_about(*first));
  }

  /// A message about a key or a path such as `pools[0].name`, with the nearest line there is.
  [[nodiscard]] std::string about(std::string_view path, std::string_view message) const {
    const Setting* nearest = table_;
    while (!path.empty()) {
      const std::size_t end = std::min(path.find_first_of(".[", 1), path.size());
      std::string_view step = path.substr(0, end);
      const bool is_position = step.starts_with('[');
      if (is_position) step = step.substr(1, step.size() - 2);
      const Setting* next =
          is_position && nearest->kind != Kind::list ? nearest : nearest->find(step);
      if (!next) break;
      nearest = next;
      path.remove_prefix(end);
      if (path.starts_with('.')) path.remove_prefix(1);
    }
    return document_->about(*nearest, path, message);
  }

  [[noreturn]] void fail(std::string_view path, std::string_view message) const {
    throw InputError{about(path, message)};
  }

 private:
  [[nodiscard]] Setting* look_up(std::string_view key) const {
    std::vector<std::string>& asked = table_->keys_asked();
    if (std::ranges::find(asked, key) == asked.end()) asked.emplace_back(key);
    return table_->find(key);
  }

  [[nodiscard]] Setting* take(std::string_view key) const {
    Setting* setting = look_up(key);
    if (setting) setting->use = Setting::Use::read;
    return setting;
  }

  [[nodiscard]] std::vector<Setting*> items(std::string_view key) const {
    Setting* setting = take(key);
    if (!setting) return {};
    if (setting->kind != Kind::list) return {setting};
    for (Setting* item : setting->children) item->use = Setting::Use::read;
    return setting->children;
  }

  [[nodiscard]] Table open(Setting& setting) const {
    if (setting.kind == Kind::list) fail(setting, "expected one table, in single brackets");
    if (setting.kind != Kind::table) fail(setting, "expected a table");
    setting.use = Setting::Use::read;
    Table child = *this;
    child.table_ = &setting;
    return child;
  }

  [[nodiscard]] const std::string& text_of(const Setting& setting) const {
    if (setting.kind == Kind::text) return setting.text;
    if (setting.kind == Kind::loose) fail(setting, "expected text; put it in quotes");
    fail(setting, setting.kind == Kind::list ? "expected one value, not a list"
                                             : "expected a value, not a table");
  }

  [[noreturn]] void fail(const Setting& setting, std::string_view message) const {
    throw InputError{document_->about(setting, {}, message)};
  }

  [[noreturn]] void fail_as_missing(std::string_view key) const {
    for (const Setting* other : table_->children) {
      if (other->use != Setting::Use::none || edit_distance(other->key, key) > 1) continue;
      fail(*other, fmt::format("unknown key; did you mean {}?", key));
    }
    fail(key, "must be given");
  }

  [[nodiscard]] std::string complaint_about(const Setting& unknown) const {
    const auto knows = [&unknown](const Setting& table) {
      return std::ranges::count(table.known_keys, unknown.key) > 0;
    };
    if (unknown.parent->find(unknown.key) != &unknown) return "is given twice";
    const std::vector<std::string>& asked = unknown.parent->keys_asked();
    if (std::ranges::count(asked, unknown.key) > 0) return "does not apply to this entry";
    // The usual slip in TOML: a key below a table's header belongs to that table.
    for (const Setting* above = unknown.parent->parent; above; above = above->parent) {
      if (!knows(*above)) continue;
      return fmt::format("unknown key here; it belongs {}{}",
                         above->parent ? "in " + above->path() : "at the top of the file",
                         document_->has_headers ? ", above any table header that follows" : "");
    }
    const std::string hint = did_you_mean(unknown.key, asked);
    const auto home = std::ranges::find_if(document_->settings, knows);
    if (!hint.empty() || home == document_->settings.end()) return "unknown key" + hint;
    return "unknown key here; it belongs in " + home->path();
  }

  std::shared_ptr<detail::Document> document_;
  Setting* table_;
};

}  // namespace ebb::io
