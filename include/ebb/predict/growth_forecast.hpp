#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <deque>

#include "ebb/predict/arrival_signals.hpp"
#include "ebb/predict/regression.hpp"

namespace ebb {

/// Forecasts how far the number of jobs, running or queued, may rise within a fixed time.
///
/// Spare room is for the high side, so it fits an upper expectile rather than the mean. It works
/// on square roots, where the noise of a count is steady and one huge burst does not rule the fit.
class GrowthForecast {
 public:
  struct Present {
    Time now{};
    /// Running or queued, plus any constant.
    double jobs = 0;
    /// Expected to finish within the horizon.
    double finishing = 0;
    ArrivalSignals::Guesses arriving{};
  };

  void update(const Present& present, Duration horizon) {
    Signals signals{1, std::sqrt(present.finishing)};
    std::ranges::transform(present.arriving, signals.begin() + 2,
                           [](double jobs) { return std::sqrt(jobs); });
    for (; !open_.empty() && present.now - open_.front().at >= horizon; open_.pop_front()) {
      // A forecast that fell due in a gap between plans cannot be judged.
      if (present.now - open_.front().at <= 2 * horizon + std::chrono::minutes{5})
        learn(open_.front(), present.jobs);
    }
    root_ = fit_.predict(signals);
    if (open_.empty() || present.now - open_.back().at >= sample_interval)
      open_.push_back({present.now, present.jobs, signals, root_});
  }

  /// The forecast, moved by `margin` of its usual errors. Errors are in roots of jobs.
  [[nodiscard]] double jobs(double margin, double least_error = 0) const {
    const double root = std::max(root_ + margin * std::max(usual_error(), least_error), 0.0);
    return root * root;
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(fit_, error_);
  }

 private:
  using Fit = Regression<ArrivalSignals::count + 2>;
  using Signals = Fit::Vector;

  /// A forecast whose outcome is not known yet.
  struct Open {
    Time at;
    double jobs;
    Signals signals;
    double root;
  };

  static constexpr Duration sample_interval = std::chrono::seconds{30};

  static constexpr double samples_a_day = std::chrono::days{1} / sample_interval;
  /// What a forecast that was too high counts for, beside one that was too low.
  static constexpr double weight_of_excess = 0.05;

  [[nodiscard]] double usual_error() const { return std::max(error_.value_or(1), 0.5); }

  void learn(const Open& forecast, double jobs) {
    const double root = std::sqrt(std::max(jobs - forecast.jobs, 0.0));
    const double outlier = 6 * usual_error();
    const double error = std::clamp(root - forecast.root, -outlier, outlier);
    fit_.add(forecast.signals, forecast.root + error, error > 0 ? 1 : weight_of_excess,
             1 - 1 / (7 * samples_a_day));
    error_.add(std::abs(error), 1, 3 * samples_a_day);
  }

  /// With no history it goes by followers and by the last five minutes.
  Fit fit_{{0.5, 0, 0.3, 0, 0, 0.5}, 50};
  Average error_;
  std::deque<Open> open_;
  double root_ = 0;
};

}  // namespace ebb
