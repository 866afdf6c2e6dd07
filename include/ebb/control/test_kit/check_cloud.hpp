#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "ebb/control/test_kit/examiner.hpp"

namespace ebb::test_kit {
namespace detail {

[[nodiscard]] inline CloudState state_in(const CloudListing& listing, const HostId& id) {
  const auto host = std::ranges::find(listing.hosts, id, &CloudHost::id);
  return host == listing.hosts.end() ? CloudState::terminated : host->state;
}

template <Cloud C>
class CloudCheck {
 public:
  CloudCheck(C& cloud, Launch sample, const Options& options)
      : cloud_{cloud},
        sample_{std::move(sample)},
        exam_{[this] { return CloudListing{cloud_.list(sample_.owner)}; }, options} {}

  [[nodiscard]] Findings run() && {
    if (exam_.soon([](const CloudListing&) { return true; }, Clause::lists_completely,
                   "no listing was complete")) {
      check_hosts();
    }
    for (const HostId& id : made_) terminate(id);
    return std::move(exam_).findings();
  }

 private:
  void check_hosts() {
    const auto first = launch_and_find(sample_.token + "-a");
    const auto second = first ? launch_and_find(sample_.token + "-b") : std::nullopt;
    if (!second) return;
    check_token(sample_.token + "-a");
    check_other_owner();
    exam_.try_an_outage([&] { return cloud_.terminate(*first); });
    if constexpr (StoppableCloud<C>) check_standby(*second);

    exam_.expect(is_done(terminate(*first)), Clause::terminates_by_id, "a terminate was not done");
    exam_.soon(shows(*first, CloudState::terminated), Clause::terminates_by_id,
               "a terminated host is still listed as alive");
    exam_.expect(is_done(terminate(*first)), Clause::terminates_by_id,
                 "terminating a host that has gone must count as done");
    exam_.soon(
        [&](const CloudListing& now) { return !shows(*second, CloudState::terminated)(now); },
        Clause::terminates_by_id, "terminating one host took another with it");
  }

  std::optional<HostId> launch_and_find(const std::string& token) {
    const Outcome outcome = launch(token, sample_.owner);
    if (!exam_.expect(is_done(outcome) && outcome.hosts.size() <= 1,
                      Clause::launches_what_was_asked,
                      "a launch of one host was not done, or made more: " + outcome.message)) {
      return std::nullopt;
    }
    const auto is_it = [&](const CloudHost& host) {
      return host.state == CloudState::running &&
             (outcome.hosts.empty() ? host.token == token : host.id == outcome.hosts.front());
    };
    if (!exam_.soon([&](const CloudListing& now) { return std::ranges::any_of(now.hosts, is_it); },
                    Clause::lists_what_it_launched, "a launched host was never listed running")) {
      return std::nullopt;
    }
    const CloudHost host = *std::ranges::find_if(exam_.latest().hosts, is_it);
    made_.insert(host.id);
    check_echo(host, token);
    return host.id;
  }

  void check_echo(const CloudHost& host, const std::string& token) {
    const auto echoes = [this](bool holds, const std::string& field) {
      exam_.expect(holds, Clause::echoes_the_launch, "a listed host lacks its launch's " + field);
    };
    const Offering& asked = sample_.offering;
    echoes(host.owner == sample_.owner, "owner");
    echoes(host.token == token, "token");
    echoes(host.parent == sample_.parent, "parent");
    echoes(host.pool.empty() || host.pool == sample_.pool, "pool");
    echoes(host.offering.type.empty() || host.offering.type == asked.type, "type");
    echoes(asked.zone.empty() || host.offering.zone == asked.zone, "zone");
    echoes(host.offering.market == asked.market, "market");
  }

  void check_token(const std::string& token) {
    const std::set<HostId> before = made_;
    launch(token, sample_.owner);
    exam_.never(
        [&](const CloudListing& now) {
          for (const CloudHost& host : now.hosts) {
            if (host.token == token) made_.insert(host.id);
          }
          return made_ != before;
        },
        Clause::honours_tokens, "a launch that was sent twice made another host");
  }

  void check_other_owner() {
    const std::string token = sample_.token + "-c";
    const Outcome outcome = launch(token, sample_.owner + "-other");
    const auto is_claimed = [&](const CloudHost& host) {
      return host.owner == sample_.owner &&
             (host.token == token || std::ranges::count(outcome.hosts, host.id) > 0);
    };
    exam_.never([&](const CloudListing& now) { return std::ranges::any_of(now.hosts, is_claimed); },
                Clause::echoes_the_launch, "another owner's host is listed as ours");
    attempt(
        [&] {
          const CloudListing theirs = cloud_.list(sample_.owner + "-other");
          for (const CloudHost& host : theirs.hosts) {
            if (host.token == token) made_.insert(host.id);
          }
        },
        [](const char*) {});
  }

  void check_standby(const HostId& id) {
    const Outcome stop = outcome_of([&] { return cloud_.stop(id); });
    if (is_unsupported(stop)) return;
    const Clause clause = Clause::stops_and_resumes;
    if (exam_.expect(is_done(stop), clause, "a stop was not done: " + stop.message) &&
        exam_.soon(shows(id, CloudState::stopped), clause, "a stopped host is not listed so")) {
      exam_.expect(is_done(outcome_of([&] { return cloud_.resume(id); })), clause,
                   "a resume was not done");
      exam_.soon(shows(id, CloudState::running), clause, "a resumed host is not listed running");
    }
  }

  [[nodiscard]] static auto shows(const HostId& id, CloudState state) {
    return [id, state](const CloudListing& listing) { return state_in(listing, id) == state; };
  }

  Outcome launch(const std::string& token, const std::string& owner) {
    Launch request = sample_;
    request.token = token;
    request.owner = owner;
    request.count = 1;
    Outcome outcome = outcome_of([&] { return cloud_.launch(request); });
    made_.insert(outcome.hosts.begin(), outcome.hosts.end());
    return outcome;
  }
  Outcome terminate(const HostId& id) {
    return outcome_of([&] { return cloud_.terminate(id); });
  }

  C& cloud_;
  Launch sample_;
  Examiner<CloudListing> exam_;
  std::set<HostId> made_;
};

}  // namespace detail

/// Launches three hosts like `sample`, one of them for another owner, and terminates them again.
/// Give `sample` an owner that nothing else uses, and a token that was never used before.
template <Cloud C>
[[nodiscard]] Findings check_cloud(C& cloud, Launch sample, const Options& options = {}) {
  return detail::CloudCheck<C>{cloud, std::move(sample), options}.run();
}

}  // namespace ebb::test_kit
