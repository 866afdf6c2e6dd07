#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "ebb/control/backend.hpp"

namespace ebb {

/// What a `Controller` needs of an autoscaler. Every `BasicAutoscaler` has it.
template <class A>
concept Plans = requires(A scaler, Time now, const ListingTicket& ticket, const Action& action) {
  scaler.observe(Event{});
  scaler.sync(scaler.begin_listing(now), CloudListing{});
  scaler.sync(ticket, SchedulerListing{});
  { scaler.plan(now) } -> std::same_as<Plan>;
  { scaler.commit(action, now) } -> std::same_as<bool>;
  scaler.record(action, Outcome{}, now);
};

template <class Now>
concept TellsTime = requires(Now clock) {
  { clock() } -> std::convertible_to<Time>;
};

struct ControllerOptions {
  /// Between full listings. Empty means a minute if the scheduler has `poll`, and otherwise none.
  std::optional<Duration> list_interval{};
  /// List and plan, but act on nothing.
  bool dry_run = false;
  /// Runs once a launch is recorded and before it is sent: the place to save state. Returning
  /// false, or throwing, calls the launch off.
  std::function<bool(const Launch&)> before_launch{};
};

struct TickReport {
  struct Step {
    Action action{};
    /// Empty in a dry run.
    std::optional<Outcome> outcome{};
  };

  std::vector<Step> steps{};
  std::vector<Notice> notices{};
};

/// Drives an autoscaler against a cloud and a scheduler, all three of which must outlive it.
///
/// One thread at a time may call `tick`. Any thread may call the rest, adapters included: the lock
/// is never held across a call to an adapter.
template <Plans A, Cloud C, Scheduler S>
class Controller {
 public:
  Controller(A& scaler, C& cloud, S& scheduler, ControllerOptions options = {})
      : scaler_{scaler}, cloud_{cloud}, scheduler_{scheduler}, options_{std::move(options)} {}

  /// Gives `use` the autoscaler, under the lock.
  template <std::invocable<A&> Use>
  auto with_autoscaler(Use use) {
    const std::scoped_lock lock{mutex_};
    return use(scaler_);
  }

  template <std::convertible_to<Event> What>
  void observe(const What& event) {
    with_autoscaler([&](A& scaler) { scaler.observe(event); });
  }

  template <class... Filter>
  [[nodiscard]] std::optional<HostId> place(const Job& job, Time now, Filter... allowed) {
    return with_autoscaler([&](A& scaler) { return scaler.place(job, now, allowed...); });
  }

  /// Catches up, plans and acts. It plans again at once when an outcome opens a next step, such as
  /// another offering after a refusal, or the termination of a host that it has just cordoned.
  ///
  /// It reads `clock` around every call to an adapter, so that a slow call shortens no timeout.
  template <TellsTime Now>
  TickReport tick(Now clock) {
    constexpr int most_rounds = 8;
    TickReport report;
    poll(cloud_);
    poll(scheduler_);
    bool fresh = is_listing_due(clock());
    if (fresh) list(clock());
    for (int round = 0, listings = 0; round < most_rounds; ++round) {
      Plan plan = with_autoscaler([&](A& scaler) { return scaler.plan(clock()); });
      keep_notices(plan, report);
      const bool destroys = std::ranges::any_of(plan.actions, destroys_a_host);
      if ((destroys || plan.wants_listing) && !fresh && listings++ < 2) {
        list(clock());
        fresh = true;
        continue;
      }
      if (!fresh) std::erase_if(plan.actions, destroys_a_host);
      if (!carry_out(plan, clock, report)) break;
      fresh = false;
    }
    return report;
  }

  /// For adapters that answer at once, as in a test or a simulation.
  TickReport tick(Time now) {
    return tick([now] { return now; });
  }

 private:
  [[nodiscard]] static bool destroys_a_host(const Action& action) {
    return is_destructive(action.verb);
  }

  template <class Backend>
  void poll(Backend& backend) {
    if constexpr (EventSource<Backend>) {
      std::vector<Event> events;
      detail::attempt([&] { events = backend.poll(); },
                      [this](const char*) { last_listed_ = long_ago; });
      for (const Event& event : events) observe(event);
    }
  }

  [[nodiscard]] bool is_listing_due(Time now) const {
    const Duration usual = std::chrono::minutes{EventSource<S> ? 1 : 0};
    return now < last_listed_ || now - last_listed_ >= options_.list_interval.value_or(usual);
  }

  void list(Time now) {
    last_listed_ = now;
    const ListingTicket ticket =
        with_autoscaler([now](A& scaler) { return scaler.begin_listing(now); });
    const std::string owner = with_autoscaler([](A& scaler) { return scaler.owner(); });
    const auto sync = [&](const auto& listing) {
      with_autoscaler([&](A& scaler) { scaler.sync(ticket, listing); });
    };
    detail::attempt([&] { sync(cloud_.list(owner)); }, [&](const char*) { sync(CloudListing{}); });
    detail::attempt([&] { sync(scheduler_.list()); },
                    [&](const char*) { sync(SchedulerListing{}); });
  }

  /// Notices about a job or a host are given once. The rest describe the present, so only the
  /// last plan's are kept.
  static void keep_notices(Plan& plan, TickReport& report) {
    std::erase_if(report.notices, [](const Notice& notice) { return !notice.job && !notice.host; });
    for (Notice& notice : plan.notices) report.notices.push_back(std::move(notice));
  }

  /// Returns whether it is worth planning again.
  template <TellsTime Now>
  bool carry_out(Plan& plan, Now& clock, TickReport& report) {
    bool opened_a_step = false;
    for (Action& action : plan.actions) {
      if (options_.dry_run) {
        report.steps.push_back({std::move(action)});
        continue;
      }
      if (!with_autoscaler([&](A& scaler) { return scaler.commit(action, clock()); })) continue;
      Outcome outcome = is_called_off(action)
                            ? Outcome::refused(Scope::call, "called off before it was sent")
                            : send(action, cloud_, scheduler_);
      with_autoscaler([&](A& scaler) { scaler.record(action, outcome, clock()); });
      opened_a_step = opened_a_step || opens_a_step(action, outcome);
      report.steps.push_back({std::move(action), std::move(outcome)});
    }
    return opened_a_step;
  }

  [[nodiscard]] static bool opens_a_step(const Action& action, const Outcome& outcome) {
    if (outcome.status == Outcome::Status::unknown) return false;
    if (action.verb == Verb::launch) {
      return action.launch.role == Role::storage || std::ssize(outcome.hosts) < action.launch.count;
    }
    const bool done = outcome.status == Outcome::Status::done;
    return action.verb == Verb::cordon ? done : !done && !is_destructive(action.verb);
  }

  [[nodiscard]] bool is_called_off(const Action& action) const {
    if (action.verb != Verb::launch || !options_.before_launch) return false;
    bool allowed = false;
    detail::attempt([&] { allowed = options_.before_launch(action.launch); }, [](const char*) {});
    return !allowed;
  }

  A& scaler_;
  C& cloud_;
  S& scheduler_;
  ControllerOptions options_;
  std::mutex mutex_;
  Time last_listed_ = long_ago;
};

}  // namespace ebb
