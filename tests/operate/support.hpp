#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "autoscaler/rig.hpp"
#include "ebb/predict/history.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace ebb::test {

inline const std::filesystem::path operate_data = EBB_SOURCE_DIR "/tests/operate/data";

/// A user's own estimator: a job takes as long as it last did.
struct LastRun {
  History<Duration> history{1000};

  void record(const Run& run) { history.touch(run.keys.exact) = run.duration; }
  [[nodiscard]] Prediction predict(const JobKeys& keys, Time) const {
    const Duration* last = history.find(keys.exact);
    return Prediction::from(last ? std::optional{*last} : std::nullopt);
  }

  template <class Archive>
  void archive(Archive& a) {
    a(history);
  }
};

inline JobKeys keys_of(std::uint64_t number) { return {Fingerprint{number}}; }

/// Each of these jobs needs a host to itself.
inline void queue_large_jobs(Rig& rig, int count) {
  for (int i = 0; i < count; ++i) {
    rig.scheduler.jobs.push_back({{.id = rig.scheduler.jobs.size(), .needs = {standard_host.cpu}}});
  }
  rig.list();
}

}  // namespace ebb::test
