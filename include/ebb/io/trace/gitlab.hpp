#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "ebb/io/trace/json_fields.hpp"

/// GitLab: the jobs API, and job and pipeline webhooks.
namespace ebb::io::gitlab_jobs {

[[nodiscard]] inline bool is_job(JsonValue job) {
  return job.has("build_status") ||
         (job.has("status") && (job.has("stage") || job.has("tag_list") || job.has("pipeline")));
}

/// One that only starts another pipeline, and takes no runner.
[[nodiscard]] inline bool is_trigger(JsonValue job) { return job.has("downstream_pipeline"); }

/// "group/subgroup/project". `around` is the pipeline webhook, if there is one.
[[nodiscard]] inline std::string_view project_of(JsonValue job, JsonValue around) {
  using namespace json_fields;
  const std::string_view named =
      first_text({job["project"]["path_with_namespace"], around["project"]["path_with_namespace"]});
  if (!named.empty()) return named;
  const std::string_view path = url_path(
      first_text({job["web_url"], job["pipeline"]["web_url"], job["repository"]["homepage"]}));
  return path.empty() ? job["project_name"].text() : path.substr(0, path.find("/-/"));
}

[[nodiscard]] inline JobRecord record(JsonValue job, JsonValue around, Intake& intake) {
  using namespace json_fields;
  // A job webhook has the API's fields, each with a prefix.
  const std::string prefix = job.has("build_status") ? "build_" : "";
  const auto field = [&](const char* name) { return job[prefix + name]; };

  JobRecord record{{"gitlab"}};
  const std::string_view project = project_of(job, around);
  set_project(record.kind, project);
  record.kind.workflow = field("stage").text();
  record.kind.name = field("name").text();
  // Webhooks lack the job's own tags, which are among those of the runner that took it.
  record.kind.labels = texts(job.has("tag_list") ? job["tag_list"] : job["runner"]["tags"]);
  record.ending = ending_of(field("status").text()).value_or(Ending::unfinished);
  // Ids are unique only within one server. A retry has a new one.
  if (const std::string_view id = field("id").text(); !id.empty()) {
    record.id = fmt::format("{} {}", id, project);
  }

  // The plain spellings in a webhook follow the server's zone, with its abbreviation.
  const auto time_of = [&](const std::string& name) {
    const JsonValue standard = job[prefix + name + "_iso"];
    return time(standard.exists() ? standard : field(name.c_str()), intake);
  };
  record.started_at = time_of("started_at");
  record.finished_at = time_of("finished_at");
  // All of a pipeline's jobs are created with it, so `created_at` counts earlier stages as waiting.
  const JsonValue pending = field("queued_duration");
  if (record.started_at && !pending.text().empty()) {
    const double seconds =
        pending.text().starts_with('-') ? 0 : read_amount(pending.key(), pending.text());
    record.queued_at = *record.started_at - from_seconds(seconds);
  }
  return record;
}

}  // namespace ebb::io::gitlab_jobs
