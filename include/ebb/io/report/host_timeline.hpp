#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "ebb/control/controller.hpp"
#include "ebb/sim/happening.hpp"

namespace ebb::io::report {

struct TimelineLimits {
  int rows = 60;
  std::size_t spans = 15'000;
};

/// What each compute host of a replay was doing, and why. It keeps the latest spans of the lowest
/// rows, but counts the causes of every drain.
class HostTimeline {
 public:
  enum class State : std::uint8_t { booting, busy, empty, draining, stopped, gone };

  struct Span {
    std::int64_t host = 0;
    /// A host takes the lowest that is free, and keeps it for life.
    int row = 0;
    State state{};
    /// The same as `state` if the timeline ended first.
    State next{};
    Time from{};
    Time until{};
    /// Of the action that began it, if one did.
    std::optional<Reason> reason{};

    [[nodiscard]] bool was_reopened() const { return state == State::draining && next < state; }
  };

  struct Drains {
    std::int64_t count = 0;
    std::int64_t reopened = 0;
    Duration total{};
  };

  HostTimeline(Time from, Time until, TimelineLimits limits = {})
      : from_{from}, until_{until}, whole_from_{from}, limits_{limits} {}

  void note(const sim::Happening& happening) {
    const sim::Machine* host = happening.host;
    if (!host || host->launch.role != Role::compute || happening.time > until_) return;
    unexplained_.push_back({happening.time, host->id, state_of(*host), verb_of(happening.kind)});
  }

  /// A tick gives its reasons only after its actions have had their effects.
  void explain(const TickReport& tick) {
    std::map<std::pair<std::int64_t, Verb>, Reason> reasons;
    for (const auto& [action, outcome] : tick.steps) {
      reasons[{action.host.number(), action.verb}] = action.reason;
      if (!outcome) continue;
      for (const HostId& host : outcome->hosts)
        reasons[{host.number(), action.verb}] = action.reason;
    }
    for (const Change& change : unexplained_) {
      const auto found = change.verb ? reasons.find({change.host, *change.verb}) : reasons.end();
      apply(change, found == reasons.end() ? std::nullopt : std::optional{found->second});
    }
    unexplained_.clear();
  }

  /// Ends the spans of the hosts that are left.
  void finish() {
    explain({});
    for (const auto& [host, span] : std::exchange(open_, {})) close(span, span.state, until_);
  }

  /// In the order that they ended.
  [[nodiscard]] const std::deque<Span>& spans() const { return spans_; }
  /// From then on, no span of the rows that are kept is missing.
  [[nodiscard]] Time whole_from() const { return whole_from_; }
  /// At once and in any state, which is also the rows that would show them all.
  [[nodiscard]] int most_hosts() const { return rows_; }
  [[nodiscard]] const std::map<Why, Drains>& causes() const { return causes_; }

 private:
  struct Change {
    Time time;
    std::int64_t host;
    State state;
    std::optional<Verb> verb;
  };

  [[nodiscard]] static State state_of(const sim::Machine& host) {
    using Cloud = sim::Machine::State;
    if (host.state == Cloud::terminated) return State::gone;
    if (host.state == Cloud::stopped) return State::stopped;
    if (host.cordoned_at) return State::draining;
    if (host.state == Cloud::booting) return State::booting;
    return host.jobs > 0 ? State::busy : State::empty;
  }

  [[nodiscard]] static std::optional<Verb> verb_of(sim::Happening::Kind kind) {
    using Kind = sim::Happening::Kind;
    switch (kind) {
      case Kind::launch:
        return Verb::launch;
      case Kind::cordon:
        return Verb::cordon;
      case Kind::uncordon:
        return Verb::uncordon;
      case Kind::stop:
        return Verb::stop;
      case Kind::resume:
        return Verb::resume;
      default:
        return std::nullopt;
    }
  }

  void apply(const Change& change, const std::optional<Reason>& reason) {
    const auto [entry, is_new] = open_.try_emplace(change.host);
    Span& span = entry->second;
    if (is_new) {
      span.host = change.host;
      span.row = free_rows_.empty() ? rows_++ : free_rows_.extract(free_rows_.begin()).value();
    } else if (span.state == change.state) {
      return;
    } else {
      close(span, change.state, change.time);
    }
    span.state = change.state;
    span.from = change.time;
    span.reason = reason;
    if (change.state != State::gone) return;
    free_rows_.insert(span.row);
    open_.erase(entry);
  }

  void close(Span span, State next, Time now) {
    if (now < from_) return;
    span.next = next;
    span.until = now;
    const bool is_drain = span.state == State::draining;
    if (is_drain && span.reason && span.from >= from_) {
      Drains& drains = causes_[span.reason->why];
      ++drains.count;
      drains.reopened += span.was_reopened() ? 1 : 0;
      drains.total += span.until - span.from;
    }
    // A drain that took no time still has its reason to show.
    if (span.row >= limits_.rows || (span.from == span.until && !is_drain)) return;
    spans_.push_back(span);
    if (spans_.size() <= limits_.spans) return;
    whole_from_ = spans_.front().until;
    spans_.pop_front();
  }

  Time from_;
  Time until_;
  Time whole_from_;
  TimelineLimits limits_;
  std::vector<Change> unexplained_;
  std::map<std::int64_t, Span> open_;
  std::set<int> free_rows_;
  int rows_ = 0;
  std::deque<Span> spans_;
  std::map<Why, Drains> causes_;
};

}  // namespace ebb::io::report
