#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "ebb/model/time.hpp"

namespace ebb {

/// The lengths of a job's last runs, each counting for less than the one after it.
class RecentRuns {
 public:
  static constexpr std::size_t most = 24;

  /// Replaces the oldest run. It has no branch on the lengths, so it is vectorised.
  void add(Duration length) {
    turn_ = static_cast<std::uint8_t>((turn_ + 1U) % most);
    count_ = static_cast<std::uint8_t>(std::min(size() + 1, most));
    const Mark newest = mark(length, turn_);
    Mark oldest = 0;
    for (std::size_t i = 1; i <= most; ++i) oldest |= turn_of(marks_[i]) == turn_ ? marks_[i] : 0;

    const auto kept = [oldest](Mark run, Mark next) { return run > oldest ? run : next; };
    std::array<Mark, most> merged{};
    for (std::size_t i = 1; i <= most; ++i) {
      merged[i - 1] = std::max(kept(marks_[i], marks_[i + 1]),
                               std::min(kept(marks_[i - 1], marks_[i]), newest));
    }
    std::ranges::copy(merged, marks_.begin() + 1);
  }

  [[nodiscard]] std::size_t size() const { return std::min<std::size_t>(count_, most); }

  /// The seconds that the share `longer` of the runs exceed. There must be a run.
  [[nodiscard]] float exceeded_by(float longer) const {
    const float wanted = longer * (1 - weights[size()]) / (1 - fading);
    float above = 0;
    float last_middle = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      const float weight = weights[(turn_ + 2 * most - turn_of(marks_[i + 1])) % most];
      const float middle = above + weight / 2;
      if (middle >= wanted) {
        const float from = seconds(i > 0 ? i - 1 : 0);
        return from + (seconds(i) - from) * (wanted - last_middle) / (middle - last_middle);
      }
      last_middle = middle;
      above += weight;
    }
    return seconds(size() - 1);
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(marks_, turn_, count_);
  }

 private:
  /// A run's length, with its turn in the ring of the last runs in the low bits. Zero is no run.
  using Mark = std::int32_t;
  static constexpr Mark turns = 32;
  static constexpr Duration unit{250};
  /// In units, which makes it 194 days.
  static constexpr Mark longest = (Mark{1} << 26U) - 1;

  static constexpr float fading = 0.88F;
  static constexpr std::array<float, most + 1> weights = [] {
    std::array<float, most + 1> by_age{1};
    for (std::size_t age = 1; age <= most; ++age) by_age[age] = by_age[age - 1] * fading;
    return by_age;
  }();

  [[nodiscard]] static Mark mark(Duration length, std::uint8_t turn) {
    const auto units = std::clamp<Duration::rep>((length + unit / 2) / unit, 1, longest - 1);
    return static_cast<Mark>(units) * turns + turn;
  }
  [[nodiscard]] static std::uint32_t turn_of(Mark run) {
    return static_cast<std::uint32_t>(run) % turns;
  }
  [[nodiscard]] float seconds(std::size_t rank) const {
    const Mark units = marks_[rank + 1] / turns;
    return static_cast<float>(units) * static_cast<float>(to_seconds(unit));
  }

  /// Longest first, between two that never change.
  std::array<Mark, most + 2> marks_{longest * turns};
  std::uint8_t turn_ = 0;
  std::uint8_t count_ = 0;
};

}  // namespace ebb
