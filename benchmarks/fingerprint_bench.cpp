#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "ebb/predict/fingerprint.hpp"

namespace ebb::fingerprint_bench {

constexpr JobIdentity typical{"github",           "acme",  "storefront", "ci.yml",     "test",
                              "test (ubuntu, 3)", "amd64", cpus(4),      gibibytes(16)};

void fingerprint_ebb(benchmark::State& state) {
  JobIdentity job = typical;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(job);
    benchmark::DoNotOptimize(fingerprint(job));
  }
}
BENCHMARK(fingerprint_ebb);

void fingerprint_joined_std_hash(benchmark::State& state) {
  JobIdentity job = typical;
  std::string joined;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(job);
    joined.clear();
    for (const auto field : {job.source, job.organisation, job.repository, job.workflow,
                             job.job_key, job.name, job.architecture}) {
      joined.append(field).push_back('\0');
    }
    joined.append(std::to_string(job.cpu.count())).push_back('\0');
    joined.append(std::to_string(job.memory.count()));
    benchmark::DoNotOptimize(std::hash<std::string>{}(joined));
  }
}
BENCHMARK(fingerprint_joined_std_hash);

}  // namespace ebb::fingerprint_bench
