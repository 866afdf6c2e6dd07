#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/model/id.hpp"
#include "ebb/model/resources.hpp"
#include "ebb/model/time.hpp"

namespace ebb {

/// What makes two runs the same job. Commands are left out, so that editing a step keeps history.
struct JobIdentity {
  std::string_view source{};
  std::string_view organisation{};
  std::string_view repository{};
  std::string_view workflow{};
  std::string_view job_key{};
  std::string_view name{};
  std::string_view architecture{};
  Cpu cpu{};
  Bytes memory{};
};

// NOLINTNEXTLINE(performance-enum-size): it holds a 64-bit hash.
enum class Fingerprint : std::uint64_t { none = 0 };

/// A job's identity at four widths, from `job_keys`. Any of them may be `none`.
struct JobKeys {
  Fingerprint exact{};
  /// The same job whatever the commit ids and versions in its name.
  Fingerprint family{};
  Fingerprint workflow{};
  Fingerprint repository{};

  friend bool operator==(const JobKeys&, const JobKeys&) = default;
};

struct Job {
  JobId id{};
  /// A job that states no CPU takes one.
  Resources needs{};
  JobKeys keys{};
  /// Empty runs on any architecture.
  std::string architecture{};
  /// A pool takes the job only if it has every one of these.
  std::vector<std::string> labels{};
  /// The caller's own estimate of the runtime, which replaces the learned one.
  std::optional<Duration> estimate{};
  /// Work with no natural end, such as a development sandbox. It is neither estimated nor learned.
  bool open_ended = false;
};

/// A job that joined a pool's queue.
struct Arrival {
  Time at{};
  JobKeys keys{};
  Resources needs{};
};

enum class Conclusion : std::uint8_t { success, failure, cancelled };

}  // namespace ebb
