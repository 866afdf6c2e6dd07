#pragma once

#include <deque>
#include <string>
#include <variant>
#include <vector>

#include "ebb/adapters/ec2.hpp"
#include "ebb/adapters/program.hpp"
#include "ebb/adapters/roster.hpp"
#include "ebb/adapters/slurm.hpp"
#include "ebb/format.hpp"
#include "log.hpp"
#include "settings.hpp"
#include "signals.hpp"

namespace ebb::service {

/// Whichever adapter the settings chose. Once a stop is asked for it starts no further call, so a
/// long plan does not hold the daemon up.
template <class Program, class BuiltIn>
class Side {
 public:
  template <class Options>
  Side(const std::variant<adapters::Command, Options>& settings, adapters::Roster& roster)
      : roster_{roster},
        adapter_{settings.index() == 0 ? Adapter{Program{std::get<0>(settings)}}
                                       : Adapter{BuiltIn{std::get<1>(settings)}}} {}

  [[nodiscard]] std::vector<Event> poll() {
    return call(std::vector<Event>{}, [](auto& backend) {
      if constexpr (EventSource<decltype(backend)>) {
        return backend.poll();
      } else {
        return std::vector<Event>{};
      }
    });
  }

 protected:
  template <class Result>
  [[nodiscard]] Result call(const Result& if_stopping, auto use) {
    return is_stop_pending() ? if_stopping : std::visit(use, adapter_);
  }

  [[nodiscard]] Outcome act(auto use) {
    return call(Outcome::refused(Scope::call, "ebbd is stopping"), use);
  }

  template <class Listing>
  [[nodiscard]] Listing take_listing(Health& health, const auto&... arguments) {
    return call(Listing{}, [&](auto& backend) {
      Listing listing = backend.list(arguments...);
      health.report(backend.problem());
      return listing;
    });
  }

  [[nodiscard]] adapters::Roster& roster() const { return roster_; }

 private:
  using Adapter = std::variant<Program, BuiltIn>;

  adapters::Roster& roster_;
  Adapter adapter_;
};

class CloudSide : public Side<adapters::ProgramCloud, adapters::Ec2Cloud> {
 public:
  using Side::Side;

  [[nodiscard]] Outcome launch(const Launch& launch) {
    return act([&](auto& cloud) { return cloud.launch(launch); });
  }
  [[nodiscard]] Outcome terminate(const HostId& host) {
    Outcome outcome = destroy(host, [&](auto& cloud) { return cloud.terminate(host); });
    if (outcome.status == Outcome::Status::done) roster().dismiss(host);
    return outcome;
  }
  [[nodiscard]] Outcome stop(const HostId& host) {
    return destroy(host, [&](auto& cloud) { return cloud.stop(host); });
  }
  [[nodiscard]] Outcome resume(const HostId& host) {
    return act([&](auto& cloud) { return cloud.resume(host); });
  }

  [[nodiscard]] CloudListing list(const std::string& owner) {
    auto listing = take_listing<CloudListing>(health_, owner);
    roster().see(listing, owner);
    return listing;
  }

 private:
  [[nodiscard]] Outcome destroy(const HostId& host, auto use) {
    const auto alias = roster().possible_alias(host);
    if (!alias) return act(use);
    return Outcome::refused(
        Scope::call,
        fmt::format("it may be the scheduler's {}; a host must join under its cloud id",
                    io::excerpt(alias->text())));
  }

  Health health_{"listing the cloud"};
};

class SchedulerSide : public Side<adapters::ProgramScheduler, adapters::SlurmScheduler> {
 public:
  using Side::Side;

  [[nodiscard]] Outcome cordon(const HostId& host) {
    return act([&](auto& scheduler) { return scheduler.cordon(host); });
  }
  [[nodiscard]] Outcome uncordon(const HostId& host) {
    return act([&](auto& scheduler) { return scheduler.uncordon(host); });
  }

  [[nodiscard]] SchedulerListing list() {
    auto listing = take_listing<SchedulerListing>(health_);
    roster().see(listing, adapters::wall_clock());
    return listing;
  }

  /// Clears the scheduler of hosts that are gone, a few at a time so that scaling does not wait.
  void forget_departed() {
    constexpr int most_at_once = 20;
    constexpr int most_tries = 30;
    for (HostId& host : roster().take_departed()) departed_.push_back({std::move(host)});
    for (int calls = 0; calls < most_at_once && !departed_.empty(); ++calls) {
      Departed next = std::move(departed_.front());
      departed_.pop_front();
      const Outcome outcome = act([&](auto& scheduler) { return scheduler.forget(next.host); });
      if (outcome.status == Outcome::Status::done) continue;
      if (++next.tries < most_tries) {
        departed_.push_back(std::move(next));
      } else {
        log(fmt::format("gave up removing {} from the scheduler: {}", next.host.text(), outcome));
      }
      return;
    }
  }

 private:
  struct Departed {
    HostId host{};
    int tries = 0;
  };

  Health health_{"listing the scheduler"};
  std::deque<Departed> departed_;
};

}  // namespace ebb::service
