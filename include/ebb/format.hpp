#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <string>

#include "ebb/fleet/host.hpp"
#include "ebb/model/error.hpp"
#include "ebb/model/plan.hpp"

/// Words for ebb's values. Each type with a `describe` can also be given to fmt.
namespace ebb {

/// Rounded for reading, as in "45 s" or "1.5 h".
[[nodiscard]] inline std::string describe_seconds(double seconds) {
  const double size = std::abs(seconds);
  if (size < 10) return fmt::format("{:.2g} s", seconds);
  if (size < 120) return fmt::format("{:.0f} s", seconds);
  if (size < 7200) return fmt::format("{:.0f} min", seconds / 60);
  if (size < 172'800) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.1f} d", seconds / 86'400);
}

[[nodiscard]] inline std::string describe(const Reason& reason) {
  const double value = reason.value;
  const double limit = reason.limit;
  const auto time = describe_seconds;
  switch (reason.why) {
    case Why::policy:
      return fmt::format("the policy's choice ({:g}, {:g})", value, limit);
    case Why::jobs_waiting:
      return fmt::format("waiting jobs that fit nowhere: {:g}", value);
    case Why::forecast:
      return fmt::format("a wait of {} needs spare room for {:g} jobs", time(limit), value);
    case Why::spare_room:
      return fmt::format("keeping spare room of {:g}", value);
    case Why::idle_pool:
      return fmt::format("{:g} available against an idle target of {:g}", value, limit);
    case Why::high_pressure:
      return fmt::format("pressure {:.2f} is above {:.2f}", value, limit);
    case Why::low_pressure:
      return fmt::format("pressure {:.2f} is below {:.2f}", value, limit);
    case Why::steady_pressure:
      return fmt::format("pressure {:.2f} is between its thresholds", value);
    case Why::minimum_size:
      return fmt::format("{:g} hosts against a minimum of {:g}", value, limit);
    case Why::standby:
      return fmt::format("{:g} on standby against {:g} wanted", value, limit);
    case Why::storage_slots:
      return fmt::format("keeping storage slots, with {:g} hosts spare", value);
    case Why::replacement:
      return "replacing a host that is past its age";
    case Why::retry:
      return fmt::format("no result {} after the last try", time(value));
    case Why::empty:
      return fmt::format("surplus, and empty for {}", time(value));
    case Why::shortest_drain:
      return fmt::format("surplus, and expected to empty in {}", time(value));
    case Why::least_utilised:
      return fmt::format("surplus, and {:.0f}% utilised", value * 100);
    case Why::oldest:
      return fmt::format("surplus, and the oldest at {}", time(value));
    case Why::too_old:
      return fmt::format("{} old against a limit of {}", time(value), time(limit));
    case Why::worn_out:
      return fmt::format("has started {:g} of its {:g} jobs", value, limit);
    case Why::failing:
      return fmt::format("{:g} recent failures", value);
    case Why::reclaimed:
      return "the cloud is taking it back";
    case Why::storage_lost:
      return "its storage host is gone";
    case Why::making_way:
      return "at a limit, making way for a job that no present host can hold";
    case Why::no_such_pool:
      return "its pool is no longer configured";
    case Why::found_cordoned:
      return "found cordoned";
    case Why::unregistered:
      return fmt::format("not registered with the scheduler for {}", time(value));
    case Why::drained:
      return fmt::format("drained, {} after its cordon", time(value));
    case Why::unknown_host:
      return "not one of our hosts";
    case Why::booting:
      return fmt::format("booting for {}", time(value));
    case Why::busy:
      return fmt::format("busy with {:g}", value);
    case Why::recently_used:
      return fmt::format("idle for {} of the {} required", time(value), time(limit));
    case Why::paid_for:
      return fmt::format("already billed for another {}", time(value));
    case Why::cooling_down:
      return fmt::format("{} into a cooldown of {}", time(value), time(limit));
    case Why::drain_limit:
      return fmt::format("{:g} drains under way against a limit of {:g}", value, limit);
    case Why::not_ranked:
      return "the drainer did not offer it";
    case Why::awaiting_listing:
      return "waiting for a complete listing that shows it idle";
    case Why::lost:
      return "not registered with the scheduler, and not yet safe to terminate";
    case Why::leaving:
      break;
  }
  return "already being terminated";
}

namespace detail {
template <class Enum, class... Names>
[[nodiscard]] std::string name_of(Enum value, Names... names) {
  return std::array{static_cast<const char*>(names)...}.at(static_cast<std::size_t>(value));
}
}  // namespace detail

[[nodiscard]] inline std::string describe(Verb verb) {
  return detail::name_of(verb, "launch", "cordon", "uncordon", "terminate", "stop", "resume");
}
[[nodiscard]] inline std::string describe(Phase phase) {
  return detail::name_of(phase, "booting", "open", "draining", "standby", "lost", "leaving");
}
[[nodiscard]] inline std::string describe(Market market) {
  return detail::name_of(market, "on_demand", "spot");
}
[[nodiscard]] inline std::string describe(Scope scope) {
  return detail::name_of(scope, "call", "offering", "type", "zone", "market", "everything");
}
[[nodiscard]] inline std::string describe(Outcome::Status status) {
  return detail::name_of(status, "unknown", "done", "refused");
}

template <class Tag>
[[nodiscard]] std::string describe(const Id<Tag>& id) {
  return id.text();
}

[[nodiscard]] inline std::string describe(const Problem& problem) {
  return problem.field + ": " + problem.message;
}

[[nodiscard]] inline std::string describe(const Offering& offering) {
  return offering.type + (offering.market == Market::spot ? " (spot)" : "") +
         (offering.zone.empty() ? "" : " in " + offering.zone);
}

[[nodiscard]] inline std::string describe(const Action& action) {
  const Launch& launch = action.launch;
  const std::string object =
      action.verb == Verb::launch
          ? fmt::format("{} x {} for pool {}", launch.count, describe(launch.offering), launch.pool)
          : action.host.text();
  return fmt::format("{} {}: {}", describe(action.verb), object, describe(action.reason));
}

[[nodiscard]] inline std::string describe(const Outcome& outcome) {
  return describe(outcome.status) + (outcome.message.empty() ? "" : " (" + outcome.message + ")");
}

[[nodiscard]] inline std::string describe(const Notice& notice) {
  const std::string what = detail::name_of(
      notice.kind, "no pool can hold it", "it stays queued beside room that fits it",
      "the scheduler no longer lists it, and it had work",
      "the cloud's last listing was not complete, so nothing is terminated",
      "the scheduler's last listing was not complete, so nothing is terminated",
      "it needs more hosts than its limits allow",
      "it needs hosts that cannot be launched just now",
      "spare room cannot meet its target wait, so no more is added",
      "it is holding hosts back until listings can show any launches from before this start");
  if (notice.job) return "job " + notice.job->text() + ": " + what;
  if (notice.host) return "host " + notice.host->text() + ": " + what;
  return notice.pool.empty() ? what : "pool " + notice.pool + ": " + what;
}

template <class T>
concept Describable = requires(const T& value) { ebb::describe(value); };

}  // namespace ebb

template <ebb::Describable T>
struct fmt::formatter<T> : fmt::formatter<fmt::string_view> {
  auto format(const T& value, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(ebb::describe(value), context);
  }
};
