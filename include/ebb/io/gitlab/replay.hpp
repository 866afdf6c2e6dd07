#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "ebb/io/gitlab/cluster.hpp"
#include "ebb/model/trace.hpp"
#include "ebb/sim/contender.hpp"

/// What the simulator needs to replay a history under a config.toml.
namespace ebb::io::gitlab {

/// Far more than the largest runner keeps, and about what a replay can hold.
inline constexpr int most_idle_in_a_replay = 100'000;

/// As `to_config`, but with no limit where the file sets none, since other settings than the file's
/// may need more machines.
[[nodiscard]] inline Config replay_config(const ConfigFile& file, Cpu slot) {
  Config config = to_config(file, "replay", slot);
  for (std::size_t i = 0; i < file.runners.size(); ++i) {
    const Runner& runner = file.runners[i];
    config.pools[i].max_hosts = as_limit(runner.machine_limit());
    if (file.runners.size() == 1) config.pools[i].labels.clear();
    if (std::min(runner.most_idle(1000), config.pools[i].max_hosts) <= most_idle_in_a_replay)
      continue;
    throw InputError{fmt::format("{}: {} can keep over {} idle, which is too many to replay",
                                 file.source, excerpt(runner.name), most_idle_in_a_replay)};
  }
  return config;
}

[[nodiscard]] inline sim::Contender to_contender(const ConfigFile& file) {
  sim::Contender contender{{}, NoEstimator{}};
  for (const auto& policies : to_policies(file))
    contender.policies.push_back(type_erased(policies));
  return contender;
}

namespace detail {

/// Takes the runners in turn, each as often as its share of the jobs that they can run at once.
class Dealer {
 public:
  explicit Dealer(const ConfigFile& file) : file_{&file}, dealt_(file.runners.size()) {}

  [[nodiscard]] std::size_t next() {
    const auto load = [this](std::size_t runner) {
      return (static_cast<double>(dealt_[runner]) + 0.5) / file_->most_jobs(file_->runners[runner]);
    };
    std::size_t least = 0;
    for (std::size_t runner = 1; runner < dealt_.size(); ++runner) {
      if (load(runner) < load(least)) least = runner;
    }
    ++dealt_[least];
    return least;
  }

 private:
  const ConfigFile* file_;
  std::vector<std::int64_t> dealt_;
};

}  // namespace detail

/// The trace as the file's runners meet it, with each job taking one `slot` whatever its size.
///
/// A job goes to the runner that one of its labels names. Tags are kept by GitLab and not in the
/// file, so the other jobs are dealt out.
[[nodiscard]] inline Trace assign_to_runners(const Trace& trace, const ConfigFile& file, Cpu slot) {
  Trace assigned{.jobs = trace.jobs};
  detail::Dealer dealer{file};
  std::map<std::pair<std::uint32_t, std::size_t>, std::uint32_t> copies;
  for (TraceJob& job : assigned.jobs) {
    const JobKind& kind = trace.kinds[job.kind];
    const auto named = std::ranges::find_first_of(file.runners, kind.labels, {}, &Runner::name);
    const std::size_t runner = named == file.runners.end()
                                   ? dealer.next()
                                   : static_cast<std::size_t>(named - file.runners.begin());
    const auto [copy, is_new] =
        copies.try_emplace({job.kind, runner}, static_cast<std::uint32_t>(assigned.kinds.size()));
    job.kind = copy->second;
    if (!is_new) continue;
    JobKind& added = assigned.kinds.emplace_back(kind);
    added.cpu = slot;
    added.labels = {pool_name(file.runners[runner])};
  }
  return assigned;
}

}  // namespace ebb::io::gitlab
