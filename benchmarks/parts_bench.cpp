#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "busy_fleet.hpp"
#include "ebb/size/idle_pool_sizer.hpp"
#include "ebb/size/pressure.hpp"
#include "ebb/supply/slot_packer.hpp"

/// Each part alone, beside the plainest code for a like job. The argument is the number of hosts.
namespace ebb::parts_bench {

/// Valid until the fleet next changes.
struct Snapshot {
  explicit Snapshot(const benchmark::State& state) {
    const bench::BusyFleet& fleet = bench::busy_fleet(state.range());
    hosts = fleet.hosts();
    view = {.now = fleet.now,
            .wall_time = fleet.now,
            .config = &config,
            .host_size = bench::BusyFleet::host_size,
            .hosts = hosts};
  }

  PoolConfig config{.max_hosts = unlimited};
  std::vector<const Host*> hosts;
  PoolView view;
};

constexpr Load load{
    100, {cpus(3200), gibibytes(12'800)}, {cpus(2500), gibibytes(7000)}, 600, {cpus(40)}, 1};

void pressure_aggregator(benchmark::State& state) {
  const PressureAggregator aggregator;
  Load present = load;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(present);
    benchmark::DoNotOptimize(aggregator.pressure(present));
  }
}
BENCHMARK(pressure_aggregator);

void pressure_plain_utilisation(benchmark::State& state) {
  Load present = load;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(present);
    benchmark::DoNotOptimize(utilisation(present.committed, present.capacity));
  }
}
BENCHMARK(pressure_plain_utilisation);

/// Every outlook is worked out afresh, as after all of the hosts have changed.
template <Drainer D>
void rank_hosts(benchmark::State& state) {
  const Snapshot fleet{state};
  const D drainer;
  for ([[maybe_unused]] auto _ : state) {
    for (const Host* host : fleet.hosts) host->cached.expires = long_ago;
    benchmark::DoNotOptimize(drainer.rank(fleet.hosts, fleet.view));
  }
}

void rank_plain_sort(benchmark::State& state) {
  const Snapshot fleet{state};
  for ([[maybe_unused]] auto _ : state) {
    std::vector<const Host*> hosts = fleet.hosts;
    std::ranges::sort(hosts, {},
                      [](const Host* host) { return utilisation(host->used, host->capacity); });
    benchmark::DoNotOptimize(hosts);
  }
}

void idle_pool(benchmark::State& state) {
  const Snapshot fleet{state};
  IdlePoolSizer sizer{
      {IdleSettings{.count = 50, .time = std::chrono::minutes{10}, .scale_factor = 0.1}}};
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(sizer.size(fleet.view));
}

void idle_pool_plain_count(benchmark::State& state) {
  const Snapshot fleet{state};
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(
        std::ranges::count_if(fleet.hosts, [](const Host* host) { return host->jobs.empty(); }));
  }
}

/// Four slots each, in three zones, and about half of the slots taken.
std::vector<StorageHost> storage_for(std::int64_t hosts) {
  sim::Random random{1};
  std::vector<StorageHost> storage;
  storage.reserve(static_cast<std::size_t>(hosts / 2));
  for (std::int64_t id = 0; id < hosts / 2; ++id)
    storage.push_back({id, "zone" + std::to_string(id % 3), 4, random.between(0, 4)});
  return storage;
}

/// Slots for a tenth more hosts.
void slot_packer(benchmark::State& state) {
  const std::vector<StorageHost> storage = storage_for(state.range());
  for ([[maybe_unused]] auto _ : state) {
    SlotPacker packer{storage};
    for (std::int64_t i = 0; i < state.range() / 10; ++i) {
      benchmark::DoNotOptimize(
          packer.take_slot([](const std::string& zone) { return zone != "zone0"; }));
    }
  }
}

void slot_first_free(benchmark::State& state) {
  const std::vector<StorageHost> storage = storage_for(state.range());
  const auto is_usable = [](const StorageHost& host) {
    return host.free() > 0 && host.zone != "zone0";
  };
  for ([[maybe_unused]] auto _ : state) {
    std::vector<StorageHost> hosts = storage;
    for (std::int64_t i = 0; i < state.range() / 10; ++i) {
      if (const auto host = std::ranges::find_if(hosts, is_usable); host != hosts.end())
        ++host->taken;
    }
    benchmark::DoNotOptimize(hosts);
  }
}

void by_hosts(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(10)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMicrosecond);
}
BENCHMARK(rank_hosts<ByRemainingTime>)->Apply(by_hosts);
BENCHMARK(rank_hosts<ByEstimate>)->Apply(by_hosts);
BENCHMARK(rank_hosts<ByUtilisation>)->Apply(by_hosts);
BENCHMARK(rank_plain_sort)->Apply(by_hosts);
BENCHMARK(idle_pool)->Apply(by_hosts);
BENCHMARK(idle_pool_plain_count)->Apply(by_hosts);
BENCHMARK(slot_packer)->Apply(by_hosts);
BENCHMARK(slot_first_free)->Apply(by_hosts);

}  // namespace ebb::parts_bench
