// Scales a toy backend through a burst of jobs. Its machines boot at once and run one job each.
#include <ebb/ebb.hpp>
#include <map>

using namespace std::chrono_literals;

/// Both the cloud and the scheduler.
struct Farm {
  struct Machine {
    ebb::CloudHost host{};
    bool cordoned = false;
    std::optional<ebb::SchedulerJob> work{};
  };
  std::map<ebb::HostId, Machine> machines;
  std::vector<ebb::SchedulerJob> queue;
  int launched = 0;

  ebb::Outcome launch(const ebb::Launch& request) {
    std::vector<ebb::HostId> ids;
    for (int i = 0; i < request.count; ++i) {
      const ebb::HostId id = ids.emplace_back("vm-" + std::to_string(++launched));
      machines[id].host = {id, request.owner, request.pool, request.offering, request.token};
    }
    return ebb::Outcome::done(ids);
  }
  ebb::Outcome terminate(const ebb::HostId& id) {
    machines.erase(id);
    return ebb::Outcome::done();
  }
  [[nodiscard]] ebb::CloudListing list(const std::string& /*owner*/) const {
    ebb::CloudListing listing{ebb::Coverage::complete};
    for (const auto& [id, machine] : machines) listing.hosts.push_back(machine.host);
    return listing;
  }

  ebb::Outcome cordon(const ebb::HostId& id) { return set_cordon(id, true); }
  ebb::Outcome uncordon(const ebb::HostId& id) { return set_cordon(id, false); }
  [[nodiscard]] ebb::SchedulerListing list() const {
    ebb::SchedulerListing listing{ebb::Coverage::complete, {}, queue};
    for (const auto& [id, machine] : machines) {
      listing.hosts.push_back({id, machine.cordoned});
      if (machine.work) listing.jobs.push_back(*machine.work);
    }
    return listing;
  }

  ebb::Outcome set_cordon(const ebb::HostId& id, bool cordoned) {
    machines.at(id).cordoned = cordoned;
    return ebb::Outcome::done();
  }
  void run_jobs(ebb::Time now) {
    for (auto& [id, machine] : machines) {
      if (machine.work && now >= *machine.work->since + 5min) machine.work.reset();
      if (machine.work || machine.cordoned || queue.empty()) continue;
      machine.work = {queue.back().job, id, now};
      queue.pop_back();
    }
  }
};

int main() {
  const ebb::HostType type{.name = "small", .capacity = {.cpu = ebb::cpus(4)}};
  const ebb::PoolConfig pool{.host_types = {type}, .max_hosts = 5, .target_wait = {30s}};
  ebb::Autoscaler scaler{{.owner = "quickstart", .pools = {pool}}};
  Farm farm;
  ebb::Controller controller{scaler, farm, farm};

  for (int id = 1; id <= 12; ++id) farm.queue.push_back({{.id = id, .needs = type.capacity}});
  for (ebb::Time now{}; now < ebb::Time{3h}; now += 10s) {
    farm.run_jobs(now);
    for (const auto& step : controller.tick(now).steps) fmt::print("{}\n", step.action);
  }
  fmt::print("{} jobs ran on {} machines\n", scaler.counters().jobs_started, farm.launched);
}
