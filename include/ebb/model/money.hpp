#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "ebb/model/quantity.hpp"
#include "ebb/model/time.hpp"

namespace ebb {

/// Millionths of the caller's currency.
using Money = Quantity<struct Millionths>;

[[nodiscard]] inline Money money(double amount) { return Money{std::llround(amount * 1e6)}; }
[[nodiscard]] constexpr double to_amount(Money sum) { return share(sum, Money{1'000'000}); }

/// How a cloud rounds a host's running time up.
struct Billing {
  Duration minimum{};
  Duration step{1};

  [[nodiscard]] constexpr Duration billed(Duration ran) const {
    return (std::max(ran, minimum) + step - Duration{1}) / step * step;
  }
};

}  // namespace ebb
