#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "ebb/fleet/idle_settings.hpp"
#include "ebb/io/gitlab/secret.hpp"
#include "ebb/io/time_zone.hpp"
#include "ebb/schedule/timetable.hpp"

/// GitLab Runner's config.toml. As there, a limit of zero or less is none.
namespace ebb::io::gitlab {

/// `[runners.cache]`, with the keys of whichever store `type` names.
struct Cache {
  /// `s3`, `gcs` or `azure`. Empty means no distributed cache.
  std::string type{};
  std::string path{};
  bool shared = false;
  /// `ServerAddress` or `StorageDomain`.
  std::string server{};
  /// `BucketName` or `ContainerName`.
  std::string bucket{};
  std::string location{};
  bool insecure = false;
  /// `AccessKey`, `AccessID` or `AccountName`.
  Secret access_id{};
  /// `SecretKey`, `PrivateKey` or `AccountKey`.
  Secret key{};
  Secret session_token{};
  std::string credentials_file{};
};

/// A `[[runners.machine.autoscaling]]` or a `[[runners.autoscaler.policy]]`.
struct Section {
  std::vector<Period> periods{};
  /// As it was written.
  std::string timezone{};
  NamedZone zone{};
  IdleSettings idle{};
  unsigned line = 0;
};

/// A `[[runners]]` whose executor autoscales.
struct Runner {
  /// Unique within the file.
  std::string name{};
  std::string executor{};
  /// Caps its jobs and, under `docker+machine`, its machines.
  int limit = 0;
  /// In force when no section is. Its `rule` is that of the executor.
  IdleSettings idle{};
  std::vector<Section> sections{};
  /// `MaxBuilds` or `max_use_count`.
  int max_builds = 0;
  int max_growth_rate = 0;
  int capacity_per_instance = 1;
  int max_instances = 0;
  /// `scale_throttle`.
  int throttle_limit = 0;
  int throttle_burst = 0;

  std::string machine_name{};
  /// `MachineDriver` or `plugin`.
  std::string driver{};
  /// `MachineOptions`, each as `name=value` or `name`.
  std::vector<Secret> machine_options{};
  /// `plugin_config`, as JSON.
  Secret plugin_config{};
  /// The start of its token, which Runner puts in machine names and cache paths.
  Secret short_token{};
  Cache cache{};

  [[nodiscard]] bool counts_slots() const { return idle.rule == IdleRule::slots; }
  [[nodiscard]] int machine_limit() const { return counts_slots() ? max_instances : limit; }

  /// The highest idle target at any time of day, with `in_use` jobs running.
  [[nodiscard]] int most_idle(int in_use) const {
    int most = std::max(0, idle.target(in_use));
    for (const Section& section : sections) {
      if (!section.periods.empty()) most = std::max(most, section.idle.target(in_use));
    }
    return most;
  }

  [[nodiscard]] Timetable<IdleSettings> timetable() const {
    Timetable<IdleSettings> table{idle};
    for (const Section& section : sections) table.add(section.periods, section.zone, section.idle);
    return table;
  }
};

/// A setting that Runner accepts, but that does not do what it seems to.
struct Warning {
  unsigned line = 0;
  std::string key{};
  std::string message{};

  friend auto operator<=>(const Warning&, const Warning&) = default;
};

struct ConfigFile {
  /// The file's name, for messages.
  std::string source{};
  int concurrent = 1;
  std::vector<Runner> runners{};
  /// The names of those with other executors. They too share `concurrent`.
  std::vector<std::string> other_runners{};
  /// In order of line.
  std::vector<Warning> warnings{};

  [[nodiscard]] int most_jobs(const Runner& runner) const {
    std::int64_t jobs = concurrent;
    if (runner.limit > 0) jobs = std::min<std::int64_t>(jobs, runner.limit);
    if (runner.counts_slots() && runner.max_instances > 0) {
      jobs = std::min(jobs, std::int64_t{runner.max_instances} * runner.capacity_per_instance);
    }
    return static_cast<int>(jobs);
  }

  /// The most machines that `runner` reaches at any time, apart from those on their way out.
  [[nodiscard]] int most_machines(const Runner& runner) const {
    const int jobs = most_jobs(runner);
    const int machines = (jobs + runner.most_idle(jobs) - 1) / runner.capacity_per_instance + 1;
    return runner.machine_limit() > 0 ? std::min(machines, runner.machine_limit()) : machines;
  }
};

}  // namespace ebb::io::gitlab
