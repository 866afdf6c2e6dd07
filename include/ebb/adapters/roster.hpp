#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ebb/model/config.hpp"
#include "ebb/model/listing.hpp"

namespace ebb::adapters {

/// Compares the two sides' listings, for what neither adapter can tell alone.
///
/// A host that joins its scheduler under any name but its cloud id looks to the autoscaler like
/// one that never booted, and would be terminated with its jobs. `possible_alias` catches that.
class Roster {
 public:
  void see(const CloudListing& listing, const std::string& owner) {
    std::set<HostId> listed;
    for (const CloudHost& host : listing.hosts) {
      if (host.owner != owner) continue;
      listed.insert(host.id);
      Member& member = members_[host.id];
      member.pool = host.pool;
      member.launched_at = host.launched_at.value_or(long_ago);
      if (member.state == CloudState::terminated) continue;
      member.state = host.state;
      if (host.state == CloudState::terminated) departed_.push_back(host.id);
    }
    if (listing.coverage != Coverage::complete) return;
    std::erase_if(members_, [&](const auto& entry) {
      const auto& [id, member] = entry;
      if (listed.contains(id)) return false;
      if (member.dismissed && member.state != CloudState::terminated) departed_.push_back(id);
      return true;
    });
  }

  void see(const SchedulerListing& listing, Time now) {
    std::map<HostId, Time> strangers;
    if (listing.coverage != Coverage::complete) strangers = strangers_;
    for (const SchedulerHost& host : listing.hosts) {
      if (const auto member = members_.find(host.id); member != members_.end()) {
        proven_pools_.insert(member->second.pool);
      } else {
        const auto known = strangers_.find(host.id);
        strangers.emplace(host.id, known == strangers_.end() ? now : known->second);
      }
    }
    strangers_ = std::move(strangers);
  }

  /// A host in the scheduler that might be this one under another name: it is not known to be
  /// older, and no host of this one's pool has yet been seen on both sides.
  [[nodiscard]] std::optional<HostId> possible_alias(const HostId& host) const {
    const auto known = members_.find(host);
    const Member member = known == members_.end() ? Member{} : known->second;
    if (member.state == CloudState::stopped || proven_pools_.contains(member.pool) ||
        member.pool == StorageConfig::pool_name || strangers_.contains(host)) {
      return std::nullopt;
    }
    for (const auto& [stranger, first_seen] : strangers_) {
      if (first_seen >= member.launched_at) return stranger;
    }
    return std::nullopt;
  }

  /// The cloud has accepted the host's termination.
  void dismiss(const HostId& host) { members_[host].dismissed = true; }

  /// The hosts newly known to be gone. Absence counts only for one that was dismissed.
  [[nodiscard]] std::vector<HostId> take_departed() { return std::exchange(departed_, {}); }

 private:
  struct Member {
    std::string pool{};
    Time launched_at = long_ago;
    CloudState state = CloudState::pending;
    bool dismissed = false;
  };

  std::map<HostId, Member> members_;
  /// Hosts of the scheduler that are not ours by name, and when each was first listed.
  std::map<HostId, Time> strangers_;
  std::set<std::string> proven_pools_;
  std::vector<HostId> departed_;
};

}  // namespace ebb::adapters
