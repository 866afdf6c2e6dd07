#pragma once

#include <variant>

#include "ebb/model/job.hpp"

namespace ebb {

/// The job could start now, given room.
struct JobQueued {
  Job job{};
  Time at{};
};

/// A queued job waits for something other than room, such as an approval. Queue it again to
/// release.
struct JobHeld {
  JobId job{};
  Time at{};
};

struct JobStarted {
  JobId job{};
  HostId host{};
  Time at{};
};

/// Also ends a job that never started.
struct JobFinished {
  JobId job{};
  Time at{};
  Conclusion conclusion = Conclusion::success;
};

/// The host has registered with the scheduler and takes jobs.
struct HostReady {
  HostId host{};
  Time at{};
};

/// The host itself let a job down, say by failing to allocate it. Failing tests are not this.
struct HostFailed {
  HostId host{};
  Time at{};
};

/// The cloud will take the host back soon, as with a spot notice.
struct HostReclaimed {
  HostId host{};
  Time at{};
};

/// The host no longer exists in the cloud.
struct HostGone {
  HostId host{};
  Time at{};
};

/// Work that the caller knows is coming. Room is held from one boot time before it is `due`.
struct WorkAnnounced {
  /// Stands for all of them; its id is not used.
  Job job{};
  int count = 1;
  Time due{};
};

using Event = std::variant<JobQueued, JobHeld, JobStarted, JobFinished, HostReady, HostFailed,
                           HostReclaimed, HostGone, WorkAnnounced>;

}  // namespace ebb
