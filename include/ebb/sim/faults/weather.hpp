#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "ebb/model/time.hpp"
#include "ebb/sim/random.hpp"

namespace ebb::sim::faults {

enum class Fault : std::uint8_t {
  // Of any call that acts.
  throttled,
  lost_request,
  lost_reply,
  /// It takes effect some time after the caller has given up on it.
  late_request,
  slow_call,
  /// Whatever was lost or failed is reported by an exception.
  throws,

  // Of one kind of call.
  sold_out,
  short_launch,
  launch_without_ids,
  /// It is accepted, and nothing happens.
  ignored_terminate,
  busy_cordon_refused,
  uncordon_refused,
  job_at_cordon,

  // Of listings.
  cloud_listing_fails,
  cloud_listing_is_partial,
  cloud_listing_is_stale,
  cloud_listing_trails,
  cloud_listing_omits,
  scheduler_listing_fails,
  scheduler_listing_is_partial,
  scheduler_listing_is_stale,
  scheduler_listing_trails,
  scheduler_listing_omits,

  // Of events, and of replies and listings on their way to a caller that does not wait for them.
  lost_message,
  poll_fails,
  late_message,
  repeated_message,

  // Of each launch.
  never_boots,
  boots_late,

  // Of some host or job, each minute.
  host_vanishes,
  host_drops_out,
  host_fails_a_job,
  host_reclaimed,
  host_stopped_by_another,
  host_cordoned_by_another,
  job_held,
  job_passed_over,

  // Of the autoscaler's own process, each minute.
  clock_jumps,
  crash,
  /// Of each restart.
  saved_state_lost,
  /// Of each call: the process dies just before or just after it.
  crash_in_a_call,
};

inline constexpr std::size_t fault_count = static_cast<std::size_t>(Fault::crash_in_a_call) + 1;

/// Decides which faults strike. It starts calm.
class Weather {
 public:
  explicit Weather(std::uint64_t seed) : random{seed} {}

  bool strikes(Fault fault, double exposure = 1) {
    const auto index = static_cast<std::size_t>(fault);
    const bool forced = forced_[index] > 0;
    if (forced) --forced_[index];
    const bool struck = forced || (odds_[index] > 0 && random.chance(odds_[index] * exposure));
    strikes_[index] += struck ? 1 : 0;
    return struck;
  }

  void set(Fault fault, double odds) { odds_[static_cast<std::size_t>(fault)] = odds; }
  void force(Fault fault, int times = 1) { forced_[static_cast<std::size_t>(fault)] = times; }
  void calm() {
    odds_ = {};
    forced_ = {};
  }

  /// Leaves most faults out, so that the rest get far enough to meet, and makes a few constant.
  void change() {
    const double share = pick({0.1, 0.3, 0.6});
    for (double& odds : odds_) odds = random.chance(share) ? pick({.03, .1, .1, .3, .3, 1.}) : 0;
    // Too much of these leaves nothing for the others to do.
    for (const Fault rare : {Fault::crash, Fault::clock_jumps, Fault::host_vanishes}) {
      odds_[static_cast<std::size_t>(rare)] /= 2;
    }
    odds_[static_cast<std::size_t>(Fault::crash_in_a_call)] /= 10;
  }

  template <class T>
  [[nodiscard]] T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  [[nodiscard]] std::size_t below(std::size_t count) { return random.next() % count; }
  [[nodiscard]] Duration up_to(Duration longest) {
    return Duration{random.between(0, static_cast<int>(longest.count()))};
  }

  /// How often each fault has struck.
  [[nodiscard]] const std::array<int, fault_count>& tally() const { return strikes_; }

  Random random;

 private:
  std::array<double, fault_count> odds_{};
  std::array<int, fault_count> forced_{};
  std::array<int, fault_count> strikes_{};
};

}  // namespace ebb::sim::faults
