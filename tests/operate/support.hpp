#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "autoscaler/rig.hpp"
#include "ebb/predict/history.hpp"
#include "support/catch.hpp"

namespace ebb::test {

/// A folder that lasts as long as a test.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "ebb-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream{folder / name, std::ios::binary} << text;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file{folder / name, std::ios::binary};
    return {std::istreambuf_iterator<char>{file}, {}};
  }

  std::filesystem::path folder;
};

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
