#include "audit.hpp"
#include "replaying.hpp"

namespace ebb::test::replay_test {

sim::Scenario hosts_of(int size) { return {.config = sim::single_pool(cpus(size))}; }
Trace two_days(std::uint64_t seed = 1) {
  return sim::synthetic_trace({.seed = seed, .repositories = 6, .span = 48h});
}

std::string log_before(const std::string& log, Time instant) {
  std::istringstream lines{log.substr(log.find('\n') + 1)};
  std::string kept;
  for (std::string line;
       std::getline(lines, line) && Time{from_seconds(std::stod(line))} < instant;)
    kept += line + '\n';
  return kept;
}

TEST_CASE("a small replay goes as worked out by hand") {
  Trace trace;
  add_jobs(trace, 0s, 125s);
  add_jobs(trace, 1000s, 5s);
  const auto [results, log] = replay_with_log(trace, hosts_of(8), on_demand());
  CHECK(
      log ==
      "time,event,host,job,cpus\n"
      "0,queue,,1,4\n0,launch,1,,8\n180,ready,1,,8\n180,start,1,1,4\n305,finish,1,1,4\n"
      "310,cordon,1,,8\n310,terminate,1,,8\n"
      "1000,queue,,2,4\n1000,launch,2,,8\n1180,ready,2,,8\n1180,start,2,2,4\n1185,finish,2,2,4\n");
  CHECK(results.jobs == 2);
  CHECK(results.launches == 2);
  CHECK(results.waste() == Approx(8.0 * 310 / (4 * 125) - 1));
  CHECK(results.hours.booting == Approx(8 * 180 / 3600.0));
  CHECK(results.hours.empty == Approx(8 * 5 / 3600.0));
  CHECK(results.hours.hosts == Approx(310 / 3600.0));
  CHECK(results.waits.mean_seconds() == 180);
}

TEST_CASE("jobs start oldest first, and one that fits passes one that does not") {
  Trace trace;
  add_jobs(trace, 0s, 1000s, 6);
  add_jobs(trace, 1s, 10s, 8);
  add_jobs(trace, 2s, 10s, 4);
  add_jobs(trace, 3s, 10s, 2);
  sim::Scenario scenario = hosts_of(8);
  scenario.config.pools[0].max_hosts = 1;
  std::vector<std::size_t> starts;
  const sim::Results results =
      replay(trace, scenario, on_demand(), {.on_event = [&](const sim::Happening& what) {
               if (what.kind == sim::Happening::Kind::start) starts.push_back(*what.job);
             }});
  CHECK(starts == std::vector<std::size_t>{0, 3, 1, 2});
  CHECK(results.peak_hosts == 1);
}

TEST_CASE("a job that no host can hold counts in nothing else") {
  Trace trace;
  add_jobs(trace, 100s, 60s);
  add_jobs(trace, 900s, 60s);
  const auto [without, log_without] = replay_with_log(trace, hosts_of(8), on_demand());
  add_jobs(trace, 1h, 60s, 9);
  const auto [with, log_with] = replay_with_log(trace, hosts_of(8), on_demand());
  CHECK(with.unplaceable == 1);
  CHECK(with.jobs == 2);
  CHECK(with.waste() == without.waste());
  CHECK(log_with == log_without);
}

TEST_CASE("a replay with nothing to measure says so") {
  Trace trace;
  add_jobs(trace, 0s, 60s);
  CHECK_FALSE(replay(trace, hosts_of(8), on_demand()).waste());
  CHECK_THROWS_WITH(replay(trace, hosts_of(2), on_demand()),
                    "host_types: no job of the trace fits any of them");
  sim::Scenario scenario = hosts_of(8);
  scenario.warmup = 1h;
  CHECK_THROWS_WITH(replay(trace, scenario, on_demand()), "warmup: must be shorter than the trace");
}

TEST_CASE("a replay whose jobs can never start ends with an error") {
  Trace trace;
  add_jobs(trace, 0s, 60s);
  sim::Scenario scenario = hosts_of(8);
  scenario.tick = 10min;
  scenario.sold_out = {{}};
  CHECK_THROWS_AS(replay(trace, scenario, on_demand()), std::runtime_error);
}

TEST_CASE("years of silence take no ticks, and are still paid for") {
  Trace trace;
  add_jobs(trace, 0s, 60s);
  add_jobs(trace, std::chrono::days{3000} + 3s, 60s);
  int ticks = 0;
  const sim::Results results =
      replay(trace, hosts_of(8), on_demand(1), {.on_tick = [&ticks](auto&&...) { ++ticks; }});
  CHECK(ticks < 100'000);
  CHECK(results.hours.hosts == Approx(3000 * 24).margin(1));
  CHECK(results.jobs == 2);
}

TEST_CASE("the event log alone gives the same figures") {
  const Trace trace = two_days();
  sim::Scenario scenario = hosts_of(32);
  scenario.warmup = 12h;
  if (GENERATE(false, true)) scenario.config.pools[0].standby = Standby{30s, 0.03};
  const auto [results, log] = replay_with_log(
      trace, scenario,
      GENERATE(depot_contender(), default_contender(), default_contender().placed_by(Spread{})));
  const Audit audit{log, 12 * 3600, 0.03};
  CHECK(audit.jobs_finished() == std::ssize(trace.jobs));
  CHECK(results.jobs == std::ssize(trace.jobs));
  CHECK(results.jobs_killed == 0);
  CHECK(results.waste() == Approx(audit.waste()));
  CHECK(results.drain_waste() == Approx(audit.drain_waste()).margin(1e-9));
  CHECK(results.waits.mean_seconds() == Approx(audit.mean_wait()));
  CHECK(to_seconds(results.waits.percentile(0.99)) == Approx(audit.p99_wait()));
}

TEST_CASE("what lies after an instant changes no decision before it") {
  const sim::Contender contender =
      GENERATE(depot_contender(), default_contender(), default_contender().placed_by(Spread{}));
  const Trace trace = two_days(2);
  const Time instant = trace.jobs[trace.jobs.size() * 3 / 4].queued_at;
  const std::string past =
      log_before(replay_with_log(trace, hosts_of(32), contender).second, instant);

  Trace changed = trace;
  std::erase_if(changed.jobs, [instant](const TraceJob& job) { return job.queued_at >= instant; });
  int unfinished = 0;
  for (TraceJob& job : changed.jobs) {
    if (job.queued_at + job.duration() < instant) continue;
    job.finished_at += 3h;
    job.conclusion = Conclusion::cancelled;
    ++unfinished;
  }
  REQUIRE(unfinished > 0);
  const bool same =
      log_before(replay_with_log(changed, hosts_of(32), contender).second, instant) == past;
  CHECK(same);
}

TEST_CASE("any composition can be replayed") {
  const ebb::Trace trace = ebb::sim::synthetic_trace({.repositories = 2, .span = 24h});
  const ebb::sim::Scenario scenario{.config = ebb::sim::single_pool(ebb::cpus(32))};
  ebb::Autoscaler scaler{scenario.autoscaler_config()};
  const ebb::sim::Results results = ebb::sim::replay({trace, scenario}, scenario, scaler);
  CHECK(results.jobs == std::ssize(trace.jobs));
  CHECK(scaler.estimator().keys() > trace.kinds.size());
}

TEST_CASE("percentiles go by nearest rank, zeros included") {
  const sim::Durations times{{0s, 30s, 0s, 10s, 400s}};
  CHECK(times.percentile(0.4) == 0s);
  CHECK(times.percentile(0.41) == 10s);
  CHECK(times.percentile(1) == 400s);
  CHECK(times.mean_seconds() == 88);
  CHECK(times.share_under(30s) == 0.6);
  CHECK(sim::Durations{}.percentile(0.99) == 0s);
}

}  // namespace ebb::test::replay_test
