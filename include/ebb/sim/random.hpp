#pragma once

#include <cmath>
#include <cstdint>

namespace ebb::sim {

/// SplitMix64. The standard distributions differ by vendor, so a seed would not reproduce a run.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_{seed} {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  /// At least 0 and below 1.
  double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }
  /// Both ends are included.
  int between(int low, int high) { return low + static_cast<int>(fraction() * (high - low + 1)); }
  double exponential(double mean) { return -mean * std::log1p(-fraction()); }
  /// A factor around 1, as likely to halve as to double.
  double jitter(double spread) {
    const double up = exponential(spread);
    return std::exp(up - exponential(spread));
  }

 private:
  std::uint64_t state_;
};

}  // namespace ebb::sim
