#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <istream>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "ebb/io/config/table.hpp"
#include "ebb/io/trace/json_stream.hpp"

namespace ebb::io {

/// Enough for a listing of 150,000 jobs that each give every field.
inline constexpr std::size_t max_json_values = 3'000'000;

namespace detail {

/// Takes the parser's calls, so that each value keeps its line and each number its spelling.
class DocumentBuilder {
 public:
  DocumentBuilder(Document& document, JsonCharacters& characters)
      : document_{document}, characters_{characters} {}

  bool null() { return (open_ && open_->kind == Setting::Kind::table) || string({}); }
  static bool binary(nlohmann::json::binary_t&) { return true; }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(std::int64_t number) { return string(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) { return string(std::to_string(number)); }
  bool number_float(double, const std::string& written) { return string(written); }
  bool string(const std::string& text) {
    add(Setting::Kind::text, text);
    return true;
  }
  bool key(const std::string& text) {
    key_ = text;
    return true;
  }
  bool start_array(std::size_t) { return open(Setting::Kind::list); }
  bool start_object(std::size_t) { return open(Setting::Kind::table); }
  bool end_array() { return end_object(); }
  bool end_object() {
    open_ = open_->parent;
    --depth_;
    return true;
  }
  static bool parse_error(std::size_t at, const std::string& token, const std::exception& error) {
    return JsonStream::parse_error(at, token, error);
  }

 private:
  bool open(Setting::Kind kind) {
    if (++depth_ > limits::json_depth) {
      throw InputError{fmt::format("is nested deeper than the limit of {}", limits::json_depth)};
    }
    open_ = &add(kind, {});
    return true;
  }

  Setting& add(Setting::Kind kind, const std::string& text) {
    characters_.value_ended();
    if (!open_ && kind != Setting::Kind::table) throw InputError{"expected a JSON object"};
    text_bytes_ += key_.size() + text.size();
    if (document_.settings.size() == max_json_values || text_bytes_ > limits::held_bytes) {
      throw InputError{fmt::format("holds more than the limit of {} values or {} MiB of text",
                                   max_json_values, limits::held_bytes / limits::mebibyte)};
    }
    if (open_ && open_->kind == Setting::Kind::list) key_ = std::to_string(open_->children.size());
    document_.settings.push_back(
        {open_, key_, static_cast<unsigned>(characters_.line()), kind, text});
    if (open_) open_->children.push_back(&document_.settings.back());
    return document_.settings.back();
  }

  Document& document_;
  JsonCharacters& characters_;
  Setting* open_ = nullptr;
  std::string key_;
  std::size_t depth_ = 0;
  std::size_t text_bytes_ = 0;
};

}  // namespace detail

/// One JSON object, in which a key that is `null` is left out. `name` is what messages call it.
/// Throws `InputError`.
[[nodiscard]] inline Table read_json(std::istream& stream, const std::string& name) {
  auto document = std::make_shared<detail::Document>(detail::Document{name});
  std::unique_ptr<ByteSource> source;
  std::optional<JsonCharacters> characters;
  try {
    source = open_text(stream);
    detail::DocumentBuilder builder{*document, characters.emplace(*source)};
    const JsonCharacters::Iterator next{&*characters};
    nlohmann::json::sax_parse(next, next, &builder);
  } catch (const InputError& error) {
    const std::size_t line = characters ? characters->line() : 1;
    throw InputError{printable(fmt::format("{}:{}: {}", name, line, error.what()))};
  }
  return Table{std::move(document)};
}

/// Reads all of `text` with `read`, which is a function such as `read_outcome`, and refuses any
/// key that is left over.
template <std::invocable<const Table&> Read>
[[nodiscard]] auto parse_json(std::string text, const std::string& name, Read read) {
  std::istringstream stream{std::move(text)};
  const Table object = read_json(stream, name);
  auto value = read(object);
  object.refuse_unknown_keys();
  return value;
}

}  // namespace ebb::io
