#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace ebb {

/// The lengths of a job's last runs, longest first, each counting for less than the one after it.
class RecentRuns {
 public:
  static constexpr std::size_t most = 24;

  void add(float seconds) {
    // The oldest run leaves a gap, which then moves to where the new one belongs.
    std::size_t gap = size();
    for (std::size_t i = 0; i < most; ++i) gap = ++ages_[i] == most && i < size() ? i : gap;
    count_ = static_cast<std::uint8_t>(std::min(size() + 1, most));
    for (; gap > 0 && seconds_[gap - 1] < seconds; --gap) move(gap - 1, gap);
    for (; gap + 1 < size() && seconds_[gap + 1] > seconds; ++gap) move(gap + 1, gap);
    seconds_[gap] = seconds;
    ages_[gap] = 0;
  }

  [[nodiscard]] std::size_t size() const { return std::min<std::size_t>(count_, most); }

  /// The length that the share `longer` of the runs exceed. There must be a run.
  [[nodiscard]] float exceeded_by(float longer) const {
    const float wanted = longer * (1 - weights[size()]) / (1 - fading);
    float above = 0;
    float last_middle = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      const float weight = weights[std::min<std::size_t>(ages_[i], most)];
      const float middle = above + weight / 2;
      if (middle >= wanted) {
        const float from = seconds_[i > 0 ? i - 1 : 0];
        return from + (seconds_[i] - from) * (wanted - last_middle) / (middle - last_middle);
      }
      last_middle = middle;
      above += weight;
    }
    return seconds_[size() - 1];
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(seconds_, ages_, count_);
  }

 private:
  static constexpr float fading = 0.88F;
  static constexpr std::array<float, most + 1> weights = [] {
    std::array<float, most + 1> by_age{1};
    for (std::size_t age = 1; age <= most; ++age) by_age[age] = by_age[age - 1] * fading;
    return by_age;
  }();

  void move(std::size_t from, std::size_t to) {
    seconds_[to] = seconds_[from];
    ages_[to] = ages_[from];
  }

  std::array<float, most> seconds_{};
  std::array<std::uint8_t, most> ages_{};
  std::uint8_t count_ = 0;
};

}  // namespace ebb
