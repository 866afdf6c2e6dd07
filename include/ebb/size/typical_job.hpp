#pragma once

#include <algorithm>
#include <cmath>

#include "ebb/model/resources.hpp"
#include "ebb/predict/average.hpp"

namespace ebb {

/// The size of job that spare room is counted in. It leans far towards the small jobs, since a wait
/// counts the same for any job and theirs are the cheapest to prevent.
class TypicalJob {
 public:
  void add(const Resources& needs) {
    constexpr double jobs_remembered = 5000;
    const auto cpu = static_cast<double>(std::max(needs.cpu, Cpu{1}).count());
    smallness_.add(1 / (cpu * cpu * cpu * cpu), 1, jobs_remembered);
    memory_per_cpu_.add(static_cast<double>(needs.memory.count()) / cpu, 1, jobs_remembered);
    disk_per_cpu_.add(static_cast<double>(needs.disk.count()) / cpu, 1, jobs_remembered);
  }

  /// No larger than `host`, and nothing before the first job.
  [[nodiscard]] Resources needs(const Resources& host) const {
    if (smallness_.value_or(0) <= 0) return {};
    const double cpu = 1 / std::sqrt(std::sqrt(smallness_.value_or(0)));
    return {std::min(Cpu{std::llround(cpu)}, host.cpu),
            std::min(Bytes{std::llround(cpu * memory_per_cpu_.value_or(0))}, host.memory),
            std::min(Bytes{std::llround(cpu * disk_per_cpu_.value_or(0))}, host.disk)};
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(smallness_, memory_per_cpu_, disk_per_cpu_);
  }

 private:
  Average smallness_;
  Average memory_per_cpu_;
  Average disk_per_cpu_;
};

}  // namespace ebb
