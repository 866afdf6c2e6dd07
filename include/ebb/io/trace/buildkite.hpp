#pragma once

#include <string_view>
#include <vector>

#include "ebb/io/trace/json_fields.hpp"

/// Buildkite: builds from the REST API, and job webhooks.
namespace ebb::io::buildkite {

/// Whether it is a job, or one of the wait, block and trigger steps that are listed among them.
[[nodiscard]] inline bool is_step(JsonValue job) {
  const std::string_view type = job["type"].text();
  return type == "script" || type == "waiter" || type == "manual" || type == "trigger";
}

[[nodiscard]] inline bool runs_on_agent(JsonValue job) { return job["type"].text() == "script"; }

/// `around` is the build or the webhook, if there is one.
[[nodiscard]] inline JobRecord record(JsonValue job, JsonValue around, Intake& intake) {
  using namespace json_fields;
  JobRecord record{{"buildkite"}};
  std::string_view path = url_path(first_text({job["web_url"], around["web_url"]}));
  record.kind.organisation = ascii::take_until(path, '/');
  record.kind.workflow =
      path.empty() ? around["pipeline"]["slug"].text() : ascii::take_until(path, '/');
  std::string_view repository = around["pipeline"]["repository"].text();
  if (repository.ends_with(".git")) repository.remove_suffix(4);
  record.kind.repository = repository.substr(repository.find_last_of("/:") + 1);
  if (record.kind.repository.empty()) record.kind.repository = record.kind.workflow;
  record.kind.job_key = job["step_key"].text();
  record.kind.name = job["name"].text();
  record.kind.labels = texts(job["agent_query_rules"]);
  std::erase(record.kind.labels, "*");

  record.id = job["id"].text();
  record.ending = ending_of(job["state"].text()).value_or(Ending::unfinished);
  if (job["state"].text() == "finished") {
    record.ending = job["exit_status"].text() == "0" ? Ending::success : Ending::failure;
  }
  record.started_at = time(job["started_at"], intake);
  record.finished_at = time(job["finished_at"], intake);
  record.queued_at = no_later_than(time(job["runnable_at"], intake), record.started_at);
  return record;
}

}  // namespace ebb::io::buildkite
