#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ebb/fleet/host.hpp"
#include "ebb/model/listing.hpp"

/// The bookkeeping behind the hosts and jobs that policies see.
namespace ebb::detail {

struct Pool;
struct ManagedHost;

enum class JobState : std::uint8_t {
  /// No pool can hold it.
  unroutable,
  queued,
  held,
  /// Passed over by the scheduler beside room that fits it.
  stuck,
  reserved,
  running,
  /// Kept for a while, so that late news cannot revive it.
  ended,
};

struct ManagedJob {
  // What a listing reads and writes comes first.
  JobId id{};
  Sequence listed_in{};
  Time listed_at = long_ago;
  Sequence news{};
  /// Null for a job that runs on a host which is not ours.
  ManagedHost* host = nullptr;
  JobState state = JobState::unroutable;
  /// False if an event has given no more than its id.
  bool described = true;

  /// The last news of the ended job whose id it has taken over.
  Sequence earlier_run_news{};
  Resources needs{};
  JobKeys keys{};
  std::optional<Duration> estimate{};
  bool open_ended = false;
  Pool* pool = nullptr;
  Time queued_at{};
  /// When it entered `state`.
  Time since{};
  /// Known only if the start was seen or listed, and forgotten once the run is learned.
  std::optional<Time> started_at{};
  int times_stuck = 0;
  std::optional<std::size_t> among_live{};
};

enum class SchedulerState : std::uint8_t { unregistered, open, cordoned };

/// What we want of a host.
enum class Intent : std::uint8_t { serve, drain, stop, terminate };

/// The latest action sent about a host.
struct Order {
  Verb verb = Verb::launch;
  Outcome::Status status = Outcome::Status::done;
  Sequence planned{};
  Time sent_at = long_ago;

  [[nodiscard]] bool is(Verb what, Outcome::Status how) const {
    return verb == what && status == how;
  }
};

struct ManagedHost : Host {
  Pool* pool = nullptr;
  /// Position in its pool's offers.
  std::size_t offer = 0;
  /// In step with `jobs`.
  std::vector<ManagedJob*> job_records{};
  std::vector<Time> failures{};
  std::optional<HostId> parent{};
  std::vector<ManagedHost*> attached{};

  CloudState cloud = CloudState::pending;
  Sequence cloud_news{};
  Sequence cloud_listed_in{};
  /// The first of an unbroken series of complete cloud listings that lacked it.
  std::optional<Time> missing_since{};
  /// Until then the cloud's listings may not show our last launch, stop or resume.
  Time cloud_settles_at = long_ago;

  SchedulerState scheduler = SchedulerState::unregistered;
  Sequence scheduler_news{};
  Sequence scheduler_listed_in{};
  /// The scheduler says that it has work, without listing any.
  bool busy = false;
  /// Empty once it has registered.
  std::optional<Time> booting_since{};
  Time unregistered_since{};
  /// Until then the scheduler may still show an earlier cordon, or act on an earlier uncordon.
  Time scheduler_settles_at = long_ago;

  Intent intent = Intent::serve;
  Order order{};
  /// Why it is draining, and since when.
  Reason cause{};
  Time draining_since{};
  /// It was cordoned or stopped while healthy, and we may have it back.
  bool surplus = false;
  std::optional<Sequence> cordon_confirmed{};
  /// An unregistered host's cordon may well be refused. It is tried in case the host turns up.
  std::optional<Sequence> cordon_answered{};
  /// The latest scheduler listing proves that terminating it kills no job.
  bool proven_idle = false;
  bool reported_lost = false;
  /// The last plan that had an action for it.
  std::uint64_t planned_in = 0;

  /// Its place in the pool's `RoomIndex`.
  struct Slot {
    std::size_t bucket = 0;
    std::size_t position = 0;
  };
  std::optional<Slot> slot{};

  [[nodiscard]] bool has_work() const { return !jobs.empty() || busy || !attached.empty(); }
};

}  // namespace ebb::detail
