#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "ebb/control/backend.hpp"

namespace ebb::test_kit {

/// A promise that an adapter makes.
enum class Clause : std::uint8_t {
  lists_completely,
  admits_an_outage,
  launches_what_was_asked,
  lists_what_it_launched,
  echoes_the_launch,
  honours_tokens,
  terminates_by_id,
  stops_and_resumes,
  lists_its_hosts,
  lists_its_jobs,
  cordon_spares_running_jobs,
  cordon_keeps_jobs_out,
  uncordon_lets_jobs_in,
};

struct Finding {
  Clause clause{};
  std::string detail{};
};

using Findings = std::vector<Finding>;

struct Options {
  /// How many listings may pass before a change must show.
  int tries = 60;
  /// How many listings must go by without something that is forbidden.
  int watches = 5;
  /// Runs between listings.
  std::function<void()> pause = [] { std::this_thread::sleep_for(std::chrono::seconds{1}); };
  /// Cuts the adapter off from its service, or connects it again. Without it, no outage is tried.
  std::function<void(bool reachable)> set_reachable{};
};

namespace detail {

using ebb::detail::attempt;
using ebb::detail::outcome_of;

/// Calls an adapter as a `Controller` would, and notes what is amiss.
template <class Listing>
class Examiner {
 public:
  Examiner(std::function<Listing()> list, const Options& options)
      : list_{std::move(list)}, options_{options} {}

  bool expect(bool holds, Clause clause, std::string detail) {
    if (!holds) findings_.push_back({clause, std::move(detail)});
    return holds;
  }

  /// Expects some complete listing to pass `test`.
  template <class Test>
  bool soon(const Test& test, Clause clause, std::string detail) {
    return expect(within(options_.tries, test), clause, std::move(detail));
  }
  template <class Test>
  bool never(const Test& test, Clause clause, std::string detail) {
    return expect(!within(options_.watches, test), clause, std::move(detail));
  }

  /// `call` would change something, had it reached the service.
  template <class Call>
  void try_an_outage(Call call) {
    if (!options_.set_reachable) return;
    options_.set_reachable(false);
    expect(list().coverage <= Coverage::stale, Clause::admits_an_outage,
           "a listing claimed to be current while the service was out of reach");
    expect(outcome_of(call).status != Outcome::Status::done, Clause::admits_an_outage,
           "a call was reported done while the service was out of reach");
    options_.set_reachable(true);
  }

  [[nodiscard]] const Listing& latest() const { return latest_; }
  [[nodiscard]] Findings findings() && { return std::move(findings_); }

 private:
  [[nodiscard]] Listing list() const {
    Listing listing;
    attempt([&] { listing = list_(); }, [](const char*) {});
    return listing;
  }

  template <class Test>
  bool within(int listings, const Test& test) {
    for (int i = 0; i < listings; ++i) {
      if (i > 0) options_.pause();
      latest_ = list();
      if (latest_.coverage == Coverage::complete && test(latest_)) return true;
    }
    return false;
  }

  std::function<Listing()> list_;
  const Options& options_;
  Listing latest_{};
  Findings findings_;
};

[[nodiscard]] inline bool is_done(const Outcome& outcome) {
  return outcome.status == Outcome::Status::done;
}

[[nodiscard]] inline bool is_unsupported(const Outcome& outcome) {
  return outcome.status == Outcome::Status::refused && outcome.scope == Scope::everything;
}

}  // namespace detail
}  // namespace ebb::test_kit
