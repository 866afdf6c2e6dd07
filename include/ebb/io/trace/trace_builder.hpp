#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/time_text.hpp"
#include "ebb/io/trace/job_record.hpp"
#include "ebb/io/trace/kind_table.hpp"
#include "ebb/io/trace/limits.hpp"
#include "ebb/io/trace/pages.hpp"
#include "ebb/io/trace/place.hpp"
#include "ebb/io/trace/read_options.hpp"
#include "ebb/io/trace/read_summary.hpp"
#include "ebb/io/trace/repeats.hpp"

namespace ebb::io {

struct ReadResult {
  Trace trace{};
  ReadSummary summary{};
};

/// Decides which records are jobs, by the same rules for every source.
class TraceBuilder {
 public:
  explicit TraceBuilder(ReadOptions options) : options_{std::move(options)} {}
  TraceBuilder(const TraceBuilder&) = delete;
  TraceBuilder& operator=(const TraceBuilder&) = delete;
  ~TraceBuilder() = default;

  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] Pages& pages() { return pages_; }

  void add(const JobRecord& record, const Place& place) {
    if (const auto reason = try_add(record, place)) leave_out(*reason);
  }

  void leave_out(LeftOut reason) { ++summary_.left_out[reason]; }

  /// Only the first note on a topic is kept, since a thousand pages may share one flaw.
  void note(std::string_view topic, std::string_view text) {
    if (has_noted(topic)) return;
    topics_.emplace_back(topic);
    summary_.notes.push_back(fmt::format("{}.", text));
  }

  void note(std::string_view topic, const Place& place, std::string_view text) {
    if (!has_noted(topic)) note(topic, fmt::format("{}: {}", place.text(), text));
  }

  [[nodiscard]] ReadResult finish() && {
    note_missing_pages();
    drop_repeats();
    sort_by_arrival();
    if (!jobs_.empty()) {
      refuse_day_numbers();
      check_span();
    }
    summary_.jobs = jobs_.size();
    std::vector<JobKind> kinds = kinds_.extract(jobs_);
    return {{std::move(kinds), std::move(jobs_)}, std::move(summary_)};
  }

 private:
  enum class Arrival : std::uint8_t { known, submission, start };

  struct Extreme {
    Time time{};
    Place place{};
  };

  [[nodiscard]] bool has_noted(std::string_view topic) const {
    return std::ranges::find(topics_, topic) != topics_.end();
  }

  std::optional<LeftOut> try_add(const JobRecord& record, const Place& place) {
    if (record.ending == Ending::skipped) return LeftOut::skipped;
    if (!record.started_at) return LeftOut::never_ran;
    if (record.ending == Ending::unfinished || !record.finished_at) return LeftOut::unfinished;
    TraceJob job{record.queued_at.value_or(record.submitted_at.value_or(*record.started_at)),
                 *record.started_at, *record.finished_at};
    if (job.queued_at < options_.since.value_or(long_ago) ||
        job.queued_at >= options_.until.value_or(never)) {
      return LeftOut::other_dates;
    }
    const auto kind = kinds_.intern(record.kind);
    if (!kind) return LeftOut::other_labels;
    refuse_absurd("started", job.started_at, "finished", job.finished_at);
    if (job.duration() <= Duration{}) return LeftOut::no_duration;
    refuse_absurd("was queued", job.queued_at, "started", job.started_at);
    make_room();

    job.kind = *kind;
    if (record.ending == Ending::failure) job.conclusion = Conclusion::failure;
    if (record.ending == Ending::cancelled) job.conclusion = Conclusion::cancelled;
    if (job.queued_at < earliest_.time) earliest_ = {job.queued_at, place};
    if (job.queued_at > latest_.time) {
      // In a sorted file every row comes here, so the name's storage is reused.
      latest_.time = job.queued_at;
      latest_.place = place;
    }
    repeats_.add(record, jobs_.size());
    arrivals_.push_back(arrival_of(record));
    jobs_.push_back(job);
    return std::nullopt;
  }

  /// Doubling past the limit would run out of memory before the limit could be named.
  void make_room() {
    if (jobs_.size() == limits::jobs) {
      throw InputError{
          fmt::format("there are more jobs than the limit of {}; read fewer dates", limits::jobs)};
    }
    if (jobs_.size() == jobs_.capacity()) jobs_.reserve(std::min(2 * jobs_.size(), limits::jobs));
  }

  static Arrival arrival_of(const JobRecord& record) {
    if (record.queued_at) return Arrival::known;
    return record.submitted_at ? Arrival::submission : Arrival::start;
  }

  static void refuse_absurd(std::string_view began, Time from, std::string_view ended, Time to) {
    if (std::chrono::abs(to - from) <= limits::interval) return;
    throw InputError{fmt::format("the job {} at {} and {} at {}, over the limit of {} days apart",
                                 began, format_time(from), ended, format_time(to),
                                 limits::interval.count())};
  }

  void note_missing_pages() {
    const auto list = pages_.least_complete();
    if (!list) return;
    note("pages", list->place,
         fmt::format("the input has only {} of this run's {} jobs; export every page, as "
                     "gh api --paginate does",
                     list->seen, list->total));
  }

  void drop_repeats() {
    const std::vector<bool> repeated = repeats_.extract(jobs_.size());
    std::size_t kept = 0;
    for (std::size_t row = 0; row < jobs_.size(); ++row) {
      if (repeated[row]) {
        leave_out(LeftOut::repeated);
        continue;
      }
      if (arrivals_[row] == Arrival::start) ++summary_.arrivals_from_start;
      if (arrivals_[row] == Arrival::submission) ++summary_.arrivals_from_submission;
      jobs_[kept++] = jobs_[row];
    }
    jobs_.resize(kept);
  }

  /// Ties keep their order. libstdc++ 12's `stable_sort` does not compile cleanly under clang.
  void sort_by_arrival() {
    if (std::ranges::is_sorted(jobs_, {}, &TraceJob::queued_at)) return;
    std::vector<std::pair<Time, std::size_t>> order;
    order.reserve(jobs_.size());
    for (const TraceJob& job : jobs_) order.emplace_back(job.queued_at, order.size());
    std::ranges::sort(order);
    // Follows each cycle of the permutation, since a second copy of the jobs may not fit.
    for (std::size_t first = 0; first < order.size(); ++first) {
      for (std::size_t to = first;;) {
        const std::size_t from = std::exchange(order[to].second, to);
        if (from == first) break;
        std::swap(jobs_[to], jobs_[from]);
        to = from;
      }
    }
  }

  /// A spreadsheet's 46027.5 is a noon in 2026, and as Unix seconds a noon in 1970.
  void refuse_day_numbers() const {
    constexpr Time day_number_of_2000{std::chrono::seconds{36'526}};
    constexpr Time day_number_of_2050{std::chrono::seconds{54'789}};
    const auto under_a_second = [](const TraceJob& job) {
      return job.duration() < std::chrono::seconds{1};
    };
    if (earliest_.time >= day_number_of_2000 && latest_.time < day_number_of_2050 &&
        std::ranges::any_of(jobs_, under_a_second)) {
      throw InputError{earliest_.place.text() +
                       ": the times look like a spreadsheet's day numbers; format them as dates"};
    }
  }

  /// One mistyped year would have a replay idle through all the time between.
  void check_span() {
    Duration silence{};
    std::size_t before = 0;
    for (std::size_t i = 1; i < jobs_.size(); ++i) {
      if (const Duration gap = jobs_[i].queued_at - jobs_[i - 1].queued_at; gap > silence) {
        silence = gap;
        before = i;
      }
    }
    const std::size_t strays = std::min(before, jobs_.size() - before);
    const Extreme& outlier = strays == before ? earliest_ : latest_;
    const Extreme& opposite = strays == before ? latest_ : earliest_;
    const auto refuse = [&outlier](std::string_view why) {
      throw InputError{
          fmt::format("{}: the job arrives at {}, {}; mend it, or choose the dates to read",
                      outlier.place.text(), format_time(outlier.time), why)};
    };
    if (latest_.time - earliest_.time > limits::span) {
      refuse(fmt::format("over the limit of {} years from the job at {}", limits::span.count(),
                         opposite.place.text()));
    }
    if (silence <= limits::interval) return;
    const std::string gap =
        fmt::format("{} days without a job lie between it and most of the others",
                    std::chrono::floor<std::chrono::days>(silence).count());
    if (strays * 100 <= jobs_.size()) refuse("and " + gap);
    note("silence", outlier.place,
         fmt::format("the job arrives at {}, and {}", format_time(outlier.time), gap));
  }

  ReadOptions options_;
  KindTable kinds_{options_};
  Repeats repeats_;
  Pages pages_;
  std::vector<TraceJob> jobs_;
  std::vector<Arrival> arrivals_;
  Extreme earliest_{never};
  Extreme latest_{long_ago};
  ReadSummary summary_;
  std::vector<std::string> topics_;
};

}  // namespace ebb::io
