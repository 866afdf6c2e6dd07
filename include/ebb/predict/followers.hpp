#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "ebb/model/job.hpp"
#include "ebb/predict/history.hpp"

namespace ebb {

/// Learns which jobs are followed by others, and how soon, as a lint job is by the tests that
/// wait for it. From the jobs that have just arrived it then says how many more are on their way.
///
/// No pipeline needs to be declared. Each arrival is credited to the recent jobs of its repository,
/// in proportion to how well each predicted it: a Hawkes process, fitted as it goes.
class Followers {
 public:
  void arrive(const JobKeys& keys, Time at) {
    Repository& repository = repositories_.touch(keys.repository);
    retire_causes(repository, at);
    credit_causes(repository, at);
    Cause& cause = repository.causes.emplace_back(Cause{keys.family, at});
    if (const Record* record = records_.find(keys.family)) {
      for (std::size_t lag = 0; lag < lags; ++lag) {
        cause.rates[lag] = record->followers[lag] / (record->runs + doubted_runs) / width(lag);
      }
      expect(cause);
    }
  }

  /// Call before `arrive` and `expected`.
  void advance(Time now) {
    const std::int64_t step = now.time_since_epoch() / step_length;
    if (step - step_ >= std::ssize(changes_)) {
      changes_.fill(0);
      rate_ = 0;
      step_ = step;
    }
    for (; step_ < step; ++step_) rate_ += std::exchange(changes_[slot(step_)], 0);
  }

  /// The jobs that are expected to follow within `ahead`.
  [[nodiscard]] double expected(Duration ahead) const {
    std::int64_t rate = rate_;
    std::int64_t jobs = 0;
    const std::int64_t steps = std::min<std::int64_t>(ahead / step_length, edges.back());
    for (std::int64_t step = step_; step <= step_ + steps; ++step)
      jobs += rate += changes_[slot(step)];
    return static_cast<double>(jobs) / unit;
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(records_);
  }

 private:
  static constexpr Duration step_length = std::chrono::seconds{10};
  /// Of the lags, in steps. Jobs that arrive together have one cause, and are not each other's.
  static constexpr std::array edges{1, 3, 6, 10, 15, 21, 28, 37, 48, 64, 90, 140, 240};
  static constexpr std::size_t lags = edges.size() - 1;
  static constexpr std::ptrdiff_t most_causes = 64;
  static constexpr float runs_remembered = 200;
  /// A job is taken to have run this often with no followers before it is first seen.
  static constexpr float doubted_runs = 3;
  /// Followers allowed for at every lag, since a link that was never seen must still be possible.
  static constexpr float benefit_of_doubt = 0.02F;
  /// Rates are summed as integers, so that each comes off exactly as it went on.
  static constexpr double unit = 1 << 20;

  using PerLag = std::array<float, lags>;

  /// What has followed one job's recent runs.
  struct Record {
    float runs = 0;
    PerLag followers{};

    template <class Archive>
    void archive(Archive& archive) {
      archive(runs, followers);
    }
  };
  /// A recent arrival, with the followers that were expected in each step and those that came.
  struct Cause {
    Fingerprint job{};
    Time at{};
    PerLag rates{};
    PerLag followers{};
  };
  struct Repository {
    std::vector<Cause> causes{};
    /// Arrivals that nothing caused, and the steps that they were spread over.
    float spontaneous = 1;
    float steps = 360;
    Time last_arrival = never;
  };

  [[nodiscard]] static constexpr float width(std::size_t lag) {
    return static_cast<float>(edges[lag + 1] - edges[lag]);
  }
  [[nodiscard]] static float in_steps(Duration span) {
    return static_cast<float>(to_seconds(span) / to_seconds(step_length));
  }
  [[nodiscard]] static std::size_t slot(std::int64_t step) {
    return static_cast<std::uint8_t>(step);
  }

  void retire_causes(Repository& repository, Time now) {
    constexpr float kept = 1 - 1 / runs_remembered;
    std::vector<Cause>& causes = repository.causes;
    auto cause = causes.begin();
    for (; cause != causes.end(); ++cause) {
      const bool crowded_out = causes.end() - cause >= most_causes;
      if (!crowded_out && now - cause->at < edges.back() * step_length) break;
      Record& record = records_.touch(cause->job);
      record.runs = record.runs * kept + 1;
      for (std::size_t lag = 0; lag < lags; ++lag)
        record.followers[lag] = record.followers[lag] * kept + cause->followers[lag];
    }
    causes.erase(causes.begin(), cause);
  }

  static void credit_causes(Repository& repository, Time now) {
    constexpr float steps_remembered = 8640;
    const float gap = in_steps(std::max(now - repository.last_arrival, Duration{}));
    const float kept = 1 / (1 + gap / steps_remembered);
    repository.last_arrival = now;
    repository.steps = (repository.steps + gap) * kept;
    // Halved, so that a pipeline is not written off as chance before it has been learned.
    const float background = (repository.spontaneous + 1) / repository.steps / 2;

    const auto for_each_cause = [&](auto visit) {
      std::size_t lag = lags - 1;
      for (Cause& cause : repository.causes) {
        if (now - cause.at < edges.front() * step_length) break;
        while (now - cause.at < edges[lag] * step_length) --lag;
        visit(cause.followers[lag], cause.rates[lag] + benefit_of_doubt / width(lag));
      }
    };
    float total = background;
    for_each_cause([&total](float /*followers*/, float rate) { total += rate; });
    for_each_cause([total](float& followers, float rate) { followers += rate / total; });
    repository.spontaneous = repository.spontaneous * kept + background / total;
  }

  void expect(const Cause& cause) {
    const std::int64_t start = std::min(cause.at.time_since_epoch() / step_length, step_);
    for (std::size_t lag = 0; lag < lags; ++lag) {
      const auto rate = static_cast<std::int64_t>(cause.rates[lag] * unit);
      changes_[slot(std::max(start + edges[lag], step_))] += rate;
      changes_[slot(std::max(start + edges[lag + 1], step_))] -= rate;
    }
  }

  History<Record> records_{20'000};
  History<Repository> repositories_{2'000};
  /// How the rate of followers will change at each coming step. A ring, in `unit`s a step.
  std::array<std::int64_t, 256> changes_{};
  std::int64_t rate_ = 0;
  std::int64_t step_ = 0;
};

}  // namespace ebb
