#pragma once

#include <fmt/core.h>

#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ebb/adapters/process.hpp"
#include "ebb/adapters/redaction.hpp"
#include "ebb/adapters/running_jobs.hpp"
#include "ebb/adapters/wall_clock.hpp"
#include "ebb/control/backend.hpp"
#include "ebb/io/json.hpp"
#include "ebb/model/error.hpp"

/// Backends that are the user's own programs. Each call runs the program with a verb as its last
/// argument and a JSON object as its input, and reads one from its output: see docs/programs.md.
namespace ebb::adapters {
namespace detail {

class Program {
 public:
  explicit Program(Command command) : command_{std::move(command)} {
    require_valid(command_.arguments.empty() ? Problems{{"command", "must name a program"}}
                                             : Problems{});
  }

  /// The events that listings have carried since the last poll.
  [[nodiscard]] std::vector<Event> poll() { return std::exchange(events_, {}); }

  /// Why the last listing was not complete.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 protected:
  /// Only a program that never started has certainly done nothing.
  [[nodiscard]] Outcome act(const char* verb, const io::Json& request,
                            const Secrets& secrets = {}) const {
    ProcessResult result = call(verb, request);
    if (result.status == ProcessResult::Status::not_started) {
      return Outcome::refused(Scope::call, std::move(result.problem));
    }
    if (!result.succeeded()) return Outcome::unknown(std::move(result.problem));
    try {
      Outcome outcome = io::parse_json(std::move(result.output), "reply", io::read_outcome);
      outcome.message = redacted(outcome.message, secrets);
      return outcome;
    } catch (const io::InputError& error) {
      // The complaint quotes part of the reply, and part of a secret cannot be recognised.
      return Outcome::unknown(secrets.empty() ? error.what() : "the reply is not an outcome");
    }
  }

  [[nodiscard]] Outcome order(const char* verb, const HostId& host) const {
    return act(verb, io::Json{{"host", host.text()}});
  }

  void keep(std::vector<Event> events) {
    events_.insert(events_.end(), std::move_iterator{events.begin()},
                   std::move_iterator{events.end()});
  }

  /// The listing, and the events that came with it.
  template <class Listing>
  [[nodiscard]] std::pair<Listing, std::vector<Event>> list_with(Listing (*read)(const io::Table&),
                                                                 const io::Json& request) {
    ProcessResult result = call("list", request);
    problem_ = result.problem;
    if (!result.succeeded()) return {};
    if (result.output.empty()) {
      problem_ = "the program printed nothing";
      return {};
    }
    try {
      auto both = io::parse_json(std::move(result.output), "reply", [read](const io::Table& reply) {
        return std::pair{read(reply), io::read_events(reply)};
      });
      if (const Coverage coverage = both.first.coverage; coverage != Coverage::complete) {
        problem_ = fmt::format("the program calls its listing {}", io::name_of(coverage));
      }
      return both;
    } catch (const io::InputError& error) {
      problem_ = error.what();
      return {};
    }
  }

 private:
  [[nodiscard]] ProcessResult call(const char* verb, const io::Json& request) const {
    Command command = command_;
    command.arguments.emplace_back(verb);
    return run(command, io::json_line(request));
  }

  Command command_;
  std::vector<Event> events_;
  std::string problem_;
};

}  // namespace detail

class ProgramCloud : public detail::Program {
 public:
  using Program::Program;

  [[nodiscard]] Outcome launch(const Launch& launch) {
    return act("launch", io::launch_request(launch), secrets_in(launch.options));
  }
  [[nodiscard]] Outcome terminate(const HostId& host) { return order("terminate", host); }
  [[nodiscard]] Outcome stop(const HostId& host) { return order("stop", host); }
  [[nodiscard]] Outcome resume(const HostId& host) { return order("resume", host); }

  [[nodiscard]] CloudListing list(const std::string& owner) {
    auto [listing, events] = list_with(io::read_cloud_listing, {{"owner", owner}});
    keep(std::move(events));
    return std::move(listing);
  }
};

/// It hears of jobs only through listings, so give its `Controller` a `list_interval` of zero.
class ProgramScheduler : public detail::Program {
 public:
  using Program::Program;

  [[nodiscard]] Outcome cordon(const HostId& host) {
    Outcome outcome = act("cordon", {{"host", host.text()}, {"again", cordoned_.contains(host)}});
    if (outcome.status == Outcome::Status::done) cordoned_.insert(host);
    return outcome;
  }
  [[nodiscard]] Outcome uncordon(const HostId& host) {
    cordoned_.erase(host);
    return order("uncordon", host);
  }
  /// Lets the program remove what is left of a host that is gone.
  [[nodiscard]] Outcome forget(const HostId& host) {
    cordoned_.erase(host);
    return order("forget", host);
  }

  /// The request says what was running and what we cordoned, so a program needs no state.
  [[nodiscard]] SchedulerListing list() {
    const std::vector<HostId> cordoned{cordoned_.begin(), cordoned_.end()};
    auto [listing, events] =
        list_with(io::read_scheduler_listing,
                  {{"running", io::as_json(running_.ids())}, {"cordoned", io::as_json(cordoned)}});
    running_.update(listing, wall_clock(), events);
    keep(std::move(events));
    return std::move(listing);
  }

 private:
  RunningJobs running_;
  std::set<HostId> cordoned_;
};

static_assert(StoppableCloud<ProgramCloud> && EventSource<ProgramCloud>);
static_assert(Scheduler<ProgramScheduler> && EventSource<ProgramScheduler>);

}  // namespace ebb::adapters
