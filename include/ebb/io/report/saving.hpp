#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ebb/format.hpp"
#include "ebb/io/units.hpp"
#include "ebb/sim/results.hpp"
#include "ebb/sim/workload.hpp"

namespace ebb::io::report {

/// Whether every host has a price. Money is shown only then.
[[nodiscard]] inline bool is_priced(const Config& config) {
  const auto all_priced = [](const std::vector<HostType>& types) {
    return std::ranges::all_of(types,
                               [](const HostType& type) { return type.hourly_price > Money{}; });
  };
  return all_priced(config.storage.host_types) &&
         std::ranges::all_of(config.pools, all_priced, &PoolConfig::host_types);
}

/// The waits that the trace itself records, of the jobs that a replay's figures cover.
[[nodiscard]] inline sim::Durations observed_waits(const sim::Workload& workload, Time from) {
  std::vector<Duration> waits;
  for (const TraceJob& job : workload.jobs()) {
    if (workload.kind_of(job).queue && job.queued_at >= from)
      waits.push_back(std::max(job.started_at - job.queued_at, Duration{}));
  }
  return sim::Durations{std::move(waits)};
}

enum class Waits : std::uint8_t { shorter, comparable, longer };

/// Replays of the same jobs under a baseline and under what might replace it.
struct Saving {
  /// The contender at another target: the wait that the baseline has.
  struct Matched {
    WaitTarget target{};
    sim::Results results{};
  };

  /// As they are called in a sentence.
  std::string baseline_name = "your present set-up";
  std::string contender_name = "ebb";
  /// The baseline was made up, since the user described none.
  bool is_stand_in = false;
  bool priced = false;
  WaitTarget target{};
  sim::Durations observed{};
  sim::Results baseline{};
  sim::Results contender{};
  /// The contender, if the scheduler also took its advice on placement.
  std::optional<sim::Results> steered{};
  std::optional<Matched> matched{};
  /// The baseline with the best settings that were found for it.
  std::optional<sim::Results> retuned{};

  /// Money where there are prices, and otherwise CPU-hours.
  [[nodiscard]] double expense(const sim::Results& results) const {
    return priced ? results.hours.cost : results.hours.paid();
  }
  /// Of the baseline's expense. Negative if `results` cost more; empty if no job ran to judge by.
  [[nodiscard]] std::optional<double> share_saved(const sim::Results& results) const {
    if (!baseline.waste() || !results.waste()) return std::nullopt;
    return 1 - expense(results) / expense(baseline);
  }
  [[nodiscard]] double wait(const sim::Results& results) const {
    return results.waits.seconds_against(target);
  }
  /// Waits within a tenth, or half a second, of the baseline's are comparable.
  [[nodiscard]] Waits waits(const sim::Results& results) const {
    const double more = wait(results) - wait(baseline);
    if (std::abs(more) <= std::max(wait(baseline) / 10, 0.5)) return Waits::comparable;
    return more > 0 ? Waits::longer : Waits::shorter;
  }
};

/// A saving in words, the same for a terminal and for the page.
struct Verdict {
  std::string headline{};
  /// The figures behind the headline.
  std::string amounts{};
  /// Whatever a reader must know before trusting it.
  std::vector<std::string> cautions{};
  /// What the contender's own placement would add. Empty if that was not replayed.
  std::string placement{};
};

namespace detail {

class VerdictWriter {
 public:
  explicit VerdictWriter(const Saving& saving) : saving_{saving} {}

  [[nodiscard]] Verdict write() && {
    if (saving_.is_stand_in) {
      caution(
          "You did not describe your present set-up, so this is against a stand-in. For your own "
          "saving, give --gitlab, --fixed-hosts, or --spare-hosts and --idle-time.");
    }
    if (!saving_.share_saved(saving_.contender)) {
      verdict_.headline = "This history is too short to show a saving.";
      verdict_.amounts = "The figures end at the last arrival, and no job had run by then.";
      return std::move(verdict_);
    }
    verdict_.headline = fmt::format("{} would {} {}{}.", saving_.contender_name,
                                    change(saving_.contender), saving_.baseline_name, trade_off());
    state_amounts();
    check_waits();
    check_history();
    if (saving_.retuned) check_retuning(*saving_.retuned);
    if (saving_.steered) state_placement(*saving_.steered);
    return std::move(verdict_);
  }

 private:
  void caution(std::string words) { verdict_.cautions.push_back(std::move(words)); }

  [[nodiscard]] static std::string amount(double value) {
    if (value < 100) return fmt::format("{:.2f}", value);
    return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(std::llround(value))));
  }

  [[nodiscard]] double percent_saved(const sim::Results& results) const {
    return std::round(saving_.share_saved(results).value_or(0) * 100);
  }

  [[nodiscard]] std::string change(const sim::Results& results) const {
    const double saved = percent_saved(results);
    if (saved == 0) return "cost about the same as";
    if (saved == 100) return "cost over 99% less than";
    return fmt::format("cost {:.0f}% {} than", std::abs(saved), saved > 0 ? "less" : "more");
  }

  [[nodiscard]] std::string trade_off() const {
    const double saved = percent_saved(saving_.contender);
    const Waits waits = saving_.waits(saving_.contender);
    if (waits == Waits::comparable) return ", at about the same wait";
    if (waits == Waits::longer)
      return fmt::format(", {} jobs would wait longer", saved > 0 ? "but" : "and");
    return fmt::format(", {} jobs would wait less", saved > 0 ? "and" : "but");
  }

  [[nodiscard]] std::string wait_of(const sim::Results& results) const {
    return describe_seconds(saving_.wait(results));
  }

  [[nodiscard]] Duration span() const { return saving_.baseline.until - saving_.baseline.from; }

  void state_amounts() {
    const double before = saving_.expense(saving_.baseline);
    const double after = saving_.expense(saving_.contender);
    std::string& words = verdict_.amounts;
    words = fmt::format(fmt::runtime(saving_.priced ? "In {} it pays {} against {}, at your prices."
                                                    : "In {} it pays for {} CPU-hours against {}."),
                        describe_seconds(to_seconds(span())), amount(after), amount(before));
    // Less than a week says little about a month.
    if (saving_.priced && span() >= std::chrono::weeks{1}) {
      const double periods = to_seconds(std::chrono::days{30}) / to_seconds(span());
      words +=
          fmt::format(" At that rate, 30 days cost {} {}.",
                      amount(std::abs(before - after) * periods), after < before ? "less" : "more");
    }
    words += fmt::format(" The {} is {} against {}.", wait_name(saving_.target),
                         wait_of(saving_.contender), wait_of(saving_.baseline));
  }

  void check_waits() {
    if (const Waits waits = saving_.waits(saving_.contender); waits != Waits::comparable) {
      std::string words =
          fmt::format("The waits are not comparable: {} {} ones.", saving_.contender_name,
                      waits == Waits::longer ? "saves by allowing longer" : "pays for shorter");
      if (const auto& matched = saving_.matched) {
        words +=
            fmt::format(" With --target-wait {}, {} would {} {}, with a {} of {} against {}.",
                        format_wait_target(matched->target), saving_.contender_name,
                        change(matched->results), saving_.baseline_name, wait_name(saving_.target),
                        wait_of(matched->results), wait_of(saving_.baseline));
      }
      caution(std::move(words));
    }
    check_target(saving_.contender_name, saving_.contender);
    if (saving_.is_stand_in) check_target(saving_.baseline_name, saving_.baseline);
  }

  void check_target(const std::string& name, const sim::Results& results) {
    if (saving_.wait(results) <= 1.1 * to_seconds(saving_.target.wait)) return;
    caution(fmt::format("The target, a {} of {}, is missed: under {} it is {}.",
                        wait_name(saving_.target), format_duration(saving_.target.wait), name,
                        wait_of(results)));
  }

  void check_history() {
    const double seen = saving_.observed.mean_seconds();
    const double modelled = saving_.baseline.waits.mean_seconds();
    // Any real scheduler takes some seconds to hand a job over, which the replay leaves out.
    const bool disagree = std::max(seen, modelled) > 2 * std::min(seen, modelled) + 10;
    if (!saving_.is_stand_in && seen > 0 && disagree) {
      caution(fmt::format(
          "Your history shows a mean wait of {}, but the model of your set-up gives {}. Check the "
          "host size, job sizes, boot time and labels before you rely on the saving.",
          describe_seconds(seen), describe_seconds(modelled)));
    }
    if (const std::int64_t left_out = saving_.contender.unplaceable; left_out > 0)
      caution(fmt::format("Jobs that fit no host type are left out: {}.", left_out));
    if (span() < std::chrono::weeks{1})
      caution("The figures cover less than a week, so they may miss your busy or quiet days.");
  }

  void check_retuning(const sim::Results& retuned) {
    if (percent_saved(retuned) <= 0 || percent_saved(retuned) < percent_saved(saving_.contender))
      return;
    caution(fmt::format(
        "You could save as much without {}: other idle settings would {} {}, with a {} of {}.",
        saving_.contender_name, change(retuned), saving_.baseline_name, wait_name(saving_.target),
        wait_of(retuned)));
  }

  void state_placement(const sim::Results& steered) {
    const double points = percent_saved(steered) - percent_saved(saving_.contender);
    verdict_.placement = fmt::format(
        "If your scheduler also took ebb's advice on where jobs go, it would {} {}, with a {} of "
        "{}. {}",
        change(steered), saving_.baseline_name, wait_name(saving_.target), wait_of(steered),
        points > 0 ? fmt::format("Placement adds {:.0f} point{}.", points, points > 1 ? "s" : "")
                   : "Placement adds nothing here.");
  }

  const Saving& saving_;
  Verdict verdict_;
};

}  // namespace detail

[[nodiscard]] inline Verdict verdict_on(const Saving& saving) {
  return detail::VerdictWriter{saving}.write();
}

}  // namespace ebb::io::report
