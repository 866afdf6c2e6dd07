#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "ebb/fleet/host.hpp"

/// Hosts made by hand, for trying a policy alone.
namespace ebb::test {

inline constexpr Time noon{std::chrono::sys_days{std::chrono::January / 6 / 2025} +
                           std::chrono::hours{12}};
inline constexpr Resources standard_host{cpus(32), gibibytes(128), gibibytes(1000)};

inline Host empty_host(const HostId& id) {
  return {.id = id, .capacity = standard_host, .launched_at = noon, .idle_since = noon};
}

/// A job of one CPU that, at noon, has run for `elapsed`.
inline RunningJob job_of(std::optional<Duration> estimate, Duration elapsed = {}) {
  return {{.cpu = cpus(1)}, noon - elapsed, Prediction::from(estimate)};
}

inline Host with(Host host, int copies, const RunningJob& job) {
  for (int i = 0; i < copies; ++i) host.add(job);
  return host;
}

inline std::vector<const Host*> pointers_to(const std::vector<Host>& hosts) {
  std::vector<const Host*> pointers;
  pointers.reserve(hosts.size());
  for (const Host& host : hosts) pointers.push_back(&host);
  return pointers;
}

}  // namespace ebb::test
