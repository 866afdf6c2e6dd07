#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <utility>

#include "ebb/fleet/host.hpp"
#include "ebb/predict/average.hpp"

namespace ebb {

/// How well a pool's hosts have filled and how long they have lived, over about a week.
class FillRecord {
 public:
  /// Takes `hosts` to have been as they are since the last call.
  void add(std::span<const Host* const> hosts, Time now) {
    constexpr double remembered = to_seconds(std::chrono::weeks{1});
    const double span = to_seconds(now - std::min(std::exchange(last_, now), now));
    double idle = 0;
    double used_by_root = 0;
    double busy = 0;
    double ages = 0;
    for (const Host* host : hosts) {
      if (host->jobs.empty()) continue;
      const double size = to_cpus(host->capacity.cpu);
      const double used = std::min(utilisation(host->used, host->capacity), 1.0) * size;
      idle += size - used;
      used_by_root += used * std::sqrt(size);
      busy += 1;
      ages += to_seconds(now - host->launched_at);
    }
    idle_.add(idle, span, remembered);
    used_by_root_.add(used_by_root, span, remembered);
    busy_.add(busy, span, remembered);
    ages_.add(ages, span, remembered);
  }

  /// The idle room to expect on busy hosts of this size, as a share of the room in use. It is taken
  /// to grow as the square root of the size, so hosts of one size speak for all.
  [[nodiscard]] double slack(Cpu size) const {
    return ratio(idle_, used_by_root_) * std::sqrt(to_cpus(size));
  }

  /// The mean age of a busy host.
  [[nodiscard]] Duration life() const { return from_seconds(ratio(ages_, busy_)); }

 private:
  [[nodiscard]] static double ratio(const Average& part, const Average& whole) {
    return whole.value_or(0) > 0 ? part.value_or(0) / whole.value_or(0) : 0;
  }

  Time last_ = never;
  Average idle_;
  Average used_by_root_;
  Average busy_;
  Average ages_;
};

}  // namespace ebb
