#include "results_output.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "ebb/format.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/io/units.hpp"

namespace ebb::cli {
namespace {

constexpr Duration quick_drain = std::chrono::minutes{5};

std::optional<double> share_estimated(const sim::Results& results) {
  if (results.jobs == 0) return std::nullopt;
  return static_cast<double>(results.jobs_estimated) /
         static_cast<double>(results.jobs + results.jobs_killed);
}

std::string where_waste_goes(const sim::Results& results) {
  const sim::Usage& hours = results.hours;
  std::vector<std::string> parts;
  for (const auto& [name, idle] : {std::pair{"on part-used hosts", hours.part_used},
                                   {"on empty ones", hours.empty},
                                   {"booting", hours.booting},
                                   {"draining", hours.draining},
                                   {"stopped", hours.standby}}) {
    if (results.as_waste(idle) >= 0.0005)
      parts.push_back(percent(results.as_waste(idle)) + " " + name);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

nlohmann::ordered_json or_null(const std::optional<double>& figure) {
  return figure ? nlohmann::ordered_json(*figure) : nullptr;
}

nlohmann::ordered_json to_json(const sim::Results& results) {
  const sim::Usage& hours = results.hours;
  const auto waste = [&results](double idle) { return or_null(results.as_waste(idle)); };
  return {{"jobs", results.jobs},
          {"unplaceable", results.unplaceable},
          {"jobs_killed", results.jobs_killed},
          {"from", io::format_time(results.from)},
          {"until", io::format_time(results.until)},
          {"waste", or_null(results.waste())},
          {"part_used_waste", waste(hours.part_used)},
          {"empty_waste", waste(hours.empty)},
          {"boot_waste", waste(hours.booting)},
          {"drain_waste", waste(hours.draining)},
          {"standby_waste", waste(hours.standby)},
          {"used_cpu_hours", hours.used},
          {"host_hours", hours.hosts},
          {"unused_slot_hours", hours.unused_slots},
          {"cost", or_null(hours.cost > 0 ? std::optional{hours.cost} : std::nullopt)},
          {"launches", results.launches},
          {"refusals_by_zone", results.refusals},
          {"peak_hosts", results.peak_hosts},
          {"mean_wait_s", results.waits.mean_seconds()},
          {"p95_wait_s", to_seconds(results.waits.percentile(0.95))},
          {"p99_wait_s", to_seconds(results.waits.percentile(0.99))},
          {"max_wait_s", to_seconds(results.waits.percentile(1))},
          {"target_unreachable_s", to_seconds(results.target_unreachable)},
          {"jobs_with_estimate", or_null(share_estimated(results))},
          {"drains", results.drains.count()},
          {"drains_under_5_min", results.drains.share_under(quick_drain)},
          {"drains_open", results.drains_open},
          {"drain_p75_s", to_seconds(results.drains.percentile(0.75))},
          {"drain_p99_s", to_seconds(results.drains.percentile(0.99))}};
}

std::string percent(const std::optional<double>& share) {
  return share ? fmt::format("{:.1f}%", *share * 100) : "n/a";
}

std::string summarise(const sim::Results& results, const WaitTarget* target) {
  std::string text;
  const auto line = [&text](std::string_view name, const std::string& words) {
    text += fmt::format("  {:<8}{}\n", name, words);
  };
  const auto at = [](const sim::Durations& times, double fraction) {
    return describe_seconds(to_seconds(times.percentile(fraction)));
  };

  line("Period", io::format_time(results.from) + " to " + io::format_time(results.until));
  line("Jobs", fmt::format("{} ran, {} killed, {} had an estimate", results.jobs,
                           results.jobs_killed, percent(share_estimated(results))));
  if (results.unplaceable > 0)
    line("", fmt::format("{} more fit no host type, and are left out", results.unplaceable));
  if (results.waste()) {
    line("Waste", percent(results.waste()) + " more CPU time was paid for than was used");
    line("", where_waste_goes(results));
  } else {
    line("Waste", "unknown: no job ran before the last one arrived");
  }
  line("Waits",
       fmt::format("mean {}, p95 {}, p99 {}{}", describe_seconds(results.waits.mean_seconds()),
                   at(results.waits, 0.95), at(results.waits, 0.99),
                   target ? "; the target is " + io::format_wait_target(*target) : ""));
  if (results.target_unreachable > Duration::zero()) {
    line("", fmt::format("for {} the target was out of reach, and no more spare room was added",
                         describe_seconds(to_seconds(results.target_unreachable))));
  }
  line("Hosts", fmt::format("{:.0f} host-hours, {} launches, at most {} at once",
                            results.hours.hosts, results.launches, results.peak_hosts));
  for (const auto& [zone, count] : results.refusals)
    line("", fmt::format("{} launches refused{}", count, zone.empty() ? "" : " in " + zone));
  if (results.hours.unused_slots > 0)
    line("Storage", fmt::format("{:.0f} slot-hours unused", results.hours.unused_slots));
  if (results.hours.cost > 0)
    line("Cost", fmt::format("{:.2f} at your prices", results.hours.cost));
  line("Drains",
       fmt::format("{} finished, {} in under 5 min, p75 {}, p99 {}; {} still open",
                   results.drains.count(), percent(results.drains.share_under(quick_drain)),
                   at(results.drains, 0.75), at(results.drains, 0.99), results.drains_open));
  return text;
}

}  // namespace ebb::cli
