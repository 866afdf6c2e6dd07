#pragma once

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ebb/compose/status.hpp"
#include "ebb/control/controller.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/printable.hpp"

namespace ebb::io {

/// Builds a page in version 0.0.4 of Prometheus's text format, one family after another.
class Exposition {
 public:
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  static constexpr std::string_view content_type = "text/plain; version=0.0.4; charset=utf-8";

  /// Starts a counter if `name` ends in `_total`, and otherwise a gauge.
  void family(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, escaped(help, "\\\n"),
                         name.ends_with("_total") ? "counter" : "gauge");
  }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void sample(Labels labels, Number value) {
    text_ += name_;
    char opener = '{';
    for (const auto& [name, label] : labels) {
      text_ +=
          fmt::format("{}{}=\"{}\"", std::exchange(opener, ','), name, escaped(label, "\\\n\""));
    }
    text_ += fmt::format("{} {}\n", opener == ',' ? "}" : "", value);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// Prometheus rejects a whole page for one byte that is not UTF-8, so those are spelled out too.
  [[nodiscard]] static std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : printable(text, "\n")) {
      if (special.find(c) != std::string_view::npos) result += '\\';
      result += c == '\n' ? 'n' : c;
    }
    return result;
  }

  std::string name_;
  std::string text_;
};

namespace detail {

struct Reading {
  Reading(const char* family, auto amount, const char* meaning)
      : name{family}, value{static_cast<double>(amount)}, help{meaning} {}

  const char* name;
  double value;
  const char* help;
};

[[nodiscard]] inline auto readings_of(const PoolStatus& pool) {
  const auto bytes = [](Bytes size) { return size.count() * 1024 * 1024; };
  return std::to_array<Reading>({
      {"ebb_hosts_requested", pool.hosts_requested, "Hosts asked for and not yet seen."},
      {"ebb_hosts_limit", pool.max_hosts, "The pool's max_hosts."},
      {"ebb_cpus", to_cpus(pool.capacity.cpu), "CPUs of hosts that are not on standby."},
      {"ebb_cpus_used", to_cpus(pool.used.cpu), "CPUs that jobs hold."},
      {"ebb_memory_bytes", bytes(pool.capacity.memory), "Memory of hosts not on standby."},
      {"ebb_memory_used_bytes", bytes(pool.used.memory), "Memory that jobs hold."},
      {"ebb_hourly_cost", to_amount(pool.hourly_cost), "Of the hosts, at the configured prices."},
      {"ebb_offerings_backed_off", pool.offerings_backed_off,
       "Offerings that are not being tried."},
      {"ebb_boot_seconds", to_seconds(pool.boot_time), "From launch to ready, as measured."},
      {"ebb_jobs_queued", pool.jobs_queued, "Jobs that could start, given room."},
      {"ebb_jobs_running", pool.jobs_running, "Jobs that are running or have been given room."},
      {"ebb_job_starts_total", pool.tally.starts, "Jobs seen to be queued and then to start."},
      {"ebb_job_wait_seconds_total", to_seconds(pool.tally.waited), "Waits of jobs that started."},
      {"ebb_job_late_starts_total", pool.tally.late_starts, "Waits longer than the target."},
      {"ebb_target_wait_seconds", to_seconds(pool.target_wait.wait), "The pool's target_wait."},
  });
}

}  // namespace detail

/// Counts what each tick did, and shows that with the autoscaler's `status`. No label holds the id
/// of a host or a job, so the series do not grow with the fleet.
class Metrics {
 public:
  void count(const TickReport& report, Time now) {
    last_tick_ = now;
    ++ticks_;
    would_do_ = {};
    for (const auto& [action, outcome] : report.steps) {
      ++(outcome ? at(at(actions_, action.verb), outcome->status) : at(would_do_, action.verb));
    }
    notices_now_ = {};
    for (const Notice& notice : report.notices) {
      ++at(notices_, notice.kind);
      ++at(notices_now_, notice.kind);
    }
  }

  /// The caller may add families of its own to the page.
  [[nodiscard]] Exposition page(const Status& status) const {
    Exposition page;
    add_pools(page, status);
    add_cluster(page, status);
    add_ticks(page);
    return page;
  }

 private:
  template <PlainEnum E, class Value = std::int64_t>
  using Each = std::array<Value, names_of<E>.size()>;

  template <class Array>
  static auto at(Array& array, PlainEnum auto index) -> decltype(array[0]) {
    return array.at(static_cast<std::size_t>(index));
  }

  template <PlainEnum E>
  static void by_name(Exposition& page, std::string_view label, const Each<E>& counts) {
    for (std::size_t i = 0; i < counts.size(); ++i)
      page.sample({{label, names_of<E>[i]}}, counts[i]);
  }

  static void add_pools(Exposition& page, const Status& status) {
    page.family("ebb_hosts", "Hosts, by phase.");
    for (const PoolStatus& pool : status.pools) {
      for (std::size_t i = 0; i < pool.hosts.size(); ++i) {
        page.sample({{"pool", pool.name}, {"phase", names_of<Phase>[i]}}, pool.hosts[i]);
      }
    }
    const auto families = detail::readings_of({});
    for (std::size_t i = 0; i < families.size(); ++i) {
      page.family(families[i].name, families[i].help);
      for (const PoolStatus& pool : status.pools) {
        page.sample({{"pool", pool.name}}, detail::readings_of(pool)[i].value);
      }
    }
  }

  static void add_cluster(Exposition& page, const Status& status) {
    page.family("ebb_listing_complete", "1 if the last listing was complete.");
    page.sample({{"side", "cloud"}}, status.cloud == Coverage::complete ? 1 : 0);
    page.sample({{"side", "scheduler"}}, status.scheduler == Coverage::complete ? 1 : 0);
    page.family("ebb_jobs_seen_total", "Jobs seen running on our hosts.");
    page.sample({}, status.counters.jobs_started);
    page.family("ebb_jobs_estimated_total", "Jobs seen running that had an estimate.");
    page.sample({}, status.counters.jobs_estimated);
    page.family("ebb_events_skipped_total", "Events that were late or named nothing known.");
    page.sample({}, status.counters.events_skipped);
  }

  void add_ticks(Exposition& page) const {
    page.family("ebb_actions_total", "Calls to the cloud and the scheduler.");
    for (std::size_t verb = 0; verb < actions_.size(); ++verb) {
      for (std::size_t i = 0; i < actions_[verb].size(); ++i) {
        page.sample({{"action", names_of<Verb>[verb]}, {"status", names_of<Outcome::Status>[i]}},
                    actions_[verb][i]);
      }
    }
    page.family("ebb_dry_run_actions", "What the last tick would have done, in a dry run.");
    by_name<Verb>(page, "action", would_do_);
    page.family("ebb_notices", "Notices of the last tick.");
    by_name<Notice::Kind>(page, "notice", notices_now_);
    page.family("ebb_notices_total", "Notices. One that lasts counts at every tick.");
    by_name<Notice::Kind>(page, "notice", notices_);
    page.family("ebb_ticks_total", "Ticks that have finished.");
    page.sample({}, ticks_);
    page.family("ebb_last_tick_timestamp_seconds", "When the last tick finished.");
    page.sample({}, to_seconds(last_tick_.time_since_epoch()));
  }

  Each<Verb, Each<Outcome::Status>> actions_{};
  Each<Verb> would_do_{};
  Each<Notice::Kind> notices_{};
  Each<Notice::Kind> notices_now_{};
  std::int64_t ticks_ = 0;
  Time last_tick_{};
};

}  // namespace ebb::io
