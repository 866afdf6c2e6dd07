#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "ebb/model/time.hpp"

namespace ebb {

/// The chance that a job runs for longer than any given time.
///
/// It is known at the edges of bins that widen with time, four to each doubling, from 4 s to 12
/// days. That is how a float's own bits are spaced, so finding a bin takes no logarithm.
class Lifetime {
 public:
  static constexpr std::size_t bins = 64;
  using PerBin = std::array<float, bins>;

  /// Work that never ends.
  constexpr Lifetime() { survival_.fill(1); }

  /// From the chance that a job which reaches each bin ends in it.
  [[nodiscard]] static Lifetime from_hazards(const PerBin& hazards) {
    Lifetime lifetime;
    for (std::size_t bin = 0; bin < bins; ++bin) {
      lifetime.survival_[bin + 1] =
          std::max(lifetime.survival_[bin] * (1 - hazards[bin]), faintest);
    }
    return lifetime;
  }

  /// Close to `estimate`, with a long thin tail for when the estimate is wrong.
  [[nodiscard]] static Lifetime around(Duration estimate) {
    const auto seconds = static_cast<float>(std::max(to_seconds(estimate), 1.0));
    Lifetime lifetime;
    for (std::size_t edge = 1; edge <= bins; ++edge) {
      const float ratio = seconds_at(edge) / seconds;
      const float fourth = std::min(ratio, 100.0F) * ratio * std::min(ratio, 100.0F) * ratio;
      lifetime.survival_[edge] = 0.98F / (1 + fourth * fourth) + 0.02F / (1 + ratio * ratio);
    }
    return lifetime;
  }

  /// For a job that nothing is known of: it is as likely as not to last as long again.
  [[nodiscard]] static constexpr Lifetime vague() {
    constexpr float median_seconds = 300;
    Lifetime lifetime;
    for (std::size_t edge = 1; edge <= bins; ++edge) {
      lifetime.survival_[edge] = 1 / (1 + seconds_at(edge) / median_seconds);
    }
    return lifetime;
  }

  [[nodiscard]] static std::size_t bin_of(Duration duration) {
    return position(static_cast<float>(to_seconds(duration))) >> fraction_bits;
  }
  [[nodiscard]] constexpr float hazard(std::size_t bin) const {
    return 1 - survival_[bin + 1] / survival_[bin];
  }

  /// The chance that a job which has run for `elapsed` is still running at each time ahead.
  template <std::size_t Points>
  [[nodiscard]] std::array<float, Points> outlasts(const std::array<float, Points>& seconds_ahead,
                                                   Duration elapsed) const {
    const auto seconds = static_cast<float>(to_seconds(elapsed));
    // In two loops, so that the first can be vectorised.
    std::array<std::uint32_t, Points> positions{};
    for (std::size_t i = 0; i < Points; ++i) positions[i] = position(seconds + seconds_ahead[i]);
    const float scale = 1 / survival_at(position(seconds));
    std::array<float, Points> chances{};
    for (std::size_t i = 0; i < Points; ++i) chances[i] = survival_at(positions[i]) * scale;
    return chances;
  }

  [[nodiscard]] double outlasts(Duration ahead, Duration elapsed) const {
    return outlasts(std::array{static_cast<float>(to_seconds(ahead))}, elapsed).front();
  }

 private:
  static constexpr float unit_seconds = 16;
  static constexpr float faintest = 1e-30F;
  static constexpr std::uint32_t fraction_bits = 21;
  static constexpr std::uint32_t bin_width = 1U << fraction_bits;
  static constexpr std::uint32_t origin = std::bit_cast<std::uint32_t>(1.0F);

  [[nodiscard]] static constexpr std::uint32_t position(float seconds) {
    const auto bits = std::bit_cast<std::int32_t>(1 + seconds / unit_seconds);
    constexpr std::int32_t last = std::int32_t{bins * bin_width} - 1;
    return static_cast<std::uint32_t>(
        std::min(std::max(bits, std::int32_t{origin}) - std::int32_t{origin}, last));
  }
  [[nodiscard]] static constexpr float seconds_at(std::size_t edge) {
    const auto bits = origin + static_cast<std::uint32_t>(edge) * bin_width;
    return (std::bit_cast<float>(bits) - 1) * unit_seconds;
  }

  [[nodiscard]] float survival_at(std::uint32_t position) const {
    const std::size_t bin = position >> fraction_bits;
    const float fraction =
        static_cast<float>(static_cast<std::int32_t>(position & (bin_width - 1))) / bin_width;
    return survival_[bin] + fraction * (survival_[bin + 1] - survival_[bin]);
  }

  std::array<float, bins + 1> survival_{};
};

}  // namespace ebb
