#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ebb::io {

/// JSON values in document order. Being flat, it allocates nothing once it has grown, and a value
/// that has been dealt with is dropped by cutting it short.
struct JsonTape {
  enum class Type : std::uint8_t { scalar, array, object };

  struct Node {
    std::size_t line = 0;
    /// The key and then the value's own text, in `text`.
    std::uint32_t offset = 0;
    std::uint32_t key_size = 0;
    std::uint32_t text_size = 0;
    /// The node after this one's last descendant.
    std::uint32_t end = 0;
    Type type = Type::scalar;
  };

  std::vector<Node> nodes{};
  std::string text{};
};

/// A view of a value. A missing one is empty, so lookups can be chained.
class JsonValue {
 public:
  JsonValue() = default;
  JsonValue(const JsonTape& tape, std::uint32_t index) : tape_{&tape}, index_{index} {}

  [[nodiscard]] bool exists() const { return tape_ != nullptr; }
  [[nodiscard]] bool is_array() const { return exists() && node().type == JsonTape::Type::array; }
  [[nodiscard]] bool is_object() const { return exists() && node().type == JsonTape::Type::object; }
  [[nodiscard]] bool has_children() const { return exists() && node().end > index_ + 1; }
  [[nodiscard]] std::size_t line() const { return node().line; }

  [[nodiscard]] std::string_view key() const {
    return exists() ? std::string_view{tape_->text.data() + node().offset, node().key_size} : "";
  }

  /// A string, or a number as it was written. Empty for anything else.
  [[nodiscard]] std::string_view text() const {
    if (!exists()) return {};
    return {tape_->text.data() + node().offset + node().key_size, node().text_size};
  }

  [[nodiscard]] JsonValue operator[](std::string_view name) const {
    if (!is_object()) return {};
    for (std::uint32_t i = index_ + 1; i < node().end; i = tape_->nodes[i].end) {
      if (const JsonValue member{*tape_, i}; member.key() == name) return member;
    }
    return {};
  }

  [[nodiscard]] bool has(std::string_view name) const { return (*this)[name].exists(); }

  /// An array's elements, or else this value alone.
  [[nodiscard]] std::vector<JsonValue> elements() const {
    if (!exists()) return {};
    if (!is_array()) return {*this};
    std::vector<JsonValue> values;
    for (std::uint32_t i = index_ + 1; i < node().end; i = tape_->nodes[i].end) {
      values.emplace_back(*tape_, i);
    }
    return values;
  }

 private:
  [[nodiscard]] const JsonTape::Node& node() const { return tape_->nodes[index_]; }

  const JsonTape* tape_ = nullptr;
  std::uint32_t index_ = 0;
};

}  // namespace ebb::io
