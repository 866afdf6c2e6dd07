#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ebb/predict/estimator.hpp"
#include "ebb/predict/hazards.hpp"
#include "ebb/predict/history.hpp"
#include "ebb/predict/recent_runs.hpp"

namespace ebb {

/// Learns how long each job runs, as a whole distribution and as a p90.
///
/// The distribution comes from every run, since failed and cancelled ones hold a host too. The p90
/// is for a run that succeeds. Both lean on broader history while a job has little of its own.
class LifetimeEstimator {
 public:
  LifetimeEstimator() : LifetimeEstimator{200'000} {}
  /// A job takes up to two keys, and its workflow and repository one each. A key takes 500 bytes.
  explicit LifetimeEstimator(std::size_t max_keys) : history_{max_keys} {}

  void record(const Run& run) {
    if (run.duration <= Duration::zero()) return;
    const bool succeeded = run.conclusion == Conclusion::success;
    const std::size_t bin = Lifetime::bin_of(run.duration);
    if (succeeded) calibrate(recall(run.keys), run.duration);
    const auto learn = [&](Memory& memory, std::uint8_t runs_remembered) {
      memory.hazards.record(bin, runs_remembered);
      if (succeeded) memory.successes.add(run.duration);
    };
    learn(everything_, 250);
    for (const Level& level : levels) {
      const Fingerprint key = run.keys.*level.key;
      if (key != Fingerprint::none) learn(history_.touch(key), level.runs_remembered);
    }
  }

  /// The p90 alone. It is empty only until some job has succeeded.
  [[nodiscard]] std::optional<Duration> estimate(const JobKeys& keys) const {
    return estimate(recall(keys));
  }

  [[nodiscard]] Prediction predict(const JobKeys& keys, Time /*now*/) const {
    const Memories memories = recall(keys);
    Lifetime::PerBin hazards = vague_hazards;
    everything_.hazards.refine(hazards, 2);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (memories[i]) memories[i]->hazards.refine(hazards, levels[i].prior_runs);
    }
    return {estimate(memories), Lifetime::from_hazards(hazards)};
  }

  [[nodiscard]] std::size_t keys() const { return history_.size(); }

  template <class Archive>
  void archive(Archive& archive) {
    archive(everything_, history_, allowances_);
  }

 private:
  struct Memory {
    Hazards hazards{};
    RecentRuns successes{};

    template <class Archive>
    void archive(Archive& archive) {
      archive(hazards, successes);
    }
  };

  struct Level {
    Fingerprint JobKeys::* key;
    std::uint8_t runs_remembered;
    /// How many runs the broader levels count for.
    float prior_runs;
  };
  static constexpr std::array<Level, 4> levels{{{&JobKeys::repository, 200, 2},
                                                {&JobKeys::workflow, 100, 2},
                                                {&JobKeys::family, 20, 1},
                                                {&JobKeys::exact, 20, 3}}};
  using Memories = std::array<const Memory*, levels.size()>;

  static constexpr Lifetime::PerBin vague_hazards = [] {
    Lifetime::PerBin hazards{};
    const Lifetime vague = Lifetime::vague();
    for (std::size_t bin = 0; bin < Lifetime::bins; ++bin) hazards[bin] = vague.hazard(bin);
    return hazards;
  }();

  /// A p90 as history has it. Guesses that rest on like evidence share a `grade`.
  struct Guess {
    float seconds;
    std::size_t grade;
  };
  static constexpr std::size_t grades_of_evidence = std::bit_width(RecentRuns::most) + 1;

  [[nodiscard]] Memories recall(const JobKeys& keys) const {
    Memories memories{};
    std::ranges::transform(levels, memories.begin(),
                           [&](const Level& level) { return history_.find(keys.*level.key); });
    return memories;
  }

  [[nodiscard]] std::optional<Guess> guess(const Memories& memories) const {
    const auto runs = [](const Memory* memory) { return memory ? memory->successes.size() : 0; };
    const auto p90 = [](const Memory* memory) { return memory->successes.exceeded_by(0.12F); };
    const auto [repository, workflow, family, exact] = memories;
    const std::size_t evidence = std::max(runs(family), runs(exact));
    for (const Memory* narrowest : {exact, family, workflow, repository, &everything_}) {
      if (runs(narrowest) == 0) continue;
      float seconds = p90(narrowest);
      if (narrowest == exact && runs(family) > 0) {
        seconds += (p90(family) - seconds) * 10 / static_cast<float>(10 + runs(exact));
      }
      // Jobs of seconds vary in other ways than jobs of minutes.
      return Guess{seconds, static_cast<std::size_t>(std::bit_width(evidence)) +
                                (seconds > 60 ? grades_of_evidence : 0)};
    }
    return std::nullopt;
  }

  [[nodiscard]] Duration calibrated(const Guess& guess) const {
    return from_seconds(std::ceil(guess.seconds * (1 + allowances_[guess.grade])));
  }

  [[nodiscard]] std::optional<Duration> estimate(const Memories& memories) const {
    const std::optional<Guess> p90 = guess(memories);
    return p90 ? std::optional{calibrated(*p90)} : std::nullopt;
  }

  /// Nudges the allowance of a grade until nine in ten of its runs finish within their estimate.
  void calibrate(const Memories& memories, Duration duration) {
    // A run is judged as it ends, with more history than its estimate had when it started.
    constexpr float overruns_allowed = 0.085F;
    const std::optional<Guess> p90 = guess(memories);
    if (!p90) return;
    const bool well_known = p90->grade % grades_of_evidence == grades_of_evidence - 1;
    const float overran = duration > calibrated(*p90) ? 1 : 0;
    float& allowance = allowances_[p90->grade];
    allowance += (1 + allowance) * (well_known ? 0.004F : 0.01F) * (overran - overruns_allowed);
    allowance = std::clamp(allowance, -0.2F, 9.0F);
  }

  Memory everything_{};
  History<Memory> history_;
  /// What is added to a guess of each grade, as a share of it.
  std::array<float, 2 * grades_of_evidence> allowances_{};
};

}  // namespace ebb
