#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "reading.hpp"
#include "support/shared.hpp"

namespace ebb::test::exports {

using Json = nlohmann::json;

/// With `@`, a fixture shortens the date and hour that all its times share.
std::string dated(const std::string& text) { return replaced(text, "@", "2026-03-04T09:"); }

Json fixture(const std::string& text) { return Json::parse(dated(text)); }

Json with(Json object, const std::string& changes) {
  object.update(fixture(changes));
  return object;
}

const Json github_job = fixture(R"({
  "id": 11, "run_id": 7, "run_attempt": 1, "workflow_name": "CI", "name": "unit",
  "run_url": "https://api.github.com/repos/acme/api/actions/runs/7",
  "status": "completed", "conclusion": "success", "labels": ["self-hosted", "large"],
  "created_at": "@00:00Z", "started_at": "@00:20Z", "completed_at": "@15:00Z", "runner_name": "r1",
  "steps": [{"name": "Set up", "status": "completed", "conclusion": "success",
             "started_at": "@00:20Z", "completed_at": "@00:25Z"}]})");
const std::string github_row =
    dated("@00:00Z,@00:20Z,@15:00Z,github,acme,api,CI,,unit,,,,success,\"self-hosted,large\"\n");

TEST_CASE("a GitHub job reads the same however it is wrapped") {
  const Json page{{"total_count", 1}, {"jobs", {github_job}}};
  const Json webhook{{"action", "completed"},
                     {"workflow_job", github_job},
                     {"repository", {{"full_name", "acme/api"}}}};
  const std::string empty_page = R"({"total_count":1,"jobs":[]})";
  const std::vector<std::string> wrappings{
      github_job.dump(),
      page.dump(2),
      Json::array({github_job}).dump(),
      page.dump() + empty_page,
      "[" + page.dump() + "," + empty_page + "]",
      "[]\r\n" + github_job.dump() + "\r\n",
      webhook.dump(),
      Json{{"request", {{"payload", webhook}}}}.dump(),
      utf16(page.dump(2)),
      "\xef\xbb\xbf" + page.dump(),
      gzipped(page.dump()),
      replaced(page.dump(), "api.github.com", "git.example.com/api/v3"),
  };
  for (const std::string& text : wrappings) {
    INFO(text);
    CHECK(rows_of(text) == github_row);
    CHECK(summary_of(text).empty());
  }
}

TEST_CASE("a GitHub job counts once for each time that it ran") {
  const std::string job = github_job.dump();
  const std::string carried_over =
      with(github_job, R"({"id": 21, "run_attempt": 2, "created_at": "@30:00Z"})").dump();
  CHECK(summary_of(job + job) == "Left out 1 row: 1 repeated.");
  CHECK(rows_of(carried_over + job) == github_row);
  CHECK(read_text(carried_over).summary.arrivals_from_start == 1);
  CHECK(read_text(job + with(github_job, R"({"id": 12})").dump()).trace.jobs.size() == 2);
  const Json again = with(github_job, R"({"run_attempt": 2, "created_at": "@30:00Z",
                                          "started_at": "@31:00Z", "completed_at": "@40:00Z"})");
  CHECK(read_text(job + again.dump()).trace.jobs.size() == 2);
}

TEST_CASE("a run of which a page is missing is noted") {
  const auto page = [](int id) {
    const Json job = with(github_job, fmt::format(R"({{"id": {}}})", id));
    return Json{{"total_count", 3}, {"jobs", {job}}}.dump() + "\n";
  };
  CHECK_HOLDS(summary_of(page(1) + page(2)), "in:1: the input has only 2 of this run's 3 jobs");
  CHECK(summary_of(page(1) + page(2) + page(3)).empty());
}

TEST_CASE("GitHub jobs that took no runner are left out") {
  const Json jobs{
      with(github_job, R"({"status": "in_progress", "conclusion": null, "completed_at": null})"),
      with(github_job, R"({"id": 12, "conclusion": "skipped"})"),
      with(github_job, R"({"id": 13, "conclusion": "cancelled", "runner_name": "", "steps": []})"),
      with(github_job, R"({"id": 14, "conclusion": "cancelled"})"), github_job};
  CHECK(rows_of(jobs.dump()) == replaced(github_row, "success", "cancelled") + github_row);
  CHECK(summary_of(jobs.dump()) == "Left out 3 rows: 1 skipped, 1 never ran, 1 not finished.");
}

TEST_CASE("gh run view gives no time of queueing") {
  const std::string text = dated(R"({"jobs": [
    {"databaseId": 11, "name": "unit", "status": "completed", "conclusion": "failure",
     "startedAt": "@00:20Z", "completedAt": "@15:00Z",
     "url": "https://github.com/acme/api/actions/runs/7/job/11"},
    {"databaseId": 12, "name": "e2e", "status": "in_progress", "conclusion": "",
     "startedAt": "@00:20Z", "completedAt": "0001-01-01T00:00:00Z"}], "workflowName": "CI"})");
  CHECK(rows_of(text) == dated("@00:20Z,@00:20Z,@15:00Z,github,acme,api,CI,,unit,,,,failure,\n"));
  CHECK_HOLDS(summary_of(text), "Guessed the arrival of 1 job from the start");
}

TEST_CASE("a GitLab job arrives when it became pending, not when it was created") {
  const Json job = fixture(R"({
    "id": 5, "name": "unit", "stage": "test", "status": "failed", "tag_list": ["docker"],
    "created_at": "@00:00Z", "started_at": "@10:00Z", "finished_at": "@15:00Z",
    "queued_duration": 2.5, "pipeline": {"id": 1, "status": "failed"},
    "web_url": "https://git.example.com/acme/tools/api/-/jobs/5"})");
  const std::string job_hook = R"({
    "object_kind": "build", "build_id": 5, "build_name": "unit", "build_stage": "test",
    "build_status": "failed", "build_started_at": "2026-03-04 09:10:00 UTC",
    "build_finished_at": "2026-03-04 10:15:00 CET",
    "build_finished_at_iso": "2026-03-04T10:15:00+01:00", "build_queued_duration": 2.5,
    "runner": {"tags": ["docker"]}, "project": {"path_with_namespace": "acme/tools/api"}})";
  const std::string pipeline_hook = R"({
    "object_kind": "pipeline", "object_attributes": {"id": 1, "status": "failed"},
    "builds": [{"id": 5, "name": "unit", "stage": "test", "status": "failed",
                "started_at": "2026-03-04 09:10:00 UTC", "finished_at": "2026-03-04 09:15:00 UTC",
                "queued_duration": 2.5, "runner": {"tags": ["docker"]}}],
    "project": {"path_with_namespace": "acme/tools/api"}})";
  const std::string all = job.dump() + job_hook + pipeline_hook;
  for (const std::string& text : {job.dump(), job_hook, pipeline_hook, all}) {
    CHECK(
        rows_of(text) ==
        dated("@09:57.500Z,@10:00Z,@15:00Z,gitlab,acme/tools,api,test,,unit,,,,failure,docker\n"));
  }
  const std::string old = with(job, R"({"queued_duration": null})").dump();
  CHECK(rows_of(old).starts_with(dated("@10:00Z,@10:00Z")));
  CHECK_HOLDS(summary_of(old), "Guessed the arrival of 1 job");
  CHECK_HOLDS(summary_of(with(job, R"({"downstream_pipeline": null})").dump()), "1 not a job");
}

TEST_CASE("a Buildkite job arrives when it became runnable") {
  const Json job = fixture(R"({
    "id": "a-1", "type": "script", "name": "unit", "step_key": "tests", "state": "timed_out",
    "agent_query_rules": ["queue=large"], "command": "secret", "created_at": "@00:00Z",
    "runnable_at": "@05:00Z", "started_at": "@06:00Z", "finished_at": "@15:00Z",
    "web_url": "https://buildkite.com/acme/ci/builds/3#a-1"})");
  const Json pipeline{{"slug", "ci"}, {"repository", "git@example.com:acme/api.git"}};
  const Json build{{"jobs", {job, {{"type", "waiter"}}}}, {"pipeline", pipeline}};
  const Json webhook{{"event", "job.finished"}, {"job", job}, {"pipeline", pipeline}};
  const std::string row =
      dated("@05:00Z,@06:00Z,@15:00Z,buildkite,acme,api,ci,tests,unit,,,,failure,queue=large\n");
  CHECK(rows_of(Json::array({build}).dump()) == row);
  CHECK(rows_of(webhook.dump()) == row);
  CHECK(summary_of(build.dump() + webhook.dump()) == "Left out 2 rows: 1 not a job, 1 repeated.");
}

TEST_CASE("JSON that is wrong is named, with its line") {
  const std::string job = github_job.dump() + "\n";
  CHECK_HOLDS(refusal_of(job + job + job.substr(0, 50)), "in:3: the JSON is cut short");
  CHECK_HOLDS(refusal_of(job + with(github_job, R"({"started_at": "soon"})").dump()),
              "in:2: started_at: 'soon' is not a time");
  CHECK_HOLDS(summary_of(job + R"({"message": "API rate limit exceeded"})"),
              "in:2: the service answered 'API rate limit exceeded', so jobs may be missing");
  CHECK_HOLDS(summary_of(R"({"workflow_runs": [{"id": 7}]})"), "export the jobs of each run");
}

// sacct.txt and sacct_steps.txt are what Slurm 22.05 printed for one set of jobs.
TEST_CASE("sacct's output gives each allocation that ran") {
  const std::filesystem::path folder = EBB_SOURCE_DIR "/tests/trace";
  const auto outline = [](const Trace& trace) {
    std::multiset<std::string> jobs;
    for (const TraceJob& job : trace.jobs) {
      const JobKind& kind = trace.kinds[job.kind];
      jobs.insert(fmt::format("{} {}s {} {} {}", kind.name, to_seconds(job.duration()),
                              to_cpus(kind.cpu), kind.memory.count(),
                              "SFC"[static_cast<int>(job.conclusion)]));
    }
    return jobs;
  };
  const std::multiset<std::string> expected{
      "build 4s 2 2048 S", "test 3s 4 2000 F",  "lint|fast `x`, y 2s 1 500 S",
      "shard 3s 1 500 S",  "shard 3s 1 500 S",  "shard 3s 1 500 S",
      "again 8s 1 500 C",  "again 14s 1 500 S", "killed 24s 1 500 C"};

  const io::ReadResult allocations = io::read_trace(folder / "sacct.txt");
  CHECK(outline(allocations.trace) == expected);
  CHECK(allocations.summary.arrivals_from_submission == 0);
  CHECK_HOLDS(as_csv(allocations.trace),
              "2027-01-04T20:29:00Z,2027-01-04T20:29:00Z,2027-01-04T20:29:03Z,slurm,root,root,,,"
              "test,,4,2000,failure,ci\n");

  const io::ReadResult with_steps = io::read_trace(folder / "sacct_steps.txt");
  CHECK(outline(with_steps.trace) == expected);
  CHECK(with_steps.summary.arrivals_from_submission == expected.size());
  CHECK(with_steps.summary.left_out.at(io::LeftOut::not_a_job) == 11);
}

TEST_CASE("sacct's other spellings") {
  const std::string header = "JobID|Start|End|NCPUS|NNodes|ReqMem|JobName|\n";
  const auto kind = [&header](const std::string& row) {
    return read_text(header + row).trace.kinds.at(0);
  };
  CHECK(kind("1|10|20|4|2|1.5Gc|a|\n").memory == mebibytes(6144));
  CHECK(kind("1|10|20|4|2|100Mn|a|\n").memory == mebibytes(200));
  CHECK(kind("1|10|20|4|2|0?|\"a||\n").name == "\"a|");
  CHECK_HOLDS(summary_of(header + repeated("1|10|20|4|2|1G|a|\n", 2)), "1 repeated");
  CHECK_HOLDS(refusal_of("JobID|JobName|State\n1|a|COMPLETED\n"), "run sacct --parsable2 --format");
  CHECK_HOLDS(refusal_of("JobID|JobName|Comment|Start|End\n1|a|b|c|10|20\n"), "a field holds a |");
}

TEST_CASE("real exports and traces give the jobs that they hold") {
  const auto [name, jobs] = GENERATE(table<std::string, std::size_t>({
      {"exports/buildkite_builds.json", 9},
      {"exports/gh_run_view_jobs_1.json", 7},
      {"exports/github_jobs_powershell_bom.json", 2},
      {"exports/github_run_jobs_2021.json", 2},
      {"exports/github_run_jobs_2024.json", 1},
      {"exports/github_webhook_completed_success.json", 1},
      {"exports/github_webhook_in_progress.json", 0},
      {"exports/github_webhook_queued.json", 0},
      {"exports/github_webhook_waiting.json", 0},
      {"exports/gitlab_job_webhook.json", 0},
      {"exports/gitlab_project_jobs.json", 8},
      {"exports", 30},
      {"traces/bursts.csv.gz", 4511},
  }));
  if (const auto path = shared_data(name)) {
    INFO(name);
    CHECK(io::read_trace(*path).trace.jobs.size() == jobs);
  }
}

}  // namespace ebb::test::exports
