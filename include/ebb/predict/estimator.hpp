#pragma once

#include <concepts>
#include <optional>

#include "ebb/model/job.hpp"
#include "ebb/predict/lifetime.hpp"

namespace ebb {

/// A job that was seen to start and to finish.
struct Run {
  JobKeys keys{};
  Duration duration{};
  Time finished_at{};
  Conclusion conclusion = Conclusion::success;
};

/// How long a job will run, as known when it starts. The default is work that never ends.
struct Prediction {
  /// A time that it will probably finish within.
  std::optional<Duration> estimate{};
  Lifetime lifetime{};

  [[nodiscard]] static Prediction from(std::optional<Duration> estimate) {
    static constexpr Lifetime vague = Lifetime::vague();
    return {estimate, estimate ? Lifetime::around(*estimate) : vague};
  }
};

/// Learns runtimes from finished jobs.
template <class E>
concept Estimator = requires(E estimator, const Run& run, const JobKeys& keys, Time now) {
  estimator.record(run);
  { estimator.predict(keys, now) } -> std::same_as<Prediction>;
};

}  // namespace ebb
