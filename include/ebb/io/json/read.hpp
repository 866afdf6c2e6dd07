#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "ebb/io/config/table.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/io/trace/amounts.hpp"
#include "ebb/io/units.hpp"
#include "ebb/model/event.hpp"
#include "ebb/model/listing.hpp"
#include "ebb/model/trace.hpp"
#include "ebb/predict/fingerprint.hpp"

/// Reads what a backend says, in the shapes of docs/json.md. Each function throws `InputError`.
namespace ebb::io {
namespace detail {

/// Always text, so that one program's `7` and another's `"7"` are the same host.
template <class Id>
[[nodiscard]] Id parse_id(const std::string& text) {
  if (text.empty()) throw InputError{"must not be empty"};
  return text;
}

[[nodiscard]] inline Fingerprint parse_fingerprint(const std::string& text) {
  std::uint64_t value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value, 16);
  if (error != std::errc{} || end != last) refuse(text, "16 hexadecimal digits");
  return Fingerprint{value};
}

[[nodiscard]] inline bool read_flag(const Table& object, std::string_view key) {
  return object.get(key, parse_boolean).value_or(false);
}

/// As a trace's row would be read, so that a job has one fingerprint in both.
[[nodiscard]] inline JobKind read_kind(const Table& job) {
  const auto name = [&job](std::string_view key) {
    return std::string{ascii::trimmed(job.text(key).value_or(""))};
  };
  return {.source = name("source"),
          .organisation = name("org"),
          .repository = name("repo"),
          .workflow = name("workflow"),
          .job_key = name("job_key"),
          .name = name("job_name"),
          .architecture = name("arch"),
          .cpu = as_cpus(job.get("cpus", parse_number).value_or(0)),
          .memory = as_mebibytes(job.get("memory_mb", parse_number).value_or(0)),
          .labels = job.texts("labels")};
}

[[nodiscard]] inline JobKeys read_job_keys(const Table& keys) {
  const auto key = [&keys](std::string_view name) { return keys.require(name, parse_fingerprint); };
  return {key("exact"), key("family"), key("workflow"), key("repository")};
}

[[nodiscard]] inline Job read_job(const Table& object) {
  JobKind kind = read_kind(object);
  Job job{
      .id = object.require("job", parse_id<JobId>),
      .needs = {kind.cpu, kind.memory,
                as_mebibytes(object.get("disk_mb", parse_number).value_or(0))},
      .keys = object.has("keys") ? read_job_keys(object.table("keys")) : job_keys(kind.identity()),
      .architecture = std::move(kind.architecture),
      .labels = std::move(kind.labels),
      .open_ended = read_flag(object, "open_ended")};
  if (const auto seconds = object.get("estimate_s", parse_number))
    job.estimate = from_seconds(*seconds);
  return job;
}

[[nodiscard]] inline CloudHost read_cloud_host(const Table& host) {
  return {.id = host.require("host", parse_id<HostId>),
          .owner = host.require_text("owner"),
          .pool = host.text("pool").value_or(""),
          .offering = {host.text("type").value_or(""), host.text("zone").value_or(""),
                       host.get("market", parse_name<Market>).value_or(Market::on_demand)},
          .token = host.text("token").value_or(""),
          .state = host.get("state", parse_name<CloudState>).value_or(CloudState::running),
          .launched_at = host.get("launched_at", parse_time),
          .parent = host.get("parent", parse_id<HostId>)};
}

enum class EventName : std::uint8_t {
  job_queued,
  job_held,
  job_started,
  job_finished,
  host_ready,
  host_failed,
  host_reclaimed,
  host_gone,
  work_announced,
};

[[nodiscard]] inline Event read_event(const Table& event) {
  const Time at = event.require("at", parse_time);
  const auto job = [&event] { return event.require("job", parse_id<JobId>); };
  const auto host = [&event] { return event.require("host", parse_id<HostId>); };
  switch (event.require("event", parse_name<EventName>)) {
    case EventName::job_queued:
      return JobQueued{read_job(event), at};
    case EventName::job_held:
      return JobHeld{job(), at};
    case EventName::job_started:
      return JobStarted{job(), host(), at};
    case EventName::job_finished:
      return JobFinished{job(), at, event.require("conclusion", parse_name<Conclusion>)};
    case EventName::host_ready:
      return HostReady{host(), at};
    case EventName::host_failed:
      return HostFailed{host(), at};
    case EventName::host_reclaimed:
      return HostReclaimed{host(), at};
    case EventName::host_gone:
      return HostGone{host(), at};
    case EventName::work_announced:
      break;
  }
  return WorkAnnounced{read_job(event), event.get("count", parse_count).value_or(1), at};
}

/// A list that was left out of a usable listing must not pass for an empty one.
[[nodiscard]] inline std::vector<Table> listed(const Table& listing, std::string_view key,
                                               Coverage coverage) {
  return coverage == Coverage::failed ? listing.tables(key) : listing.require_tables(key);
}

}  // namespace detail

[[nodiscard]] inline CloudListing read_cloud_listing(const Table& object) {
  CloudListing listing{object.require("coverage", parse_name<Coverage>)};
  for (const Table& host : detail::listed(object, "hosts", listing.coverage)) {
    listing.hosts.push_back(detail::read_cloud_host(host));
  }
  return listing;
}

[[nodiscard]] inline SchedulerListing read_scheduler_listing(const Table& object) {
  SchedulerListing listing{object.require("coverage", parse_name<Coverage>)};
  for (const Table& host : detail::listed(object, "hosts", listing.coverage)) {
    listing.hosts.push_back({host.require("host", detail::parse_id<HostId>),
                             detail::read_flag(host, "cordoned"), detail::read_flag(host, "busy")});
  }
  for (const Table& job : detail::listed(object, "jobs", listing.coverage)) {
    listing.jobs.push_back({detail::read_job(job), job.get("host", detail::parse_id<HostId>),
                            job.get("since", parse_time), detail::read_flag(job, "held")});
  }
  return listing;
}

/// From the object's `events`, which may be left out.
[[nodiscard]] inline std::vector<Event> read_events(const Table& object) {
  std::vector<Event> events;
  for (const Table& event : object.tables("events")) events.push_back(detail::read_event(event));
  return events;
}

[[nodiscard]] inline Outcome read_outcome(const Table& object) {
  const auto status = object.require("status", parse_name<Outcome::Status>);
  Outcome outcome = status == Outcome::Status::done ? Outcome::done() : Outcome{status};
  for (const std::string& id : object.texts("hosts")) {
    if (id.empty()) object.fail("hosts", "an id must not be empty");
    outcome.hosts.emplace_back(id);
  }
  outcome.scope = object.get("scope", parse_name<Scope>).value_or(outcome.scope);
  outcome.message = object.text("message").value_or("");
  return outcome;
}

}  // namespace ebb::io
