#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ebb/model/id.hpp"
#include "ebb/model/money.hpp"
#include "ebb/model/offering.hpp"
#include "ebb/model/reason.hpp"
#include "ebb/model/resources.hpp"

namespace ebb {

/// Settings for the backend alone. They may be secret, so ebb never prints or saves them.
using LaunchOptions = std::vector<std::pair<std::string, std::string>>;

/// A request for hosts. The backend tags them with `owner`, `pool`, `token` and `parent` in the
/// launch call itself, and launches no more when it sees a token again.
struct Launch {
  std::string token{};
  std::string owner{};
  std::string pool{};
  Role role = Role::compute;
  Offering offering{};
  /// Of one host.
  Resources capacity{};
  Money hourly_price{};
  int count = 1;
  /// The storage host to attach to.
  std::optional<HostId> parent{};
  LaunchOptions options{};

  friend bool operator==(const Launch&, const Launch&) = default;
};

enum class Verb : std::uint8_t { launch, cordon, uncordon, terminate, stop, resume };

[[nodiscard]] constexpr bool is_destructive(Verb verb) {
  return verb == Verb::terminate || verb == Verb::stop;
}

struct Action {
  Verb verb = Verb::launch;
  /// For every verb but `launch`.
  HostId host{};
  /// For `launch`.
  Launch launch{};
  Reason reason{};
  /// Tells the reply to this action from a late reply to an earlier one.
  Sequence planned{};

  friend bool operator==(const Action&, const Action&) = default;
};

/// How far a refusal reaches, and so how much is worth not trying for a while.
enum class Scope : std::uint8_t {
  /// This call only, as when throttled, or when a busy host cannot be cordoned.
  call,
  /// One type in one zone and market is sold out.
  offering,
  type,
  zone,
  market,
  /// Every launch fails, as on a quota; or this scheduler can never undo a cordon.
  everything,
};

/// What came of an action.
struct Outcome {
  enum class Status : std::uint8_t { unknown, done, refused };

  Status status = Status::unknown;
  /// The hosts that a launch made, which may be fewer than were asked for.
  std::vector<HostId> hosts{};
  /// Of the refusal, or of whatever cut a launch short.
  Scope scope = Scope::call;
  /// For logs. It must hold no secret.
  std::string message{};

  [[nodiscard]] static Outcome done(std::vector<HostId> hosts = {}) {
    return {Status::done, std::move(hosts), Scope::offering};
  }
  /// The action certainly had no effect.
  [[nodiscard]] static Outcome refused(Scope scope = Scope::call, std::string message = {}) {
    return {Status::refused, {}, scope, std::move(message)};
  }
  /// It may have had its effect, or may still, as after a timeout.
  [[nodiscard]] static Outcome unknown(std::string message = {}) {
    return {Status::unknown, {}, Scope::call, std::move(message)};
  }
};

/// Something that an operator should know. Those about a job or a host are given once.
struct Notice {
  enum class Kind : std::uint8_t {
    job_fits_no_pool,
    job_stuck,
    host_lost,
    cloud_view_incomplete,
    scheduler_view_incomplete,
    at_limit,
    no_capacity,
    target_unreachable,
    /// After a start with no saved launches, half of what the limits leave is unused for a while.
    holding_back,
  };

  Kind kind{};
  std::string pool{};
  std::optional<HostId> host{};
  std::optional<JobId> job{};

  friend bool operator==(const Notice&, const Notice&) = default;
};

struct Plan {
  std::vector<Action> actions{};
  std::vector<Notice> notices{};
  /// Something is waiting on fresh listings, such as a drained host that could then go.
  bool wants_listing = false;
};

}  // namespace ebb
