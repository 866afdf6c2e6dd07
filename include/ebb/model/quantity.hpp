#pragma once

#include <compare>
#include <cstdint>

namespace ebb {

/// An integer amount that mixes only with amounts of the same `Unit`.
template <class Unit>
class Quantity {
 public:
  constexpr Quantity() = default;
  constexpr explicit Quantity(std::int64_t count) : count_{count} {}

  [[nodiscard]] constexpr std::int64_t count() const { return count_; }
  constexpr explicit operator bool() const { return count_ != 0; }

  constexpr Quantity& operator+=(Quantity other) {
    count_ += other.count_;
    return *this;
  }
  constexpr Quantity& operator-=(Quantity other) {
    count_ -= other.count_;
    return *this;
  }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return a += b; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return a -= b; }
  friend constexpr Quantity operator*(Quantity a, std::int64_t n) { return Quantity{a.count_ * n}; }
  friend constexpr auto operator<=>(Quantity, Quantity) = default;

 private:
  std::int64_t count_ = 0;
};

/// `part` as a fraction of `whole`, and zero when there is no whole.
template <class Unit>
[[nodiscard]] constexpr double share(Quantity<Unit> part, Quantity<Unit> whole) {
  return whole ? static_cast<double>(part.count()) / static_cast<double>(whole.count()) : 0.0;
}

/// Truncates towards zero.
template <class Unit>
[[nodiscard]] constexpr Quantity<Unit> scaled(Quantity<Unit> amount, double factor) {
  return Quantity<Unit>{static_cast<std::int64_t>(static_cast<double>(amount.count()) * factor)};
}

}  // namespace ebb
