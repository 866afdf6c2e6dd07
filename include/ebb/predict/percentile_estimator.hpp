#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "ebb/model/validate.hpp"
#include "ebb/predict/estimator.hpp"
#include "ebb/predict/history.hpp"

namespace ebb {

/// The defaults are Depot's rule. It does not publish the length of its window.
struct PercentileRule {
  double percentile = 0.9;
  Duration window = std::chrono::days{7};
  /// Estimates change only at multiples of this. Zero takes in each run at once.
  Duration refresh = std::chrono::hours{1};
  bool successes_only = true;
  std::size_t max_runs = 2048;
  std::size_t max_identities = 100'000;
};

[[nodiscard]] inline Problems validate(const PercentileRule& rule) {
  Problems problems;
  const Checklist check{problems};
  check.fraction(rule.percentile, "percentile");
  check.positive(rule.window, "window");
  check.not_negative(rule.refresh, "refresh");
  check.positive(rule.max_runs, "max_runs");
  check.positive(rule.max_identities, "max_identities");
  return problems;
}

/// A percentile of each fingerprint's runtimes over a rolling window.
class PercentileEstimator {
 public:
  PercentileEstimator() : PercentileEstimator{PercentileRule{}} {}
  explicit PercentileEstimator(const PercentileRule& rule)
      : rule_{rule}, history_{rule.max_identities} {
    require_valid(validate(rule));
  }

  void record(const Run& run) {
    if (run.keys.exact == Fingerprint::none || run.duration <= Duration::zero()) return;
    if (rule_.successes_only && run.conclusion != Conclusion::success) return;
    Memory& memory = history_.touch(run.keys.exact);
    const Sample sample{run.finished_at, run.duration};
    if (memory.samples.size() < rule_.max_runs) {
      memory.samples.push_back(sample);
    } else {
      memory.oldest %= memory.samples.size();
      memory.samples[memory.oldest++] = sample;
    }
    if (rule_.refresh == Duration::zero()) memory.refreshed_at = long_ago;
  }

  /// By nearest rank, so it is always the duration of a real run. Empty with no run in the window.
  [[nodiscard]] std::optional<Duration> estimate(Fingerprint key, Time now) const {
    const Memory* memory = history_.find(key);
    if (!memory) return std::nullopt;
    const Time refreshed_at =
        rule_.refresh == Duration::zero() ? now : now - now.time_since_epoch() % rule_.refresh;
    if (memory->refreshed_at != refreshed_at) {
      memory->estimate = percentile_until(*memory, refreshed_at);
      memory->refreshed_at = refreshed_at;
    }
    return memory->estimate;
  }

  [[nodiscard]] Prediction predict(const JobKeys& keys, Time now) const {
    return Prediction::from(estimate(keys.exact, now));
  }

  [[nodiscard]] std::size_t identities() const { return history_.size(); }

  /// What is saved across restarts.
  template <class Archive>
  void archive(Archive& archive) {
    archive(history_);
  }

 private:
  struct Sample {
    Time finished_at;
    Duration duration;

    template <class Archive>
    void archive(Archive& archive) {
      archive(finished_at, duration);
    }
  };
  struct Memory {
    std::vector<Sample> samples{};
    std::size_t oldest = 0;
    mutable Time refreshed_at = long_ago;
    mutable std::optional<Duration> estimate{};

    template <class Archive>
    void archive(Archive& archive) {
      archive(samples, oldest, refreshed_at, estimate);
    }
  };

  [[nodiscard]] std::optional<Duration> percentile_until(const Memory& memory, Time end) const {
    durations_.clear();
    for (const auto& [finished_at, duration] : memory.samples) {
      if (finished_at <= end && finished_at > end - rule_.window) durations_.push_back(duration);
    }
    if (durations_.empty()) return std::nullopt;
    // The allowance keeps a product such as 0.07 * 100 from rounding up a whole rank.
    const double rank = std::ceil(rule_.percentile * static_cast<double>(durations_.size()) - 1e-9);
    const auto nth = durations_.begin() + static_cast<std::ptrdiff_t>(std::max(rank, 1.0)) - 1;
    std::ranges::nth_element(durations_, nth);
    return *nth;
  }

  PercentileRule rule_;
  History<Memory> history_;
  mutable std::vector<Duration> durations_;
};

}  // namespace ebb
