#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

#include "ebb/autoscaler.hpp"
#include "ebb/io/history.hpp"
#include "ebb/predict/fingerprint.hpp"
#include "ebb/sim/scenario.hpp"

namespace ebb::history_bench {

Autoscaler cold() { return Autoscaler{sim::single_pool(cpus(32))}; }

/// Has seen 32 runs each of this many jobs, a hundred to a repository.
Autoscaler knowing(std::int64_t jobs) {
  Autoscaler scaler = cold();
  for (std::int64_t job = 0; job < jobs; ++job) {
    const std::string repository = "repo" + std::to_string(job / 100);
    const std::string name = "job " + std::to_string(job % 100);
    const JobKeys keys = job_keys({.repository = repository, .workflow = "CI", .name = name});
    for (int run = 0; run < 32; ++run) {
      scaler.estimator().record({keys, std::chrono::seconds{60 + job % 900 + run}});
    }
  }
  return scaler;
}

std::filesystem::path scratch_file() {
  return std::filesystem::temp_directory_path() / ("ebb-history-" + std::to_string(getpid()));
}

/// The part of a save that needs the controller's lock.
void history_take(benchmark::State& state) {
  const Autoscaler scaler = knowing(state.range());
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(scaler.save_history());
}

void history_write(benchmark::State& state) {
  const SavedHistory history = knowing(state.range()).save_history();
  for ([[maybe_unused]] auto _ : state) io::write_saved(scratch_file(), history);
  state.counters["bytes"] = static_cast<double>(std::filesystem::file_size(scratch_file()));
  std::filesystem::remove(scratch_file());
}

void history_restore(benchmark::State& state) {
  io::write_saved(scratch_file(), knowing(state.range()).save_history());
  for ([[maybe_unused]] auto _ : state) {
    Autoscaler scaler = cold();
    io::restore_history(scratch_file(), scaler, Time{});
  }
  std::filesystem::remove(scratch_file());
}

void by_jobs(benchmark::internal::Benchmark* benchmark) {
  benchmark->RangeMultiplier(10)->Range(1000, 100'000)->Unit(benchmark::kMillisecond);
}
BENCHMARK(history_take)->Apply(by_jobs);
BENCHMARK(history_write)->Apply(by_jobs);
BENCHMARK(history_restore)->Apply(by_jobs);

}  // namespace ebb::history_bench
