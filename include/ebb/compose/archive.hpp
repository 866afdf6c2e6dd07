#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ebb/model/resources.hpp"
#include "ebb/model/time.hpp"

/// Turns values into bytes that are the same on every machine, and back.
///
/// A type takes part with `template <class Archive> void archive(Archive& a) { a(x, y); }`, which
/// serves both ways. `Archive::loads` says which, for a type with an index to rebuild.
namespace ebb {
namespace detail {

/// From this machine's order, or back to it.
template <std::size_t Size>
[[nodiscard]] std::array<char, Size> little_endian(std::array<char, Size> bytes) {
  if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
  return bytes;
}

/// Takes values apart into numbers, text, and lists of these.
template <class Archive>
class Walker {
 public:
  template <class... Fields>
  void operator()(Fields&... fields) {
    (walk(fields), ...);
  }

 private:
  Walker() = default;
  friend Archive;

  Archive& self() { return static_cast<Archive&>(*this); }

  template <class Value, class Plain>
  void walk_as(Value& value, Plain plain) {
    walk(plain);
    if constexpr (Archive::loads) value = static_cast<Value>(plain);
  }

  template <class Value>
  void walk(Value& value) {
    if constexpr (requires { value.archive(self()); }) {
      value.archive(self());
    } else if constexpr (std::same_as<Value, bool>) {
      walk_as(value, static_cast<std::uint8_t>(value));
    } else if constexpr (std::is_arithmetic_v<Value>) {
      self().number(value);
    } else if constexpr (std::is_enum_v<Value>) {
      walk_as(value, static_cast<std::underlying_type_t<Value>>(value));
    } else if constexpr (requires { value.time_since_epoch(); }) {
      walk_as(value, value.time_since_epoch());
    } else if constexpr (requires { value.count(); }) {
      walk_as(value, value.count());
    } else if constexpr (std::same_as<Value, Resources>) {
      (*this)(value.cpu, value.memory, value.disk);
    } else if constexpr (std::same_as<Value, std::string>) {
      self().text(value);
    } else if constexpr (requires { value.has_value(); }) {
      self().maybe(value);
    } else if constexpr (requires { value.emplace_back(); }) {
      self().list(value);
    } else if constexpr (requires { value.fill(value[0]); }) {
      for (auto& item : value) walk(item);
    } else {
      static_assert(
          requires { std::get<0>(value); },
          "give this type `template <class Archive> void archive(Archive&)`");
      std::apply(self(), value);
    }
  }
};

/// Stands in for a string, to find out how long it would be.
struct ByteCount {
  std::size_t size = 0;

  void push_back(char) { ++size; }
  void append(const char*, std::size_t count) { size += count; }
};

/// Integers take seven bits to a byte, whatever their width. Floats keep their exact bits.
template <class Sink>
class Saver : public Walker<Saver<Sink>> {
 public:
  static constexpr bool loads = false;
  Sink bytes;

  template <std::unsigned_integral Number>
  void number(Number value) {
    std::uint64_t rest = value;
    for (; rest >= 0x80; rest >>= 7U) bytes.push_back(static_cast<char>(rest | 0x80U));
    bytes.push_back(static_cast<char>(rest));
  }
  /// The sign goes in the lowest bit, so that small negative numbers are short too.
  template <std::signed_integral Number>
  void number(Number value) {
    const auto doubled = static_cast<std::uint64_t>(value) << 1U;
    number(value < 0 ? ~doubled : doubled);
  }
  template <std::floating_point Number>
  void number(Number value) {
    const auto raw = little_endian(std::bit_cast<std::array<char, sizeof value>>(value));
    bytes.append(raw.data(), raw.size());
  }

  void text(const std::string& value) {
    number(value.size());
    bytes.append(value.data(), value.size());
  }
  void maybe(auto& value) {
    number(value ? 1U : 0U);
    if (value) (*this)(*value);
  }
  void list(auto& items) {
    number(items.size());
    for (auto& item : items) (*this)(item);
  }
};

/// Once the bytes run out or make no sense, all that follows is zero or empty.
class Loader : public Walker<Loader> {
 public:
  static constexpr bool loads = true;

  explicit Loader(std::string_view bytes) : rest_{bytes} {}

  [[nodiscard]] bool read_exactly() const { return !failed_ && rest_.empty(); }

  template <std::integral Number>
  void number(Number& value) {
    const std::uint64_t coded = whole();
    const auto narrow = [&](auto wide) {
      failed_ = failed_ || !std::in_range<Number>(wide);
      value = failed_ ? Number{} : static_cast<Number>(wide);
    };
    if constexpr (std::signed_integral<Number>) {
      narrow(static_cast<std::int64_t>((coded & 1U) == 0 ? coded >> 1U : ~(coded >> 1U)));
    } else {
      narrow(coded);
    }
  }
  template <std::floating_point Number>
  void number(Number& value) {
    value = std::bit_cast<Number>(little_endian(take<sizeof value>()));
  }

  void text(std::string& value) {
    const std::size_t size = length();
    value = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }
  template <class Value>
  void maybe(std::optional<Value>& value) {
    value.reset();
    if (whole() != 0) (*this)(*(value = Value{}));
  }
  void list(auto& items) {
    items.clear();
    for (std::size_t left = length(); left > 0 && !failed_; --left) (*this)(items.emplace_back());
  }

 private:
  template <std::size_t Size>
  std::array<char, Size> take() {
    std::array<char, Size> taken{};
    failed_ = failed_ || rest_.size() < Size;
    if (failed_) return taken;
    std::copy_n(rest_.begin(), Size, taken.begin());
    rest_.remove_prefix(Size);
    return taken;
  }

  std::uint64_t whole() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t next = static_cast<std::uint8_t>(take<1>().front());
      value |= (next & 0x7fU) << shift;
      if (next < 0x80) return value;
    }
    failed_ = true;
    return 0;
  }

  std::size_t length() {
    const std::uint64_t count = whole();
    failed_ = failed_ || count > rest_.size();
    return failed_ ? 0 : static_cast<std::size_t>(count);
  }

  std::string_view rest_;
  bool failed_ = false;
};

/// Spells out the types of a value's fields, so that bytes are never loaded into another shape.
class Layout : public Walker<Layout> {
 public:
  static constexpr bool loads = false;
  std::string letters;

  template <class Number>
  void number(Number) {
    if constexpr (std::floating_point<Number>) {
      letters += sizeof(Number) == 4 ? 'f' : 'd';
    } else {
      letters += std::signed_integral<Number> ? 'i' : 'u';
    }
  }
  void text(const std::string&) { letters += 't'; }
  void maybe(auto& value) { list(value); }
  template <class Container>
  void list(Container&) {
    typename Container::value_type item{};
    letters += '[';
    (*this)(item);
    letters += ']';
  }
};

}  // namespace detail

template <class T>
concept Archivable = requires(T value, detail::Saver<std::string>& saver, detail::Loader& loader) {
  value.archive(saver);
  value.archive(loader);
};

template <Archivable T>
[[nodiscard]] std::string to_bytes(const T& value) {
  // One function both saves and loads, so it cannot be const. Saving changes nothing.
  T& fields = const_cast<T&>(value);
  // Counting first is quicker than growing a large string.
  detail::Saver<detail::ByteCount> counter;
  counter(fields);
  detail::Saver<std::string> saver;
  saver.bytes.reserve(counter.bytes.size);
  saver(fields);
  return std::move(saver.bytes);
}

/// Changes `value` only if `bytes` are all of one. Fields that are not archived keep their values.
template <Archivable T>
[[nodiscard]] bool from_bytes(std::string_view bytes, T& value) {
  T loaded = value;
  detail::Loader loader{bytes};
  loader(loaded);
  if (loader.read_exactly()) value = std::move(loaded);
  return loader.read_exactly();
}

/// What one policy has learned. It is empty for one with no `archive`.
struct SavedPart {
  std::string layout{};
  std::string bytes{};

  template <class Archive>
  void archive(Archive& a) {
    a(layout, bytes);
  }
};

template <class Part>
[[nodiscard]] SavedPart save_part(const Part& part) {
  if constexpr (requires { part.save_held(); }) {
    return part.save_held();
  } else if constexpr (Archivable<Part>) {
    detail::Layout layout;
    layout(const_cast<Part&>(part));
    return {std::move(layout.letters), to_bytes(part)};
  } else {
    return {};
  }
}

/// False, with `part` unchanged, if something with other fields was saved.
template <class Part>
[[nodiscard]] bool restore_part(const SavedPart& saved, Part& part) {
  if (saved.layout.empty()) return true;
  if constexpr (requires { part.restore_held(saved); }) {
    return part.restore_held(saved);
  } else if constexpr (Archivable<Part>) {
    detail::Layout layout;
    layout(part);
    return layout.letters == saved.layout && from_bytes(saved.bytes, part);
  } else {
    return false;
  }
}

}  // namespace ebb
