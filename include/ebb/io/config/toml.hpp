#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <istream>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "ebb/io/config/table.hpp"
#include "ebb/io/open_file.hpp"
#include "ebb/io/toml_document.hpp"

/// toml++ is slow to compile, so include this in one file of a program and pass the `Table` on.
namespace ebb::io {
namespace detail {

using KeyedNode = std::pair<std::string, const toml::node*>;

[[nodiscard]] inline std::vector<KeyedNode> children_of(const toml::node& node) {
  std::vector<KeyedNode> children;
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) children.emplace_back(key.str(), &value);
    std::ranges::sort(children, {}, [](const KeyedNode& child) {
      const toml::source_position begin = child.second->source().begin;
      return std::pair{begin.line, begin.column};
    });
  } else if (const toml::array* list = node.as_array()) {
    for (const auto& item : *list) children.emplace_back(std::to_string(children.size()), &item);
  }
  return children;
}

inline void copy_value(const toml::node& node, Setting& setting) {
  setting.line = std::max(node.source().begin.line, 1U);
  if (node.is_table()) return;
  const bool exact = node.is_string() || node.is_integer() || node.is_boolean();
  setting.kind = exact ? Setting::Kind::text : Setting::Kind::loose;
  if (node.is_array()) setting.kind = Setting::Kind::list;
  node.visit([&setting]<class Value>(const Value& value) {
    if constexpr (toml::is_chronological<Value>) {
      setting.text = (std::ostringstream{} << value.get()).str();
    } else if constexpr (toml::is_value<Value>) {
      setting.text = fmt::format("{}", value.get());
    }
  });
}

}  // namespace detail

/// `name` is what messages call it. Throws `InputError`, which quotes nothing from the file.
[[nodiscard]] inline Table read_toml(std::istream& stream, const std::string& name) {
  const toml::table top = detail::parse_document(stream, printable(name));
  auto document =
      std::make_shared<detail::Document>(detail::Document{.name = name, .has_headers = true});
  document->settings.emplace_back();
  std::vector<const toml::node*> nodes{&top};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    detail::Setting& setting = document->settings[i];
    detail::copy_value(*nodes[i], setting);
    for (auto& [key, node] : detail::children_of(*nodes[i])) {
      document->settings.push_back({&setting, std::move(key)});
      setting.children.push_back(&document->settings.back());
      nodes.push_back(node);
    }
  }
  return Table{std::move(document)};
}

[[nodiscard]] inline Table read_toml(const std::filesystem::path& path) {
  std::ifstream file = open_file(path);
  return read_toml(file, path.string());
}

}  // namespace ebb::io
