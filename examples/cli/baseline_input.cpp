#include "baseline_input.hpp"

#include <fmt/core.h>

#include <chrono>
#include <span>
#include <utility>

#include "ebb/io/units.hpp"

namespace ebb::cli {
namespace {

constexpr int most_baseline_hosts = 100'000;

/// Launches for the queue and for spare room, and removes only hosts that have stayed empty.
sim::Candidate keeping_spare(double hosts, Duration idle_time, const AnyPlacer& placer) {
  const AnyPolicies policies{SpareRoomSizer{.hosts = hosts}, placer, ByUtilisation{}, CheapestMix{},
                             DrainRules{.busy_hosts = DrainBusy::no, .idle_time = idle_time}};
  return {{{policies}, NoEstimator{}}, {{"spare_hosts", hosts}, {"idle_time", idle_time}}};
}

Baseline spare_baseline(double hosts, Duration idle_time, const AnyPlacer& placer,
                        const sim::Scenario& scenario) {
  return {fmt::format("an autoscaler that keeps {:g} {} worth of room spare, and removes a host "
                      "once it has been empty for {}",
                      hosts, hosts == 1 ? "host's" : "hosts'", io::format_duration(idle_time)),
          keeping_spare(hosts, idle_time, placer).contender, scenario};
}

Baseline fixed_baseline(int hosts, const AnyPlacer& placer, sim::Scenario scenario) {
  scenario.config.max_hosts = unlimited;
  for (PoolConfig& pool : scenario.config.pools) {
    pool.min_hosts = pool.max_hosts = hosts;
    pool.min_hosts_at = nullptr;
  }
  std::string description = fmt::format("a fixed fleet of {}{}", io::counted(hosts, "host"),
                                        scenario.config.pools.size() > 1 ? " in each pool" : "");
  return {std::move(description), keeping_spare(0, {}, placer).contender, std::move(scenario)};
}

Baseline tuned_baseline(const sim::Workload& workload, const sim::Scenario& scenario,
                        const AnyPlacer& placer) {
  const sim::Family family{sim::detail::spare_room_lever(sim::FleetScale::of(workload, scenario)),
                           {sim::Knob{{0, 60, 300, 900, 1800}}},
                           [&placer](double hosts, std::span<const double> knobs) {
                             return keeping_spare(hosts, from_seconds(knobs[0]), placer);
                           }};
  sim::Replayer replayer{workload, scenario};
  sim::Tuning tuning = sim::tune(replayer, family);
  const sim::Settings& best = tuning.best.point.settings;
  Baseline baseline = spare_baseline(std::get<double>(best[0].value),
                                     std::get<Duration>(best[1].value), placer, scenario);
  baseline.tried = std::move(tuning.points);
  return baseline;
}

}  // namespace

std::vector<Option> BaselineInput::options() {
  const auto require = [](bool holds, const std::string& text, int least) {
    if (holds) return;
    throw io::InputError{
        fmt::format("{} is not from {} to {}", io::excerpt(text), least, most_baseline_hosts)};
  };
  return {{"--fixed-hosts", "N", "Show the saving against a present fleet of N hosts, always on",
           [=, this](const std::string& text) {
             fixed_hosts_ = io::parse_count(text);
             require(*fixed_hosts_ >= 1 && *fixed_hosts_ <= most_baseline_hosts, text, 1);
           }},
          {"--spare-hosts", "N",
           "Or against an autoscaler that keeps N hosts' worth of room spare (default: 0)",
           [=, this](const std::string& text) {
             spare_hosts_ = io::parse_number(text);
             require(*spare_hosts_ >= 0 && *spare_hosts_ <= most_baseline_hosts, text, 0);
           }},
          {"--idle-time", "TIME", "How long that autoscaler keeps an empty host (default: 0)",
           [this](const std::string& text) { idle_time_ = io::parse_duration(text); }}};
}

void BaselineInput::check() const {
  if (fixed_hosts_ && (spare_hosts_ || idle_time_))
    throw UsageError{"a fleet of --fixed-hosts has no --spare-hosts or --idle-time"};
}

Baseline BaselineInput::baseline(const sim::Workload& workload, sim::Scenario scenario,
                                 const AnyPlacer& placer) const {
  // Stopping hosts is something that ebb would bring.
  for (PoolConfig& pool : scenario.config.pools) pool.standby.reset();
  if (fixed_hosts_) return fixed_baseline(*fixed_hosts_, placer, std::move(scenario));
  if (!given()) return tuned_baseline(workload, scenario, placer);
  return spare_baseline(spare_hosts_.value_or(0), idle_time_.value_or(Duration{}), placer,
                        scenario);
}

}  // namespace ebb::cli
