#pragma once

#include <algorithm>
#include <cmath>

#include "ebb/model/resources.hpp"
#include "ebb/predict/average.hpp"

namespace ebb {

/// The size of job that spare room is counted in. It leans towards small jobs, by a harmonic mean,
/// since a wait counts the same for any job and theirs are the cheapest to prevent.
class TypicalJob {
 public:
  void add(const Resources& needs) {
    constexpr double jobs_remembered = 5000;
    const auto cpu = static_cast<double>(std::max(needs.cpu, Cpu{1}).count());
    jobs_per_cpu_.add(1 / cpu, 1, jobs_remembered);
    memory_per_cpu_.add(static_cast<double>(needs.memory.count()) / cpu, 1, jobs_remembered);
    disk_per_cpu_.add(static_cast<double>(needs.disk.count()) / cpu, 1, jobs_remembered);
  }

  /// No larger than `host`, and nothing before the first job.
  [[nodiscard]] Resources needs(const Resources& host) const {
    const double jobs_per_cpu = jobs_per_cpu_.value_or(0);
    if (jobs_per_cpu <= 0) return {};
    const auto per_job = [jobs_per_cpu](double per_cpu) {
      return std::llround(per_cpu / jobs_per_cpu);
    };
    return {std::min(Cpu{per_job(1)}, host.cpu),
            std::min(Bytes{per_job(memory_per_cpu_.value_or(0))}, host.memory),
            std::min(Bytes{per_job(disk_per_cpu_.value_or(0))}, host.disk)};
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(jobs_per_cpu_, memory_per_cpu_, disk_per_cpu_);
  }

 private:
  Average jobs_per_cpu_;
  Average memory_per_cpu_;
  Average disk_per_cpu_;
};

}  // namespace ebb
