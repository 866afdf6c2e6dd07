#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ebb/model/job.hpp"

namespace ebb {

/// What the runs of one job share. A trace stores it once, however often the job ran.
struct JobKind {
  std::string source{};
  std::string organisation{};
  std::string repository{};
  std::string workflow{};
  std::string job_key{};
  std::string name{};
  std::string architecture{};
  /// Zero where the source gives no size.
  Cpu cpu{};
  Bytes memory{};
  std::vector<std::string> labels{};

  /// Views this kind's strings.
  [[nodiscard]] JobIdentity identity() const {
    return {source, organisation, repository, workflow, job_key, name, architecture, cpu, memory};
  }

  friend bool operator==(const JobKind&, const JobKind&) = default;
};

struct TraceJob {
  Time queued_at{};
  Time started_at{};
  Time finished_at{};
  /// Position in `Trace::kinds`.
  std::uint32_t kind = 0;
  Conclusion conclusion = Conclusion::success;

  [[nodiscard]] Duration duration() const { return finished_at - started_at; }

  friend bool operator==(const TraceJob&, const TraceJob&) = default;
};

/// Jobs that ran for a positive time, in order of arrival.
struct Trace {
  std::vector<JobKind> kinds{};
  std::vector<TraceJob> jobs{};
};

}  // namespace ebb
