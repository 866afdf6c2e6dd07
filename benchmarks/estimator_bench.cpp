#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/p_square_quantile.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#ifdef EBB_WITH_HDR
#include <hdr/hdr_histogram.h>
#endif

#include "ebb/predict/fingerprint.hpp"
#include "ebb/predict/lifetime_estimator.hpp"
#include "ebb/predict/percentile_estimator.hpp"
#include "ebb/sim/random.hpp"

/// Each contender records a run and gives the job's p90 in seconds.
namespace ebb::estimator_bench {

namespace acc = boost::accumulators;

struct Lifetimes {
  LifetimeEstimator estimator{1'000'000};

  double operator()(const Run& run) {
    estimator.record(run);
    return to_seconds(*estimator.estimate(run.keys));
  }
};

template <std::size_t MaxRuns>
struct Percentiles {
  PercentileEstimator estimator{{.refresh = {}, .max_runs = MaxRuns}};

  double operator()(const Run& run) {
    estimator.record(run);
    return to_seconds(*estimator.estimate(run.keys.exact, run.finished_at));
  }
};

struct RecentOnly {
  History<RecentRuns> history{1'000'000};

  double operator()(const Run& run) {
    RecentRuns& runs = history.touch(run.keys.exact);
    runs.add(run.duration);
    return runs.exceeded_by(0.1F);
  }
};

struct BoostPSquare {
  using Quantile = acc::accumulator_set<double, acc::stats<acc::tag::p_square_quantile>>;
  std::unordered_map<Fingerprint, Quantile> jobs;

  double operator()(const Run& run) {
    Quantile& quantile =
        jobs.try_emplace(run.keys.exact, acc::quantile_probability = 0.9).first->second;
    quantile(to_seconds(run.duration));
    return acc::p_square_quantile(quantile);
  }
};

struct RingAndNthElement {
  struct Ring {
    std::array<float, 30> seconds{};
    std::size_t runs = 0;
  };
  std::unordered_map<Fingerprint, Ring> jobs;

  double operator()(const Run& run) {
    Ring& ring = jobs[run.keys.exact];
    ring.seconds[ring.runs++ % ring.seconds.size()] = static_cast<float>(to_seconds(run.duration));
    auto copy = ring.seconds;
    const std::size_t size = std::min(ring.runs, copy.size());
    float* nth = &copy[(size * 9 + 9) / 10 - 1];
    std::nth_element(copy.data(), nth, copy.data() + size);
    return *nth;
  }
};

#ifdef EBB_WITH_HDR
struct Hdr {
  std::unordered_map<Fingerprint, std::shared_ptr<hdr_histogram>> jobs;

  double operator()(const Run& run) {
    auto& histogram = jobs[run.keys.exact];
    if (!histogram) {
      // Its smallest and quickest setting: one significant figure, from a second to a day.
      hdr_histogram* made = nullptr;
      hdr_init(1, 86'400, 1, &made);
      histogram.reset(made, hdr_close);
    }
    hdr_record_value(histogram.get(), run.duration / std::chrono::seconds{1});
    return static_cast<double>(hdr_value_at_percentile(histogram.get(), 90));
  }
};
#endif

/// Runs of jobs picked at random. One run in a hundred changes its job's usual time for good.
class Runs {
 public:
  explicit Runs(std::int64_t identities) {
    for (std::int64_t job = 0; job < identities; ++job) {
      const std::string repository = "repo" + std::to_string(job / 100);
      const std::string name = "job " + std::to_string(job % 100);
      keys_.push_back(job_keys({.repository = repository, .workflow = "CI", .name = name}));
      usual_seconds_.push_back(300 * random_.jitter(0.5));
    }
  }

  /// With each run, the position of its job.
  std::vector<std::pair<Run, std::size_t>> next(std::size_t count) {
    std::vector<std::pair<Run, std::size_t>> runs(count);
    for (auto& [run, job] : runs) {
      job = random_.next() % keys_.size();
      if (random_.chance(0.01)) usual_seconds_[job] *= random_.jitter(0.2);
      run = {keys_[job], from_seconds(1 + usual_seconds_[job] * random_.jitter(0.15))};
    }
    return runs;
  }

 private:
  sim::Random random_{1};
  std::vector<JobKeys> keys_;
  std::vector<double> usual_seconds_;
};

double bytes_allocated() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

template <class Contender>
void record_then_p90(benchmark::State& state) {
  const auto identities = static_cast<std::size_t>(state.range());
  Runs source{state.range()};
  std::vector<double> last_p90(identities);
  const double bytes_before = bytes_allocated();
  Contender contender;
  double loss = 0;
  constexpr int rounds = 40;
  for (int round = 0; round < 2 * rounds; ++round) {
    for (const auto& [run, job] : source.next(identities)) {
      const double overrun =
          to_seconds(run.duration) - std::exchange(last_p90[job], contender(run));
      if (round >= rounds) loss += std::max(0.9 * overrun, -0.1 * overrun);
    }
  }
  state.counters["bytes_each"] =
      (bytes_allocated() - bytes_before) / static_cast<double>(identities);
  state.counters["pinball_s"] = loss / static_cast<double>(rounds * identities);

  const auto runs = source.next(static_cast<std::size_t>(state.max_iterations));
  auto next = runs.begin();
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(contender(next++->first));
}

void by_identities(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(100)->Arg(10'000)->Arg(100'000)->Iterations(2'000'000);
}
BENCHMARK(record_then_p90<Lifetimes>)->Apply(by_identities);
BENCHMARK(record_then_p90<Percentiles<30>>)->Apply(by_identities);
BENCHMARK(record_then_p90<RecentOnly>)->Apply(by_identities);
BENCHMARK(record_then_p90<BoostPSquare>)->Apply(by_identities);
BENCHMARK(record_then_p90<RingAndNthElement>)->Apply(by_identities);
#ifdef EBB_WITH_HDR
BENCHMARK(record_then_p90<Hdr>)->Apply(by_identities);
#endif

}  // namespace ebb::estimator_bench
