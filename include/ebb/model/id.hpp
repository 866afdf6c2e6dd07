#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace ebb {

/// The caller's own name for something, as text or as an integer. `7` and `"7"` are different ids.
template <class Tag>
class Id {
 public:
  Id() = default;
  template <std::integral Number>
  Id(Number number) : number_{static_cast<std::int64_t>(number)} {}
  Id(std::string text) : text_{std::move(text)} {}
  Id(std::string_view text) : text_{text} {}
  Id(const char* text) : text_{text} {}

  [[nodiscard]] bool is_number() const { return text_.empty(); }
  /// Zero for an id given as text.
  [[nodiscard]] std::int64_t number() const { return number_; }
  /// The text, or the integer in decimal.
  [[nodiscard]] std::string text() const { return is_number() ? std::to_string(number_) : text_; }

  [[nodiscard]] std::size_t hash() const {
    return is_number() ? static_cast<std::size_t>(number_) : std::hash<std::string>{}(text_);
  }

  friend bool operator==(const Id&, const Id&) = default;
  friend auto operator<=>(const Id&, const Id&) = default;

 private:
  std::int64_t number_ = 0;
  std::string text_;
};

using HostId = Id<struct HostTag>;
using JobId = Id<struct JobTag>;

/// Counts everything that the autoscaler learns, so that "after" never depends on a clock.
enum class Sequence : std::uint64_t {};

}  // namespace ebb

template <class Tag>
struct std::hash<ebb::Id<Tag>> {
  std::size_t operator()(const ebb::Id<Tag>& id) const { return id.hash(); }
};
