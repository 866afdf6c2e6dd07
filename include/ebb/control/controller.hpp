#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <exception>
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

struct ControllerOptions {
  /// Between full listings. Empty means a minute if the scheduler has `poll`, and otherwise none.
  std::optional<Duration> list_interval{};
  /// List and plan, but act on nothing.
  bool dry_run = false;
  /// Runs once a launch is recorded and before it is sent: the place to save state. Returning
  /// false calls the launch off.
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
  TickReport tick(Time now) {
    constexpr int most_rounds = 8;
    TickReport report;
    poll(cloud_);
    poll(scheduler_);
    bool fresh = is_listing_due(now);
    if (fresh) list(now);
    for (int round = 0, listings = 0; round < most_rounds; ++round) {
      Plan plan = with_autoscaler([now](A& scaler) { return scaler.plan(now); });
      keep_notices(plan, report);
      const bool destroys = std::ranges::any_of(plan.actions, is_destructive, &Action::verb);
      if ((destroys || plan.wants_listing) && !fresh && listings++ < 2) {
        list(now);
        fresh = true;
        continue;
      }
      if (!fresh)
        std::erase_if(plan.actions,
                      [](const Action& action) { return is_destructive(action.verb); });
      if (!carry_out(plan, now, report)) break;
      fresh = false;
    }
    return report;
  }

 private:
  /// An adapter that throws has done something unknown.
  template <class Call, class Otherwise>
  static void attempt(Call call, [[maybe_unused]] Otherwise otherwise) {
#ifdef __cpp_exceptions
    try {
      call();
    } catch (const std::exception& error) {
      otherwise(error.what());
    } catch (...) {
      otherwise("the adapter threw");
    }
#else
    call();
#endif
  }

  template <class Backend>
  void poll(Backend& backend) {
    if constexpr (EventSource<Backend>) {
      std::vector<Event> events;
      attempt([&] { events = backend.poll(); }, [this](const char*) { last_listed_ = long_ago; });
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
    attempt([&] { sync(cloud_.list(owner)); }, [&](const char*) { sync(CloudListing{}); });
    attempt([&] { sync(scheduler_.list()); }, [&](const char*) { sync(SchedulerListing{}); });
  }

  /// Notices about a job or a host are given once. The rest describe the present, so only the
  /// last plan's are kept.
  static void keep_notices(Plan& plan, TickReport& report) {
    std::erase_if(report.notices, [](const Notice& notice) { return !notice.job && !notice.host; });
    for (Notice& notice : plan.notices) report.notices.push_back(std::move(notice));
  }

  /// Returns whether it is worth planning again.
  bool carry_out(Plan& plan, Time now, TickReport& report) {
    bool opened_a_step = false;
    for (Action& action : plan.actions) {
      if (options_.dry_run) {
        report.steps.push_back({std::move(action)});
        continue;
      }
      if (!with_autoscaler([&](A& scaler) { return scaler.commit(action, now); })) continue;
      Outcome outcome;
      attempt([&] { outcome = send(action); },
              [&](const char* what) { outcome = Outcome::unknown(what); });
      with_autoscaler([&](A& scaler) { scaler.record(action, outcome, now); });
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

  Outcome send(const Action& action) {
    switch (action.verb) {
      case Verb::launch:
        if (options_.before_launch && !options_.before_launch(action.launch)) {
          return Outcome::refused(Scope::call, "called off before it was sent");
        }
        return cloud_.launch(action.launch);
      case Verb::cordon:
        return scheduler_.cordon(action.host);
      case Verb::uncordon:
        return scheduler_.uncordon(action.host);
      case Verb::terminate:
        return cloud_.terminate(action.host);
      case Verb::stop:
      case Verb::resume:
        break;
    }
    if constexpr (StoppableCloud<C>) {
      return action.verb == Verb::stop ? cloud_.stop(action.host) : cloud_.resume(action.host);
    } else {
      return Outcome::refused(Scope::everything, "this cloud cannot stop hosts");
    }
  }

  A& scaler_;
  C& cloud_;
  S& scheduler_;
  ControllerOptions options_;
  std::mutex mutex_;
  Time last_listed_ = long_ago;
};

}  // namespace ebb
