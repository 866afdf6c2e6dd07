// Depot's parts and GitLab's in one cluster.

#include <functional>

#include "ebb/autoscaler.hpp"
#include "ebb/presets.hpp"
#include "ebb/sim/contender.hpp"
#include "ebb/sim/synthetic.hpp"
#include "gitlab/support.hpp"

namespace ebb::gitlab_test::composition {

Config two_pools() {
  return {.owner = "ci",
          .pools = {{.name = "metal",
                     .host_types = {{.capacity = {.cpu = cpus(16)}, .zones = {"a", "b", "c"}}},
                     .max_hosts = 50,
                     .labels = {"heavy"},
                     .needs_storage = true},
                    {.name = "machines",
                     .host_types = {{.capacity = {.cpu = cpus(4)}}},
                     .max_hosts = 50,
                     .labels = {"light"}}},
          .storage = {.host_types = {{.zones = {"a", "b", "c"}, .slots = 4}}, .max_hosts = 20}};
}

struct Parts {
  Config config = two_pools();
  std::function<JobKeys(const JobIdentity&)> fingerprinter = job_keys;
  AnyEstimator estimator = PercentileEstimator{};
  AnyPolicies metal{PressureSizer{{}, PressureAggregator{}}, Spread{}, ByEstimate{}, CheapestMix{},
                    presets::depot_drain_rules};
  AnyPolicies machines = type_erased(presets::gitlab_policies({{{.count = 2, .time = 10min}}}));
};

/// Fingerprints each job as it is queued, as a scheduler's own glue does.
class Cluster : public AnyAutoscaler {
 public:
  Cluster(const Parts& parts, const sim::Scenario& scenario, const Trace& trace)
      : AnyAutoscaler{scenario.autoscaler_config(), {parts.metal, parts.machines}, parts.estimator},
        parts_{&parts},
        trace_{&trace} {}

  using AnyAutoscaler::observe;
  void observe(JobQueued event) {
    const TraceJob& job = trace_->jobs.at(static_cast<std::size_t>(event.job.id.number()));
    event.job.keys = parts_->fingerprinter(trace_->kinds[job.kind].identity());
    AnyAutoscaler::observe(event);
  }

 private:
  const Parts* parts_;
  const Trace* trace_;
};

struct Figures {
  double metal_hours = 0;
  double machine_hours = 0;
  double unused_slot_hours = 0;
  std::int64_t jobs_estimated = 0;
};

Figures replay(const Parts& parts) {
  Trace trace = sim::synthetic_trace({.repositories = 8, .span = 16h});
  for (JobKind& kind : trace.kinds) kind.labels = {kind.name == "lint" ? "light" : "heavy"};
  const sim::Scenario scenario{.config = parts.config, .tick = 30s};
  Cluster cluster{parts, scenario, trace};
  Figures figures;
  const auto on_event = [&figures](const sim::Happening& happening) {
    if (happening.kind != sim::Happening::Kind::terminate) return;
    const double hours = to_seconds(happening.time - happening.host->launched_at) / 3600;
    if (happening.host->launch.pool == "metal") figures.metal_hours += hours;
    if (happening.host->launch.pool == "machines") figures.machine_hours += hours;
  };
  const sim::Results results = sim::replay({trace, scenario}, scenario, cluster, {on_event});
  CHECK(results.jobs == std::ssize(trace.jobs));
  CHECK(results.jobs_killed == 0);
  figures.unused_slot_hours = results.hours.unused_slots;
  figures.jobs_estimated = results.jobs_estimated;
  return figures;
}

TEST_CASE("six parts compose in one cluster, and each is swapped in one line") {
  static const Figures usual = replay({});
  Parts parts;

  SECTION("pressure aggregator") {
    parts.metal.sizer = PressureSizer{{}, PressureAggregator{{.cpu = 1.5}}};
    CHECK(replay(parts).metal_hours > usual.metal_hours);
  }
  SECTION("slot packer") {
    parts.config.storage.pack_slots = false;
    CHECK(replay(parts).unused_slot_hours > usual.unused_slot_hours);
  }
  SECTION("fingerprinter") {
    parts.fingerprinter = [](auto job) { return job_keys({.workflow = "any", .name = job.name}); };
    CHECK(replay(parts).jobs_estimated > usual.jobs_estimated);
  }
  SECTION("percentile estimator") {
    parts.estimator = LifetimeEstimator{};
    CHECK(replay(parts).jobs_estimated > usual.jobs_estimated);
  }
  SECTION("drain ranker") {
    parts.metal.drainer = ByUtilisation{};
    const Figures swapped = replay(parts);
    CHECK(swapped.metal_hours != usual.metal_hours);
    CHECK(swapped.machine_hours == usual.machine_hours);
  }
  SECTION("idle pool") {
    parts.machines = type_erased(DefaultPolicies{});
    const Figures swapped = replay(parts);
    CHECK(swapped.machine_hours != usual.machine_hours);
    CHECK(swapped.metal_hours == usual.metal_hours);
  }
}

}  // namespace ebb::gitlab_test::composition
