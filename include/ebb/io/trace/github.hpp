#pragma once

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "ebb/io/trace/json_fields.hpp"

/// GitHub Actions: the REST API, `workflow_job` webhooks and `gh run view --json jobs`.
namespace ebb::io::github {

[[nodiscard]] inline bool is_rest_job(JsonValue job) {
  return job.has("started_at") && (job.has("run_id") || job.key() == "workflow_job" ||
                                   (job.has("labels") && job.has("completed_at")));
}

[[nodiscard]] inline bool is_cli_job(JsonValue job) {
  return job.has("databaseId") && job.has("completedAt");
}

/// "owner/repo" from a page's address or the API's, on github.com or a server of one's own.
[[nodiscard]] inline std::string_view repository_in(std::string_view url) {
  std::string_view path = json_fields::url_path(url);
  for (const std::string_view api : {"repos/", "api/v3/repos/"}) {
    if (path.starts_with(api)) path.remove_prefix(api.size());
  }
  return path.substr(0, path.find('/', path.find('/') + 1));
}

/// What both spellings of a job share. `around` is the webhook or the run, if there is one.
[[nodiscard]] inline JobRecord common_record(JsonValue job, JsonValue around) {
  using namespace json_fields;
  JobRecord record{{"github"}};
  const std::string_view named = around["repository"]["full_name"].text();
  set_project(record.kind,
              named.empty()
                  ? repository_in(first_text({job["run_url"], job["url"], job["html_url"]}))
                  : named);
  record.kind.workflow = first_text({job["workflow_name"], around["workflowName"]});
  record.kind.name = job["name"].text();
  record.kind.labels = texts(job["labels"]);

  const std::string_view status = job["status"].text();
  const std::string_view conclusion = job["conclusion"].text();
  if (!status.empty() && !ascii::equal_ignoring_case(status, "completed")) {
    record.ending = Ending::unfinished;
  } else if (!conclusion.empty()) {
    record.ending = ending_of(conclusion).value_or(Ending::failure);
  }
  if (const std::string_view id = first_text({job["id"], job["databaseId"]}); !id.empty()) {
    const std::string_view attempt = first_text({job["run_attempt"], around["attempt"]});
    record.id = fmt::format("{} {}", id, attempt.empty() ? "1" : attempt);
  }
  return record;
}

[[nodiscard]] inline JobRecord rest_record(JsonValue job, JsonValue around, Intake& intake) {
  using namespace json_fields;
  JobRecord record = common_record(job, around);
  record.started_at = time(job["started_at"], intake);
  record.finished_at = time(job["completed_at"], intake);
  // A job is created when the jobs that it needs have finished.
  const std::optional<Time> created = time(job["created_at"], intake);
  // Running failed jobs again lists the others anew, with new ids and their old times.
  record.copy = !record.id.ends_with(" 1") && created && record.finished_at &&
                *created >= *record.finished_at;
  if (!record.copy) record.queued_at = no_later_than(created, record.started_at);
  record.execution = fmt::format("{} {} {} {}", job["run_id"].text(), job["started_at"].text(),
                                 job["completed_at"].text(), record.kind.name);
  // A job that is cancelled in the queue is given a start all the same.
  if (record.ending == Ending::cancelled && job.has("runner_name") &&
      job["runner_name"].text().empty() && !job["steps"].has_children()) {
    record.started_at.reset();
  }
  return record;
}

[[nodiscard]] inline JobRecord cli_record(JsonValue job, JsonValue around, Intake& intake) {
  JobRecord record = common_record(job, around);
  record.started_at = json_fields::time(job["startedAt"], intake);
  record.finished_at = json_fields::time(job["completedAt"], intake);
  if (record.ending == Ending::cancelled && job.has("steps") && !job["steps"].has_children()) {
    record.started_at.reset();
  }
  return record;
}

}  // namespace ebb::io::github
