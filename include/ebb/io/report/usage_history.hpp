#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ebb/sim/happening.hpp"
#include "ebb/sim/results.hpp"

namespace ebb::io::report {

/// Demand and capacity through a replay, as means over equal steps of time. However long the
/// replay, there are at most `most_steps`.
class UsageHistory {
 public:
  static constexpr std::int64_t most_steps = 8000;

  /// In CPUs.
  struct Step {
    double running = 0;
    double waiting = 0;
    double paid = 0;
    int samples = 0;
  };

  /// A step is a whole number of ticks, so that each has a sample.
  UsageHistory(Time from, Time until, Duration tick)
      : from_{from}, until_{until}, step_{tick * ((until - from) / tick / most_steps + 1)} {}

  void note(const sim::Happening& happening) {
    if (happening.kind == sim::Happening::Kind::queue) waiting_ += happening.cpu;
    if (happening.kind == sim::Happening::Kind::start) waiting_ -= happening.cpu;
  }

  void sample(Time now, const sim::Usage& usage) {
    if (now < from_ || now > until_) return;
    steps_.resize(static_cast<std::size_t>((now - from_) / step_) + 1);
    Step& step = steps_.back();
    ++step.samples;
    const auto average = [&step](double& mean, double value) {
      mean += (value - mean) / step.samples;
    };
    average(step.running, usage.used);
    average(step.waiting, to_cpus(waiting_));
    average(step.paid, usage.paid());
  }

  [[nodiscard]] Duration step() const { return step_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  Time from_;
  Time until_;
  Duration step_;
  Cpu waiting_{};
  std::vector<Step> steps_;
};

}  // namespace ebb::io::report
