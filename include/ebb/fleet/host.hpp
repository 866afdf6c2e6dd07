#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

#include "ebb/fleet/outlook.hpp"
#include "ebb/model/config.hpp"

namespace ebb {

/// What a host is good for, summing up what the cloud and the scheduler say and what we asked.
enum class Phase : std::uint8_t {
  /// Expected to open soon.
  booting,
  open,
  /// Cordoned, or about to be.
  draining,
  /// Stopped, or about to be.
  standby,
  /// Not registered with the scheduler, and no longer expected to be.
  lost,
  /// A terminate was sent.
  leaving,
};

/// A host as policies see it.
struct Host {
  HostId id{};
  Phase phase = Phase::open;
  Resources capacity{};
  /// The needs of `jobs`, added up.
  Resources used{};
  /// Running, or given room by `place`.
  std::vector<RunningJob> jobs{};
  /// Jobs started in its life, and how many more it may start.
  int builds = 0;
  int builds_left = unlimited;
  int recent_failures = 0;
  Time launched_at{};
  /// The end of its last job, or of its boot.
  Time idle_since{};
  /// The share of its storage host's slots that are taken, and 1 if it needs no storage host.
  double storage_fill = 1;
  /// The hosts attached to its storage host, itself among them.
  std::vector<const Host*> neighbours{};

  struct CachedOutlook {
    Time expires = long_ago;
    Outlook outlook{};

    void add(const RunningJob& job, Time now) {
      outlook.add(job, now);
      // The longer a job has run, the more slowly its prospects change.
      expires = std::min(expires, now + std::chrono::seconds{30} + job.elapsed(now) / 8);
    }
  };
  mutable CachedOutlook cached{};

  [[nodiscard]] Resources free() const { return capacity - used; }
  [[nodiscard]] bool can_take(const Resources& needs) const {
    return builds_left > 0 && fits(needs, free());
  }

  void add(const RunningJob& job) {
    jobs.push_back(job);
    used += job.needs;
    if (job.started_at < cached.expires) cached.add(job, job.started_at);
  }

  [[nodiscard]] const Outlook& outlook(Time now) const {
    if (now >= cached.expires) {
      cached = {.expires = now + std::chrono::minutes{8}};
      for (const RunningJob& job : jobs) cached.add(job, now);
    }
    return cached.outlook;
  }
};

}  // namespace ebb
