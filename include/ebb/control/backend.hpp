#pragma once

#include <concepts>
#include <exception>
#include <string>
#include <vector>

#include "ebb/model/event.hpp"
#include "ebb/model/listing.hpp"
#include "ebb/model/plan.hpp"

namespace ebb {

/// Makes and destroys hosts. `list` may return hosts of other owners, which are ignored.
template <class C>
concept Cloud =
    requires(C cloud, const Launch& launch, const HostId& host, const std::string& owner) {
      { cloud.launch(launch) } -> std::same_as<Outcome>;
      { cloud.terminate(host) } -> std::same_as<Outcome>;
      { cloud.list(owner) } -> std::convertible_to<const CloudListing&>;
    };

/// A cloud that can keep standby hosts.
template <class C>
concept StoppableCloud = Cloud<C> && requires(C cloud, const HostId& host) {
  { cloud.stop(host) } -> std::same_as<Outcome>;
  { cloud.resume(host) } -> std::same_as<Outcome>;
};

/// Runs jobs on hosts. A cordon is done only once no further job can be assigned to the host.
template <class S>
concept Scheduler = requires(S scheduler, const HostId& host) {
  { scheduler.cordon(host) } -> std::same_as<Outcome>;
  { scheduler.uncordon(host) } -> std::same_as<Outcome>;
  { scheduler.list() } -> std::convertible_to<const SchedulerListing&>;
};

/// A scheduler or cloud that can say what has happened since it was last asked.
template <class B>
concept EventSource = requires(B backend) {
  { backend.poll() } -> std::same_as<std::vector<Event>>;
};

namespace detail {

/// Gives `otherwise` the message of anything that `call` throws.
template <class Call, class Otherwise>
void attempt(Call call, [[maybe_unused]] Otherwise otherwise) {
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

/// An adapter that throws has done something unknown.
template <class Call>
[[nodiscard]] Outcome outcome_of(Call call) {
  Outcome outcome;
  attempt([&] { outcome = call(); }, [&](const char* what) { outcome = Outcome::unknown(what); });
  return outcome;
}

}  // namespace detail

/// Makes the call that `action` stands for.
template <Cloud C, Scheduler S>
[[nodiscard]] Outcome send(const Action& action, C& cloud, S& scheduler) {
  return detail::outcome_of([&] {
    switch (action.verb) {
      case Verb::launch:
        return cloud.launch(action.launch);
      case Verb::cordon:
        return scheduler.cordon(action.host);
      case Verb::uncordon:
        return scheduler.uncordon(action.host);
      case Verb::terminate:
        return cloud.terminate(action.host);
      case Verb::stop:
      case Verb::resume:
        break;
    }
    if constexpr (StoppableCloud<C>) {
      return action.verb == Verb::stop ? cloud.stop(action.host) : cloud.resume(action.host);
    } else {
      return Outcome::refused(Scope::everything, "this cloud cannot stop hosts");
    }
  });
}

}  // namespace ebb
