#pragma once

#include <algorithm>
#include <optional>

#include "ebb/compose/upkeep.hpp"
#include "ebb/drain/drainer.hpp"

namespace ebb::detail {

[[nodiscard]] inline bool drains_busy_hosts(const DrainRules& rules, const Pool& pool) {
  return rules.busy_hosts == DrainBusy::yes ||
         (rules.busy_hosts == DrainBusy::unless_steered && !pool.is_steered());
}

/// Why an open host may not be released even if it is surplus.
[[nodiscard]] inline std::optional<Reason> objection_to_release(const Fleet& fleet,
                                                                const ManagedHost& host,
                                                                const DrainRules& rules) {
  if (host.has_work()) {
    if (drains_busy_hosts(rules, *host.pool)) return std::nullopt;
    return Reason{Why::busy, static_cast<double>(host.jobs.size())};
  }
  const Duration idle = fleet.now() - host.idle_since;
  if (idle < rules.idle_time)
    return Reason{Why::recently_used, to_seconds(idle), to_seconds(rules.idle_time)};
  const Duration age = fleet.now() - host.launched_at;
  const Duration paid = fleet.config.billing.billed(age) - age;
  if (paid > fleet.config.timeouts.retry * 2) return Reason{Why::paid_for, to_seconds(paid)};
  return std::nullopt;
}

/// Why the last plan did not terminate the host.
[[nodiscard]] inline Reason why_kept(const Fleet& fleet, const ManagedHost& host,
                                     const DrainRules& rules) {
  const Reason busy{Why::busy, static_cast<double>(host.jobs.size() + host.attached.size())};
  switch (host.phase) {
    case Phase::booting:
      return {Why::booting,
              to_seconds(fleet.now() - host.booting_since.value_or(host.order.sent_at))};
    case Phase::open:
      if (host.pool->role == Role::compute)
        return objection_to_release(fleet, host, rules).value_or(host.pool->holding);
      return host.has_work() ? busy
                             : Reason{Why::storage_slots,
                                      static_cast<double>(fleet.config.storage.spare_hosts)};
    case Phase::draining:
      if (host.has_work()) return busy;
      return host.surplus && may_destroy(fleet, host) ? host.pool->holding
                                                      : Reason{Why::awaiting_listing};
    case Phase::standby:
      return {Why::standby};
    case Phase::lost:
      return {Why::lost};
    case Phase::leaving:
      break;
  }
  return {Why::leaving};
}

}  // namespace ebb::detail
