#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "ebb/io/gitlab/replay.hpp"
#include "ebb/sim/fleet_scale.hpp"
#include "ebb/sim/tune.hpp"

/// The search for the best idle settings that hold at all times of day.
namespace ebb::io::gitlab {

/// Idle settings for a whole file, in terms that both of Runner's rules can express.
struct FixedSettings {
  /// The least and the most machines or slots to keep idle.
  double least = 0;
  double most = 0;
  double scale_factor = 0;
  Duration time{};

  /// Rounded to what an operator would type, so that equal settings are replayed once.
  [[nodiscard]] FixedSettings rounded() const {
    const double factor = std::round(scale_factor * 1000) / 1000;
    const double cap = factor > 0 ? std::max({most, least, 1.0}) : least;
    return {std::round(least), std::round(cap), factor, time};
  }

  [[nodiscard]] sim::Settings listed() const {
    return {{"least_idle", least},
            {"most_idle", most},
            {"scale_factor", scale_factor},
            {"idle_time", time}};
  }
  [[nodiscard]] static FixedSettings from(const sim::Settings& listed) {
    return {std::get<double>(listed.at(0).value), std::get<double>(listed.at(1).value),
            std::get<double>(listed.at(2).value), std::get<Duration>(listed.at(3).value)};
  }

  /// The file with these in place of its idle settings and sections. Runners share the counts as
  /// they share the jobs.
  [[nodiscard]] ConfigFile applied_to(ConfigFile file) const {
    double all_jobs = 0;
    for (const Runner& runner : file.runners) all_jobs += file.most_jobs(runner);
    for (Runner& runner : file.runners) {
      runner.idle = for_runner(runner.idle.rule, file.most_jobs(runner) / all_jobs);
      runner.sections.clear();
    }
    return file;
  }

 private:
  [[nodiscard]] IdleSettings for_runner(IdleRule rule, double part) const {
    const auto share_of = [part](double count) {
      return static_cast<int>(std::ceil(count * part));
    };
    IdleSettings idle{rule, share_of(least), time, scale_factor};
    if (rule == IdleRule::slots) {
      idle.scale_factor_limit = scale_factor > 0 ? share_of(most) : 0;
      // Runner then sees the queue, which a burst larger than the pool needs.
      if (idle.count > 0) idle.preemptive = false;
    } else if (scale_factor > 0) {
      idle.count_min = std::max(idle.count, 1);
      idle.count = share_of(most);
    }
    return idle;
  }
};

namespace detail {

/// Runner is two autoscalers, on demand and from a pool, and neither leads to the other by small
/// steps. So each is searched, and then the settings around the better.
class SettingsSearch {
 public:
  SettingsSearch(sim::Replayer& replayer, const ConfigFile& file)
      : replayer_{replayer}, file_{file} {
    const auto scale = sim::FleetScale::of(replayer.workload(), replayer.scenario());
    const double slots =
        std::ranges::min(file.runners, {}, &Runner::capacity_per_instance).capacity_per_instance;
    mean_jobs_ = std::max(scale.mean_hosts * slots * static_cast<double>(file.runners.size()), 1.0);
    peak_jobs_ = std::ceil(scale.peak_hosts * slots);
  }

  [[nodiscard]] sim::Tuning run() const {
    sim::Tuning found;
    const auto search = [&](const std::vector<sim::Family>& families) {
      const auto tune = [this](const sim::Family& family) { return sim::tune(replayer_, family); };
      for (sim::Tuning& each : sim::in_parallel(families, tune)) found.add(std::move(each));
    };
    const auto best = [&found] { return FixedSettings::from(found.best.point.settings); };
    search({on_demand(), from_a_pool()});
    if (!found.best.point.meets_target || best().most == 0) return found;
    search({resized(best())});
    if (reuses_hosts()) search({retimed(best())});
    return found;
  }

 private:
  static constexpr double week_in_seconds = 7 * 86'400;

  [[nodiscard]] sim::Candidate candidate(const FixedSettings& wanted) const {
    const FixedSettings settings = wanted.rounded();
    return {to_contender(settings.applied_to(file_)), settings.listed()};
  }

  /// Idle time buys no wait where every host goes after one job.
  [[nodiscard]] bool reuses_hosts() const {
    return std::ranges::any_of(file_.runners, [](const Runner& r) { return r.max_builds != 1; });
  }

  [[nodiscard]] sim::Family on_demand() const {
    return {reuses_hosts() ? sim::Lever{600, week_in_seconds, 5} : sim::Lever{0, 0},
            {},
            [this](double seconds, std::span<const double>) {
              return candidate({.time = from_seconds(seconds)});
            }};
  }

  /// The lever is the idle count at average load. The floor and the cap are multiples of it.
  [[nodiscard]] sim::Family from_a_pool() const {
    const sim::Knob floor{{0, 0.15, 0.3, 0.5, 0.75, 1, 1.5}, 3};
    const sim::Knob cap{{1, 1.5, 2, 3, 5, 10, 100}, 3};
    const sim::Knob time{{0, 60, 150, 300, 600, 1200, 2400, 4800}, 3};
    // Without reuse, the pool must cover every job that comes during a boot.
    const double start = reuses_hosts() ? std::sqrt(mean_jobs_) : mean_jobs_ / 2;
    return {{start, std::max(4 * peak_jobs_, start), 0.01},
            {floor, cap, time},
            [this](double idle, std::span<const double> knobs) {
              return candidate({idle * knobs[0], std::min(idle * knobs[1], peak_jobs_),
                                idle / mean_jobs_, from_seconds(knobs[2])});
            }};
  }

  /// What a setting that is nearly right is multiplied by.
  [[nodiscard]] static sim::Knob nudge() { return {{0, 0.4, 0.6, 0.8, 1, 1.25, 1.6, 2.5, 4}, 4}; }

  /// Around `best`, with the size of the whole pool as the lever.
  [[nodiscard]] sim::Family resized(const FixedSettings& best) const {
    return {{1, 100, 0.005},
            {nudge(), nudge(), nudge()},
            [best, this](double size, std::span<const double> knobs) {
              return candidate({best.least * knobs[0] * size, best.most * knobs[1] * size,
                                best.scale_factor * size,
                                from_seconds(std::round(to_seconds(best.time) * knobs[2]))});
            }};
  }

  /// Around `best`, with idle time as the lever. Unlike the counts, it can be set finely.
  [[nodiscard]] sim::Family retimed(const FixedSettings& best) const {
    return {{std::max(to_seconds(best.time), 30.0), week_in_seconds, 5},
            {nudge(), nudge(), nudge()},
            [best, this](double seconds, std::span<const double> knobs) {
              return candidate({best.least * knobs[0], best.most * knobs[1],
                                best.scale_factor * knobs[2], from_seconds(seconds)});
            }};
  }

  sim::Replayer& replayer_;
  const ConfigFile& file_;
  double mean_jobs_ = 1;
  double peak_jobs_ = 1;
};

}  // namespace detail

/// A search takes about this many.
inline constexpr int replays_in_a_search = 3 * sim::usual_replays;

/// The cheapest fixed settings that meet the replayer's target, in hindsight and within the file's
/// limits. `FixedSettings::from` reads each point's settings.
[[nodiscard]] inline sim::Tuning search_settings(sim::Replayer& replayer, const ConfigFile& file) {
  return detail::SettingsSearch{replayer, file}.run();
}

}  // namespace ebb::io::gitlab
