#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "ebb/autoscaler.hpp"
#include "ebb/sim/random.hpp"

/// What to launch for a queue on an empty fleet. The arguments are jobs, host types and job sizes.
namespace ebb::launch_bench {

std::vector<HostType> host_types(std::int64_t count) {
  sim::Random random{1};
  std::vector<HostType> types;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t size = i == 0 ? 96 : 4 * random.between(1, 24);
    const std::int64_t memory = size * (i == 0 ? 8 : 2 << random.between(0, 2));
    const double price = (0.03 * static_cast<double>(size) + 0.004 * static_cast<double>(memory)) *
                         random.jitter(0.05);
    types.push_back({"type" + std::to_string(i), {cpus(size), gibibytes(memory)}, money(price)});
  }
  return types;
}

std::vector<Resources> queue(std::int64_t jobs, std::int64_t sizes) {
  sim::Random random{2};
  std::vector<Resources> kinds(static_cast<std::size_t>(sizes));
  for (Resources& needs : kinds)
    needs = {cpus(1 << random.between(0, 4)), mebibytes(random.between(512, 32'768))};
  std::vector<Resources> all(static_cast<std::size_t>(jobs));
  for (Resources& needs : all) needs = kinds[random.next() % kinds.size()];
  return all;
}

void launch_plan(benchmark::State& state) {
  Autoscaler scaler{
      {.owner = "bench",
       .pools = {{.host_types = host_types(state.range(1)), .max_hosts = 1'000'000}}}};
  const Time now{};
  const ListingTicket ticket = scaler.begin_listing(now);
  scaler.sync(ticket, CloudListing{Coverage::complete});
  scaler.sync(ticket, SchedulerListing{Coverage::complete});
  int id = 0;
  for (const Resources& needs : queue(state.range(0), state.range(2)))
    scaler.observe(JobQueued{{++id, needs}, now});
  double price = 0;
  for (const Action& action : scaler.plan(now).actions)
    price += to_amount(action.launch.hourly_price) * action.launch.count;
  state.counters["hourly_price"] = price;
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(scaler.plan(now));
}

/// Fills hosts of the largest type, and then buys for each the cheapest type that holds its jobs.
void launch_first_fit_decreasing(benchmark::State& state) {
  std::vector<HostType> types = host_types(state.range(1));
  const Resources largest = types.front().capacity;
  std::ranges::sort(types, {}, &HostType::hourly_price);
  const std::vector<Resources> waiting = queue(state.range(0), state.range(2));
  for ([[maybe_unused]] auto _ : state) {
    std::vector<Resources> jobs = waiting;
    std::ranges::sort(jobs, std::greater{});
    std::vector<Resources> rooms;
    for (const Resources& needs : jobs) {
      const auto room =
          std::ranges::find_if(rooms, [&](const Resources& free) { return fits(needs, free); });
      (room == rooms.end() ? rooms.emplace_back(largest) : *room) -= needs;
    }
    double price = 0;
    for (const Resources& free : rooms) {
      const auto holds = [&](const HostType& type) { return fits(largest - free, type.capacity); };
      price += to_amount(std::ranges::find_if(types, holds)->hourly_price);
    }
    state.counters["hourly_price"] = price;
  }
}

void by_queue(benchmark::internal::Benchmark* benchmark) {
  benchmark->Args({10, 3, 3})->Args({1000, 100, 50})->Args({10'000, 100, 50});
  benchmark->Args({1000, 100, 1000})->Args({10'000, 100, 10'000})->Unit(benchmark::kMicrosecond);
}
BENCHMARK(launch_plan)->Apply(by_queue);
BENCHMARK(launch_first_fit_decreasing)->Apply(by_queue);

}  // namespace ebb::launch_bench
