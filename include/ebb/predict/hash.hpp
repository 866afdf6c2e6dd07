#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

namespace ebb {

/// XXH3 over a series of fields. Each seeds the next, so no two can run into each other, and the
/// result is the same on every machine.
class FieldHash {
 public:
  [[nodiscard]] FieldHash with(std::string_view field) const {
    FieldHash next;
    next.value_ = XXH3_64bits_withSeed(field.data(), field.size(), value_);
    return next;
  }

  [[nodiscard]] FieldHash with(std::int64_t number) const {
    std::array<char, sizeof number> little_endian{};
    for (std::size_t i = 0; i < little_endian.size(); ++i) {
      little_endian[i] = static_cast<char>(number >> (8 * i));
    }
    return with(std::string_view{little_endian.data(), little_endian.size()});
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace ebb
