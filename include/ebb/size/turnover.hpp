#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "ebb/fleet/pool_view.hpp"

/// How jobs take a pool's room and give it back. One that ends on a worn-out host gives none back.
namespace ebb {

struct Finishes {
  double freeing_room = 0;
  double on_worn_hosts = 0;
};

/// The running jobs that are expected to end within `horizon`. A large fleet is sampled.
[[nodiscard]] inline Finishes expected_finishes(const PoolView& pool, Duration horizon) {
  const auto stride = static_cast<std::size_t>((pool.open.jobs + pool.draining.jobs) / 128) + 1;
  Finishes finishes;
  std::size_t next = 0;
  for (const Host* host : pool.hosts) {
    for (; next < host->jobs.size(); next += stride) {
      const RunningJob& job = host->jobs[next];
      const double ends = 1 - job.prediction.lifetime.outlasts(horizon, job.elapsed(pool.now));
      double& jobs = host->builds_left > 0 ? finishes.freeing_room : finishes.on_worn_hosts;
      jobs += std::max(ends, 0.0) * static_cast<double>(stride);
    }
    next -= host->jobs.size();
  }
  return finishes;
}

/// The jobs that have arrived, less those that gave their room back. Only changes in it mean
/// anything.
class RoomTaken {
 public:
  void update(const PoolView& pool) {
    const int present = pool.open.jobs + pool.draining.jobs + total_count(pool.queue);
    const auto arrivals = static_cast<double>(pool.arrivals.size());
    const double ended = std::exchange(present_, present) + arrivals - present;
    jobs_ += arrivals - ended * share_on_lasting_hosts(pool);
  }

  [[nodiscard]] double jobs() const { return jobs_; }

 private:
  [[nodiscard]] static double share_on_lasting_hosts(const PoolView& pool) {
    if (pool.config->max_builds == unlimited) return 1;
    double lasting = 0;
    double all = 0;
    for (const Host* host : pool.hosts) {
      all += static_cast<double>(host->jobs.size());
      if (host->builds_left > 0) lasting += static_cast<double>(host->jobs.size());
    }
    return all > 0 ? lasting / all : 1 - 1.0 / pool.config->max_builds;
  }

  int present_ = 0;
  double jobs_ = 0;
};

}  // namespace ebb
