#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ebb/model/job.hpp"
#include "ebb/model/offering.hpp"

namespace ebb {

/// Only a `complete` listing proves that something is absent.
enum class Coverage : std::uint8_t {
  /// Nothing can be trusted. This is the default, so a forgotten field is never an empty fleet.
  failed,
  /// It may be older than the request, as from a cache. It is used only to find unknown hosts.
  stale,
  /// What it holds is current, but a page or a zone is missing.
  partial,
  complete,
};

/// Marks the moment just before a listing was requested.
struct ListingTicket {
  Sequence sequence{};
  Time requested_at{};
};

enum class CloudState : std::uint8_t { pending, running, stopping, stopped, terminated };

/// A host as the cloud sees it. `owner`, `pool`, `token` and `parent` echo its `Launch`.
struct CloudHost {
  HostId id{};
  std::string owner{};
  /// May be empty when the cluster has one pool.
  std::string pool{};
  /// The type may be empty when the pool has one.
  Offering offering{};
  std::string token{};
  CloudState state = CloudState::running;
  std::optional<Time> launched_at{};
  std::optional<HostId> parent{};
};

struct CloudListing {
  Coverage coverage = Coverage::failed;
  std::vector<CloudHost> hosts{};
};

/// A host that is registered with the scheduler.
struct SchedulerHost {
  HostId id{};
  bool cordoned = false;
  /// Set by a scheduler that knows the host has work but cannot list it.
  bool busy = false;
};

/// A job that has not finished. With a host, it is running there or assigned to it.
struct SchedulerJob {
  Job job{};
  std::optional<HostId> host{};
  /// When it started or, with no host, when it was queued. Empty means just now.
  std::optional<Time> since{};
  bool held = false;
};

struct SchedulerListing {
  Coverage coverage = Coverage::failed;
  std::vector<SchedulerHost> hosts{};
  std::vector<SchedulerJob> jobs{};
  /// It lists only the jobs on its hosts. Events alone then keep the queue up to date.
  bool omits_queue = false;
};

}  // namespace ebb
