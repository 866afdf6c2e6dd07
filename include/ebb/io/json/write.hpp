#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "ebb/format.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/model/listing.hpp"

/// Writes ebb's values in the shapes of docs/json.md.
namespace ebb::io {

using Json = nlohmann::ordered_json;

/// One line, with its line feed. Bytes that are not UTF-8 are replaced, so it cannot throw.
[[nodiscard]] inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class Tag>
[[nodiscard]] Json as_json(const Id<Tag>& id) {
  return id.text();
}
[[nodiscard]] inline Json as_json(Time time) { return format_time(time); }
[[nodiscard]] inline Json as_json(Fingerprint key) {
  return fmt::format("{:016x}", static_cast<std::uint64_t>(key));
}
template <class Value>
[[nodiscard]] Json as_json(const std::optional<Value>& value) {
  return value ? as_json(*value) : Json{};
}
template <class Value>
[[nodiscard]] Json as_json(const std::vector<Value>& values);

namespace detail {

/// One object with the keys of them all.
[[nodiscard]] inline Json merged(std::initializer_list<Json> objects) {
  Json all = Json::object();
  for (const Json& object : objects) all.update(object);
  return all;
}

}  // namespace detail

[[nodiscard]] inline Json as_json(const Resources& amount) {
  return {{"cpus", to_cpus(amount.cpu)},
          {"memory_mb", amount.memory.count()},
          {"disk_mb", amount.disk.count()}};
}

[[nodiscard]] inline Json as_json(const Offering& offering) {
  return {{"type", offering.type}, {"zone", offering.zone}, {"market", name_of(offering.market)}};
}

/// Without its options, so that it may be logged.
[[nodiscard]] inline Json as_json(const Launch& launch) {
  return detail::merged(
      {{{"token", launch.token},
        {"owner", launch.owner},
        {"pool", launch.pool},
        {"role", name_of(launch.role)},
        {"count", launch.count}},
       as_json(launch.offering),
       as_json(launch.capacity),
       {{"hourly_price", to_amount(launch.hourly_price)}, {"parent", as_json(launch.parent)}}});
}

/// With its options, which may be secret: for the backend alone.
[[nodiscard]] inline Json launch_request(const Launch& launch) {
  Json request = as_json(launch);
  Json& options = request["options"] = Json::object();
  for (const auto& [key, value] : launch.options) options[key] = value;
  return request;
}

[[nodiscard]] inline Json as_json(const Reason& reason) {
  return {{"why", name_of(reason.why)},
          {"value", reason.value},
          {"limit", reason.limit},
          {"text", describe(reason)}};
}

[[nodiscard]] inline Json as_json(const Action& action) {
  Json object{{"action", name_of(action.verb)}};
  if (action.verb == Verb::launch) {
    object.update(as_json(action.launch));
  } else {
    object["host"] = as_json(action.host);
  }
  object["reason"] = as_json(action.reason);
  return object;
}

[[nodiscard]] inline Json as_json(const Outcome& outcome) {
  return {{"status", name_of(outcome.status)},
          {"hosts", as_json(outcome.hosts)},
          {"scope", name_of(outcome.scope)},
          {"message", outcome.message}};
}

[[nodiscard]] inline Json as_json(const Notice& notice) {
  return {{"notice", name_of(notice.kind)},
          {"pool", notice.pool},
          {"host", as_json(notice.host)},
          {"job", as_json(notice.job)},
          {"text", describe(notice)}};
}

[[nodiscard]] inline Json as_json(const CloudHost& host) {
  return detail::merged({{{"host", as_json(host.id)}, {"owner", host.owner}, {"pool", host.pool}},
                         as_json(host.offering),
                         {{"token", host.token},
                          {"state", name_of(host.state)},
                          {"launched_at", as_json(host.launched_at)},
                          {"parent", as_json(host.parent)}}});
}

[[nodiscard]] inline Json as_json(const SchedulerHost& host) {
  return {{"host", as_json(host.id)}, {"cordoned", host.cordoned}, {"busy", host.busy}};
}

/// A `Job` no longer has its names, so their fingerprints stand in for them.
[[nodiscard]] inline Json as_json(const SchedulerJob& listed) {
  const Job& job = listed.job;
  const Json keys{{"exact", as_json(job.keys.exact)},
                  {"family", as_json(job.keys.family)},
                  {"workflow", as_json(job.keys.workflow)},
                  {"repository", as_json(job.keys.repository)}};
  return detail::merged({{{"job", as_json(job.id)},
                          {"host", as_json(listed.host)},
                          {"since", as_json(listed.since)},
                          {"held", listed.held}},
                         as_json(job.needs),
                         {{"arch", job.architecture},
                          {"labels", job.labels},
                          {"estimate_s", job.estimate ? Json(to_seconds(*job.estimate)) : Json{}},
                          {"open_ended", job.open_ended},
                          {"keys", keys}}});
}

[[nodiscard]] inline Json as_json(const CloudListing& listing) {
  return {{"coverage", name_of(listing.coverage)}, {"hosts", as_json(listing.hosts)}};
}

[[nodiscard]] inline Json as_json(const SchedulerListing& listing) {
  return {{"coverage", name_of(listing.coverage)},
          {"hosts", as_json(listing.hosts)},
          {"jobs", as_json(listing.jobs)}};
}

template <class Value>
Json as_json(const std::vector<Value>& values) {
  Json list = Json::array();
  for (const Value& value : values) list.push_back(as_json(value));
  return list;
}

}  // namespace ebb::io
