// Runs six hours of made-up jobs on a toy metal fleet, whose first zone is sold out for two.
#include <fmt/core.h>

#include <ebb/examples/depot_metal.hpp>
#include <ebb/format.hpp>
#include <list>
#include <map>

using namespace std::chrono_literals;

namespace {

/// Stands for your cloud and your scheduler.
struct Metal {
  struct Server {
    ebb::CloudHost host{};
    bool takes_jobs = false;
    bool cordoned = false;
  };
  ebb::Time now{};
  std::map<ebb::HostId, Server> servers{};
  std::list<ebb::SchedulerJob> jobs{};
  int launched = 0;

  ebb::Outcome launch(const ebb::Launch& request) {
    const bool compute = request.role == ebb::Role::compute;
    if (compute && request.offering.zone == "a" && now < ebb::Time{2h})
      return ebb::Outcome::refused(ebb::Scope::offering, "sold out");
    std::vector<ebb::HostId> ids(static_cast<std::size_t>(request.count));
    for (ebb::HostId& id : ids) {
      id = "metal-" + std::to_string(++launched);
      servers[id] = {{.id = id,
                      .owner = request.owner,
                      .pool = request.pool,
                      .offering = request.offering,
                      .token = request.token,
                      .launched_at = now,
                      .parent = request.parent},
                     compute};
    }
    return ebb::Outcome::done(ids);
  }
  ebb::Outcome terminate(const ebb::HostId& id) {
    servers.erase(id);
    return ebb::Outcome::done();
  }
  [[nodiscard]] ebb::CloudListing list(const std::string& /*owner*/) const {
    ebb::CloudListing all{ebb::Coverage::complete};
    for (const auto& entry : servers) all.hosts.push_back(entry.second.host);
    return all;
  }

  ebb::Outcome cordon(const ebb::HostId& id, bool cordoned = true) {
    servers.at(id).cordoned = cordoned;
    return ebb::Outcome::done();
  }
  ebb::Outcome uncordon(const ebb::HostId& id) { return cordon(id, false); }
  [[nodiscard]] ebb::SchedulerListing list() const {
    ebb::SchedulerListing all{ebb::Coverage::complete, {}, {jobs.begin(), jobs.end()}};
    for (const auto& [id, server] : servers) {
      if (server.takes_jobs && server.host.launched_at <= now - 5min)
        all.hosts.push_back({id, server.cordoned});
    }
    return all;
  }
};

}  // namespace

int main() {
  Metal metal;
  const ebb::Config config = ebb::examples::depot_metal_config("example", {"a", "b", "c"});
  ebb::examples::DepotMetal scaler{config, metal, metal};

  int submitted = 0;
  for (; metal.now < ebb::Time{6h}; metal.now += 10s) {
    const ebb::Time now = metal.now;
    // A rush in the first hour of every three.
    if (now.time_since_epoch() % 3h < 1h) {
      const int id = ++submitted;
      metal.jobs.push_back({{.id = id,
                             .needs = {ebb::cpus(8), ebb::gibibytes(32)},
                             .architecture = id % 4 == 0 ? "arm64" : "x86_64"}});
    }
    metal.jobs.remove_if([now](const auto& job) { return job.host && job.since <= now - 20min; });
    for (const auto& step : scaler.tick(now).steps) fmt::print("{}\n", step.action);
    for (ebb::SchedulerJob& job : metal.jobs) {
      if (job.host) continue;
      job.host = scaler.controller().place(job.job, now);
      if (job.host) job.since = now;
    }
  }

  const auto refusals = scaler.capacity_events_by_zone();
  for (const auto& [zone, count] : refusals) fmt::print("zone {}: {} refusals\n", zone, count);
  fmt::print("{} jobs came, and {} are left\n", submitted, metal.jobs.size());
  return metal.jobs.empty() && refusals.contains("a") ? 0 : 1;
}
