#include "study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <utility>

#include "ebb/io/gitlab/replay.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::cli {
namespace {

Recording record_replay(const sim::Workload& workload, const sim::Scenario& scenario,
                        const sim::Contender& contender) {
  const Time from = workload.first_arrival() + scenario.warmup;
  const Time until = workload.last_arrival();
  Recording recording{{}, {from, until, scenario.tick}, {from, until}};
  const auto on_event = [&recording](const sim::Happening& happening) {
    recording.usage.note(happening);
    recording.hosts.note(happening);
  };
  const auto on_tick = [&recording](Time now, const TickReport& tick, const sim::Usage& usage) {
    recording.usage.sample(now, usage);
    recording.hosts.explain(tick);
  };
  recording.results = sim::replay(workload, scenario, contender, {on_event, on_tick});
  recording.hosts.finish();
  return recording;
}

Baseline baseline_of(const Subject& subject, const BaselineInput& input) {
  if (!subject.gitlab)
    return input.baseline(subject.workload, subject.scenario, subject.their_placement().placer);
  return {"a model of GitLab Runner with the settings of your config.toml",
          to_contender(subject.gitlab->file), subject.scenario,
          subject.gitlab->savings.fixed.points};
}

/// The baseline's wait as a target that someone would type.
WaitTarget target_to_match(const io::report::Saving& saving) {
  const double wait = saving.wait(saving.baseline);
  const double seconds = wait < 10 ? std::max(std::round(wait * 10), 1.0) / 10 : std::round(wait);
  return {from_seconds(seconds), saving.target.percentile};
}

std::string placement_assumed(const Subject& subject) {
  const std::string name = subject.our_placement().name;
  const char* others = subject.gitlab ? "Runner's own rule" : "packing";
  if (name == "lifetime") {
    return fmt::format(
        "Your scheduler takes ebb's advice on where jobs go, against {} in the baseline.", others);
  }
  return fmt::format(
      "Your scheduler {}, and takes no advice from ebb.{}",
      name == "pack" ? "packs jobs onto the fullest hosts" : "spreads jobs over the emptiest hosts",
      subject.gitlab ? " The baseline places them by Runner's own rule." : "");
}

std::string pool_assumed(const PoolConfig& pool, bool is_named) {
  const auto size = [](const HostType& type) { return to_cpus(type.capacity.cpu); };
  const auto [least, most] = std::ranges::minmax(pool.host_types, {}, size);
  std::string words = fmt::format(
      "Hosts{} have {:g}{} CPUs, take {} to boot, and are paid for from launch to termination.",
      is_named ? " of " + io::excerpt(pool.name) : "", size(least),
      size(most) > size(least) ? fmt::format(" to {:g}", size(most)) : "",
      io::format_duration(pool.boot_time));
  if (pool.host_types.size() == 1 && least.hourly_price)
    words += fmt::format(" One costs {:g} an hour.", to_amount(least.hourly_price));
  if (pool.standby) {
    words += fmt::format(" ebb may also stop them, at {:g}% of the cost, and resume them in {}.",
                         pool.standby->cost * 100, io::format_duration(pool.standby->resume_time));
  }
  return words;
}

std::int64_t reopenings(const Recording& recording) {
  std::int64_t count = 0;
  for (const auto& [why, drains] : recording.hosts.causes()) count += drains.reopened;
  return count;
}

}  // namespace

sim::Placement Subject::our_placement() const {
  return placement == "lifetime" ? sim::Placement::lifetime() : their_placement();
}

sim::Placement Subject::their_placement() const {
  return placement.empty() || placement == "spread" ? sim::Placement::spread()
                                                    : sim::Placement::pack();
}

sim::Scenario aiming_at(const WaitTarget& target, sim::Scenario scenario) {
  for (PoolConfig& pool : scenario.config.pools) pool.target_wait = target;
  return scenario;
}

Study study_saving(const Subject& subject, const BaselineInput& input) {
  const sim::Workload& workload = subject.workload;
  const sim::Contender ours = subject.contender.placed_by(subject.our_placement().placer);
  std::future<Recording> after = std::async(
      std::launch::async, [&] { return record_replay(workload, subject.scenario, ours); });
  Baseline baseline = baseline_of(subject, input);
  Recording before = record_replay(workload, baseline.scenario, baseline.contender);
  Study study{std::move(baseline), std::move(before), after.get(), {}};

  io::report::Saving& saving = study.saving;
  saving.is_stand_in = !subject.gitlab && !input.given();
  if (saving.is_stand_in) saving.baseline_name = "a tuned stand-in autoscaler";
  if (!subject.is_ebb()) saving.contender_name = "the " + subject.policy + " model";
  saving.priced = io::report::is_priced(subject.scenario.config);
  saving.target = sim::Replayer{workload, subject.scenario}.target();
  saving.observed = io::report::observed_waits(workload, study.before.results.from);
  saving.baseline = study.before.results;
  saving.contender = study.after.results;
  if (subject.gitlab) saving.retuned = subject.gitlab->savings.fixed.best.results;
  if (!subject.is_ebb()) return study;

  if (subject.placement != "lifetime")
    saving.steered = sim::replay(workload, subject.scenario, ours.placed_by(ByLifetime{}));
  const WaitTarget equal = target_to_match(saving);
  if (saving.waits(saving.contender) != io::report::Waits::comparable &&
      std::chrono::abs(equal.wait - saving.target.wait) > saving.target.wait / 10) {
    saving.matched = {equal, sim::replay(workload, aiming_at(equal, subject.scenario), ours)};
  }
  return study;
}

std::vector<std::string> assumptions(const Subject& subject, const Study& study) {
  const sim::Scenario& scenario = subject.scenario;
  std::vector<std::string> all{
      study.saving.is_stand_in
          ? fmt::format(
                "The stand-in is {}. Those two settings were tuned in hindsight towards your "
                "target. "
                "Autoscalers that drain busy hosts can do better than it; ebb compare shows some.",
                study.baseline.description)
          : fmt::format("Your present set-up is {}.", study.baseline.description),
      placement_assumed(subject)};
  for (const PoolConfig& pool : scenario.config.pools)
    all.push_back(pool_assumed(pool, scenario.config.pools.size() > 1));
  if (const std::int64_t reopened = reopenings(study.after); reopened > 0) {
    all.push_back(fmt::format(
        "Your scheduler can close a host to new jobs and open it again, which happened {} times. "
        "If it cannot reopen one, set can_reopen = false in a --config.",
        reopened));
  }
  if (subject.gitlab) {
    all.emplace_back(
        "ebb keeps the file's limits, MaxBuilds and capacity_per_instance. Each job takes one "
        "slot, whatever its size.");
  }
  const auto unsized = std::ranges::count_if(
      subject.trace.jobs, [&](const TraceJob& job) { return !subject.trace.kinds[job.kind].cpu; });
  if (unsized > 0) {
    all.push_back(fmt::format(
        "{} state no size, and take {:g} CPUs each.",
        unsized == std::ssize(subject.trace.jobs) ? "The jobs" : fmt::format("{} jobs", unsized),
        to_cpus(scenario.job_cpu)));
  }
  all.emplace_back(
      "Each job arrives when it did and runs as long as it did, whatever it waited for or shares "
      "a host with. No policy sees the future.");
  all.push_back(
      scenario.warmup == Duration{}
          ? "Every fleet starts empty, and ebb starts knowing nothing. --warmup leaves "
            "that start out."
          : fmt::format("A warm-up of {} is for learning, and is left out of the figures.",
                        io::format_duration(scenario.warmup)));
  if (!study.saving.priced)
    all.emplace_back("Without a price for every host, cost is the CPU time that is paid for.");
  return all;
}

}  // namespace ebb::cli
