#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/ascii.hpp"
#include "ebb/io/trace/byte_source.hpp"
#include "ebb/io/trace/json_value.hpp"
#include "ebb/io/trace/limits.hpp"

namespace ebb::io {

/// Hands out the characters of a source one at a time, counting lines.
class JsonCharacters {
 public:
  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    JsonCharacters* characters = nullptr;

    char operator*() const { return characters->front(); }
    Iterator& operator++() {
      characters->pop();
      return *this;
    }
    /// Only ever compared with the end.
    bool operator==(const Iterator&) const { return characters->empty(); }
  };

  explicit JsonCharacters(ByteSource& source) : source_{source} {}

  [[nodiscard]] bool empty() { return block_.empty() && !refill(); }
  [[nodiscard]] char front() const { return block_.front(); }
  void pop() {
    if (front() == '\n') ++line_;
    block_.remove_prefix(1);
  }

  [[nodiscard]] std::size_t line() const { return line_; }
  /// The parser keeps all that it has read since the last string or number.
  void value_ended() { bytes_in_value_ = 0; }

 private:
  bool refill() {
    if (bytes_in_value_ > limits::json_value_bytes) {
      throw InputError{fmt::format("a JSON value is longer than the limit of {} MiB",
                                   limits::json_value_bytes / limits::mebibyte)};
    }
    block_ = source_.peek();
    source_.consume(block_.size());
    bytes_in_value_ += block_.size();
    return !block_.empty();
  }

  ByteSource& source_;
  std::string_view block_;
  std::size_t line_ = 1;
  std::size_t bytes_in_value_ = 0;
};

/// An object that has just closed.
struct JsonObject {
  JsonValue value{};
  /// Its key, or that of the array that it is in.
  std::string_view holder{};
  /// Whether nothing but arrays is around it.
  bool outermost = false;
};

/// Reads any number of JSON values, offering each object as it closes, so inner ones come first.
/// One that is taken, and every outermost one, is then forgotten: memory does not follow the input.
class JsonStream {
 public:
  using Take = std::function<bool(const JsonObject&)>;

  JsonStream(ByteSource& source, Take take) : characters_{source}, take_{std::move(take)} {}

  [[nodiscard]] std::size_t line() const { return characters_.line(); }

  void read() {
    while (!characters_.empty()) {
      characters_.value_ended();
      if (ascii::is_space(characters_.front()) || characters_.front() == ',') {
        characters_.pop();
        continue;
      }
      const JsonCharacters::Iterator next{&characters_};
      constexpr bool nothing_may_follow = false;
      nlohmann::json::sax_parse(next, next, this, nlohmann::json::input_format_t::json,
                                nothing_may_follow);
    }
  }

  // The parser calls the rest.
  bool null() { return scalar({}); }
  bool boolean(bool) { return scalar({}); }
  bool binary(nlohmann::json::binary_t&) { return scalar({}); }
  bool number_integer(std::int64_t number) { return string(fmt::format_int{number}.c_str()); }
  bool number_unsigned(std::uint64_t number) { return string(fmt::format_int{number}.c_str()); }
  bool number_float(double, std::string_view written) { return string(written); }
  bool string(std::string_view text) {
    characters_.value_ended();
    return scalar(ascii::trimmed(text));
  }
  bool key(std::string_view text) {
    characters_.value_ended();
    key_ = text;
    return true;
  }
  bool start_array(std::size_t) { return open(JsonTape::Type::array); }
  bool start_object(std::size_t) {
    ++open_objects_;
    return open(JsonTape::Type::object);
  }
  bool end_array() {
    const std::uint32_t array = close();
    if (open_objects_ == 0) forget(array);
    return true;
  }
  bool end_object() {
    const std::uint32_t index = close();
    JsonObject object{{tape_, index}, {}, --open_objects_ == 0};
    object.holder = object.value.key();
    if (!open_.empty() && JsonValue{tape_, open_.back()}.is_array()) {
      object.holder = JsonValue{tape_, open_.back()}.key();
    }
    if (take_(object) || object.outermost) forget(index);
    return true;
  }
  static bool parse_error(std::size_t, const std::string&, const std::exception& error) {
    // The library counts lines from the start of this value, and quotes input without limit.
    std::string_view why = error.what();
    if (const auto dash = why.find(" - "); dash != std::string_view::npos)
      why.remove_prefix(dash + 3);
    throw InputError{
        fmt::format("the JSON is cut short or damaged: {}",
                    why.substr(0, std::min(why.find("; last read"), std::size_t{120})))};
  }

 private:
  bool scalar(std::string_view text) {
    if (open_.empty()) throw InputError{"expected a JSON object or array"};
    if (open_objects_ > 0) append(JsonTape::Type::scalar, text);
    return true;
  }

  bool open(JsonTape::Type type) {
    if (open_.size() == limits::json_depth) {
      throw InputError{
          fmt::format("the JSON is nested deeper than the limit of {}", limits::json_depth)};
    }
    open_.push_back(node_count());
    append(type, {});
    return true;
  }

  std::uint32_t close() {
    const std::uint32_t index = open_.back();
    open_.pop_back();
    tape_.nodes[index].end = node_count();
    return index;
  }

  void append(JsonTape::Type type, std::string_view text) {
    if (tape_.text.size() + (node_count() + 1) * sizeof(JsonTape::Node) > limits::held_bytes) {
      throw InputError{fmt::format("one JSON object takes more than the limit of {} MiB",
                                   limits::held_bytes / limits::mebibyte)};
    }
    const auto size = [](std::string_view of) { return static_cast<std::uint32_t>(of.size()); };
    tape_.nodes.push_back(
        {line(), size(tape_.text), size(key_), size(text), node_count() + 1, type});
    tape_.text.append(key_).append(text);
    key_.clear();
  }

  void forget(std::uint32_t index) {
    tape_.text.resize(tape_.nodes[index].offset);
    tape_.nodes.resize(index);
  }

  [[nodiscard]] std::uint32_t node_count() const {
    return static_cast<std::uint32_t>(tape_.nodes.size());
  }

  JsonCharacters characters_;
  Take take_;
  JsonTape tape_;
  std::vector<std::uint32_t> open_;
  std::size_t open_objects_ = 0;
  std::string key_;
};

}  // namespace ebb::io
