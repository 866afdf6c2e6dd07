#pragma once

#include <chrono>
#include <map>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "ebb/model/event.hpp"
#include "ebb/model/listing.hpp"

namespace ebb::adapters {

/// Runtimes are learned from finish events. This makes them for a scheduler that only lists.
class RunningJobs {
 public:
  /// Adds to `events` a finish, halfway since it was last seen, for each job that has left a host
  /// without one.
  void update(const SchedulerListing& listing, Time now, std::vector<Event>& events) {
    for (const Event& event : events) {
      if (const auto* finished = std::get_if<JobFinished>(&event)) running_.erase(finished->job);
    }
    if (listing.coverage < Coverage::partial) return;
    std::map<JobId, Sighting> unlisted = std::exchange(running_, {});
    for (const SchedulerJob& listed : listing.jobs) {
      unlisted.erase(listed.job.id);
      if (listed.host) running_[listed.job.id] = {*listed.host, now};
    }
    std::set<HostId> hosts;
    for (const SchedulerHost& host : listing.hosts) hosts.insert(host.id);
    for (const auto& [id, last] : unlisted) {
      const Duration unseen = now - last.at;
      if (listing.coverage == Coverage::complete && hosts.contains(last.host)) {
        if (unseen <= longest_gap) events.emplace_back(JobFinished{id, last.at + unseen / 2});
      } else if (listing.coverage == Coverage::partial || unseen <= longest_absence) {
        running_[id] = last;
      }
    }
  }

  /// Those last seen on a host, and not known to have ended.
  [[nodiscard]] std::vector<JobId> ids() const {
    std::vector<JobId> all;
    all.reserve(running_.size());
    for (const auto& [id, last] : running_) all.push_back(id);
    return all;
  }

 private:
  /// Past this, a guess at the end would teach more error than fact.
  static constexpr Duration longest_gap = std::chrono::minutes{2};
  /// How long a job is remembered once its host has left the listings too.
  static constexpr Duration longest_absence = std::chrono::hours{1};

  struct Sighting {
    HostId host{};
    Time at{};
  };

  std::map<JobId, Sighting> running_;
};

}  // namespace ebb::adapters
