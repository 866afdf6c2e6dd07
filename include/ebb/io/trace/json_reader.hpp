#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/io/trace/buildkite.hpp"
#include "ebb/io/trace/github.hpp"
#include "ebb/io/trace/gitlab.hpp"
#include "ebb/io/trace/json_stream.hpp"

namespace ebb::io {

/// Finds jobs in JSON by their fields, so pages, arrays, lines and envelopes all read alike.
class JsonReader {
 public:
  /// Whether text that starts like this is JSON, and not a table under a title in brackets.
  [[nodiscard]] static bool recognises(std::string_view start) {
    start = ascii::trimmed(start);
    if (start.starts_with('[')) {
      return ascii::trimmed(start.substr(1)).substr(0, 1).find_first_not_of("[]{") ==
             std::string_view::npos;
    }
    return start.starts_with('{');
  }

  JsonReader(ByteSource& source, Intake& intake)
      : stream_{source, [this](const JsonObject& object) { return take(object); }},
        intake_{intake} {}

  void read() {
    try {
      stream_.read();
    } catch (const InputError&) {
      if (!in_job_) intake_.move_to(stream_.line());
      throw;
    }
  }

 private:
  /// Jobs under these keys wait for the object around them, which may name their project.
  static constexpr std::array<std::string_view, 4> holders{"jobs", "workflow_job", "builds", "job"};

  bool take(const JsonObject& object) {
    const JsonValue value = object.value;
    // These need nothing from around them, and a merged export has a million in one object.
    const bool waits = std::ranges::count(holders, object.holder) > 0 &&
                       !(object.holder == "jobs" && value.has("run_id"));
    bool taken = !waits && add(value, {});
    if (!taken) taken = add_jobs_of(value);
    if (jobs_on_page_ > 0 && !taken && value.has("jobs")) end_page(value);
    if (object.outermost) jobs_on_page_ = 0;
    found_job_ = found_job_ || taken;
    if (object.outermost && !std::exchange(found_job_, false)) pass_over(value);
    return taken;
  }

  bool add_jobs_of(JsonValue around) {
    bool found = false;
    for (const std::string_view holder : holders) {
      for (const JsonValue job : around[holder].elements()) found = add(job, around) || found;
    }
    return found;
  }

  bool add(JsonValue job, JsonValue around) {
    in_job_ = true;
    intake_.move_to(job.line());
    bool known = true;
    if (github::is_rest_job(job)) {
      intake_.add(github::rest_record(job, around, intake_));
      run_ = job["run_id"].text();
      ++jobs_on_page_;
    } else if (github::is_cli_job(job)) {
      intake_.add(github::cli_record(job, around, intake_));
    } else if (gitlab_jobs::is_job(job) && !gitlab_jobs::is_trigger(job)) {
      intake_.add(gitlab_jobs::record(job, around, intake_));
    } else if (buildkite::runs_on_agent(job)) {
      intake_.add(buildkite::record(job, around, intake_));
    } else if (buildkite::is_step(job) || gitlab_jobs::is_trigger(job)) {
      intake_.leave_out(LeftOut::not_a_job);
    } else {
      known = false;
    }
    in_job_ = false;
    return known;
  }

  /// GitHub lists 30 of a run's jobs unless asked for more, and says how many there are.
  void end_page(JsonValue page) {
    const std::string_view text = page["total_count"].text();
    std::size_t total = 0;
    std::from_chars(text.data(), text.data() + text.size(), total);
    intake_.move_to(page.line());
    intake_.add_page(run_, std::exchange(jobs_on_page_, 0), total);
  }

  void pass_over(JsonValue value) {
    const bool empty_page = value["jobs"].is_array() && !value["jobs"].has_children();
    if (empty_page) return;
    intake_.move_to(value.line());
    intake_.leave_out(LeftOut::not_a_job);
    const std::string_view error = json_fields::first_text({value["message"], value["error"]});
    if (value.has("workflow_runs") || value.has("jobs_url")) {
      intake_.note("runs", "this lists workflow runs; export the jobs of each run");
    } else if (!error.empty() && !value.has("id")) {
      intake_.note("reply",
                   fmt::format("the service answered {}, so jobs may be missing", excerpt(error)));
    }
  }

  JsonStream stream_;
  Intake& intake_;
  /// Whether the present outermost object has held a job.
  bool found_job_ = false;
  bool in_job_ = false;
  std::string run_;
  std::size_t jobs_on_page_ = 0;
};

}  // namespace ebb::io
