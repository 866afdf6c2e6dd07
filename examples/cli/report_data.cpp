#include "report_data.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "comparison_output.hpp"
#include "ebb/io/config/write.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/gitlab/write_settings.hpp"
#include "ebb/io/report/overruns.hpp"
#include "report_curves.hpp"
#include "results_output.hpp"

namespace ebb::cli {
namespace {

class ReportData {
 public:
  using Json = nlohmann::ordered_json;

  ReportData(const Subject& subject, const Study& study)
      : subject_{subject}, study_{study}, saving_{study.saving} {}

  [[nodiscard]] Json all() const {
    const io::report::Verdict verdict = verdict_on(saving_);
    Json json{{"version", EBB_VERSION},
              {"synthetic", subject_.is_synthetic},
              {"policy", subject_.policy},
              {"placement", subject_.our_placement().name},
              {"tuned", subject_.comparison != nullptr},
              {"priced", saving_.priced},
              {"from", seconds_of(saving_.contender.from)},
              {"until", seconds_of(saving_.contender.until)},
              {"target_s", to_seconds(saving_.target.wait)},
              {"wait_name", io::wait_name(saving_.target)},
              {"headline", verdict.headline},
              {"amounts", verdict.amounts},
              {"cautions", verdict.cautions},
              {"placement_verdict", verdict.placement},
              {"assumptions", assumptions(subject_, study_)},
              {"saving", saving_json(saving_)},
              {"baseline_point", point(sim::Point::of({}, saving_.baseline, saving_.target))},
              {"baseline_tried", points(study_.baseline.tried)},
              {"curves", curves()},
              {"usage", usage()},
              {"timeline", timeline()},
              {"causes", causes()},
              {"drains", drains()},
              {"overruns", overruns()},
              {"config", config()}};
    if (subject_.gitlab) json["gitlab_toml"] = to_toml(subject_.gitlab->savings.fixed_file);
    return json;
  }

 private:
  [[nodiscard]] static double seconds_of(Time time) {
    return static_cast<double>(time.time_since_epoch().count()) / 1000;
  }

  [[nodiscard]] static std::string shortened(const std::string& name) {
    constexpr std::size_t longest = 200;
    if (name.size() <= longest) return io::printable(name);
    std::size_t end = longest;
    while (end > 0 && U8_IS_TRAIL(name[end])) --end;
    return io::printable(name.substr(0, end)) + "...";
  }

  [[nodiscard]] Json point(const sim::Point& each) const {
    return {{"wait_s", each.wait_seconds},
            {"expense", saving_.priced ? Json(each.cost) : or_null(each.waste)},
            {"settings", settings_text(each.settings)}};
  }

  [[nodiscard]] Json points(const std::vector<sim::Point>& all) const {
    Json json = Json::array();
    for (const sim::Point& each : all) json.push_back(point(each));
    return json;
  }

  [[nodiscard]] Json curves() const {
    Json json = Json::array();
    for (const Curve& curve : cost_curves(subject_, study_)) {
      json.push_back({{"policy", curve.policy},
                      {"placement", curve.placement},
                      {"chosen", point(curve.chosen)},
                      {"points", points(curve.points)}});
    }
    return json;
  }

  [[nodiscard]] Json usage() const {
    using Step = io::report::UsageHistory::Step;
    const auto series = [](const Recording& recording, double Step::* cpus) {
      Json json = Json::array();
      for (const Step& step : recording.usage.steps())
        json.push_back(std::round(step.*cpus * 100) / 100);
      return json;
    };
    return {{"step_s", to_seconds(study_.after.usage.step())},
            {"running", series(study_.after, &Step::running)},
            {"waiting", series(study_.after, &Step::waiting)},
            {"paid", series(study_.after, &Step::paid)},
            {"baseline_paid", series(study_.before, &Step::paid)}};
  }

  [[nodiscard]] Json timeline() const {
    const io::report::HostTimeline& hosts = study_.after.hosts;
    Json spans = Json::array();
    for (const auto& span : hosts.spans()) {
      spans.push_back({span.host, span.row, io::name_of(span.state), io::name_of(span.next),
                       seconds_of(span.from), seconds_of(span.until),
                       span.reason ? ebb::describe(*span.reason) : ""});
    }
    return {{"from", seconds_of(hosts.whole_from())},
            {"rows", std::min(hosts.most_hosts(), io::report::TimelineLimits{}.rows)},
            {"most_hosts", hosts.most_hosts()},
            {"spans", std::move(spans)}};
  }

  [[nodiscard]] Json causes() const {
    Json json = Json::array();
    for (const auto& [why, tally] : study_.after.hosts.causes()) {
      json.push_back({{"why", io::name_of(why)},
                      {"count", tally.count},
                      {"reopened", tally.reopened},
                      {"total_s", to_seconds(tally.total)}});
    }
    return json;
  }

  /// How many drains took less than each of some times, and then how many there were.
  [[nodiscard]] Json drains() const {
    const sim::Durations& times = saving_.contender.drains;
    Json json = Json::array();
    for (const int minutes : {1, 5, 15, 30, 60, 120, 240}) {
      const double share = times.share_under(std::chrono::minutes{minutes});
      json.push_back({{"under_s", minutes * 60},
                      {"count", std::llround(share * static_cast<double>(times.count()))}});
    }
    json.push_back({{"under_s", nullptr}, {"count", times.count()}});
    return json;
  }

  [[nodiscard]] Json overruns() const {
    constexpr std::size_t most_shown = 10;
    const std::vector<io::report::Overruns> ranked =
        io::report::rank_by_overrun(subject_.workload, saving_.contender.from,
                                    sim::estimates_at_start(subject_.trace, LifetimeEstimator{}));
    Json worst = Json::array();
    for (const auto& job : std::span{ranked}.first(std::min(ranked.size(), most_shown))) {
      const JobKind& kind = subject_.trace.kinds[job.kind];
      worst.push_back(
          {{"name", shortened(kind.name.empty() ? kind.job_key : kind.name)},
           {"repository", shortened(kind.organisation + (kind.organisation.empty() ? "" : "/") +
                                    kind.repository)},
           {"workflow", shortened(kind.workflow)},
           {"runs", job.runs.count()},
           {"median_s", to_seconds(job.runs.percentile(0.5))},
           {"longest_s", to_seconds(job.runs.percentile(1))},
           {"late_runs", job.late_runs},
           {"late_by_s", to_seconds(job.late_by)}});
    }
    return {{"jobs", ranked.size()}, {"worst", std::move(worst)}};
  }

  /// A replay needs no owner and no limit, but a real fleet must have both.
  [[nodiscard]] Json config() const {
    Config config = subject_.scenario.config;
    const bool lacks_owner = config.owner == "replay";
    if (lacks_owner) config.owner = "ci";
    const int most_hosts = study_.after.hosts.most_hosts();
    bool lacks_limit = false;
    for (PoolConfig& pool : config.pools) {
      if (pool.max_hosts != unlimited) continue;
      lacks_limit = true;
      pool.max_hosts = std::max(most_hosts + most_hosts / 4 + 1, pool.min_hosts);
    }
    return {{"toml", io::printable(io::to_toml(config), "\n")},
            {"owner_is_ours", lacks_owner},
            {"limit_is_ours", lacks_limit}};
  }

  const Subject& subject_;
  const Study& study_;
  const io::report::Saving& saving_;
};

}  // namespace

nlohmann::ordered_json saving_json(const io::report::Saving& saving) {
  const auto figures = [&saving](const sim::Results& results) {
    nlohmann::ordered_json json{{"share_saved", or_null(saving.share_saved(results))},
                                {"waits", io::name_of(saving.waits(results))},
                                {"wait_s", saving.wait(results)},
                                {"paid_cpu_hours", results.hours.paid()}};
    json.update(cli::to_json(results));
    if (!saving.priced) json["cost"] = nullptr;
    return json;
  };
  const sim::Durations& observed = saving.observed;
  nlohmann::ordered_json json{{"stand_in", saving.is_stand_in},
                              {"baseline", figures(saving.baseline)},
                              {"contender", figures(saving.contender)}};
  if (saving.steered) json["steered"] = figures(*saving.steered);
  if (saving.retuned) json["retuned"] = figures(*saving.retuned);
  if (saving.matched) {
    json["matched"] = figures(saving.matched->results);
    json["matched"]["target_wait_s"] = to_seconds(saving.matched->target.wait);
  }
  // A trace in which no job ever waited does not record arrivals.
  if (observed.mean_seconds() > 0) {
    json["observed"] = {{"mean_wait_s", observed.mean_seconds()},
                        {"p95_wait_s", to_seconds(observed.percentile(0.95))},
                        {"p99_wait_s", to_seconds(observed.percentile(0.99))}};
  }
  return json;
}

nlohmann::ordered_json report_data(const Subject& subject, const Study& study) {
  return ReportData{subject, study}.all();
}

}  // namespace ebb::cli
