#pragma once

#include <concepts>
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

}  // namespace ebb
