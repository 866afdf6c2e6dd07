#include "ebb/predict/percentile_estimator.hpp"

#include <rapidcheck.h>

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::percentile_estimator_test {

using namespace std::chrono_literals;
using std::chrono::days;
using test::noon;

constexpr Fingerprint key{1};

Run run_of(Duration duration, Time finished_at = noon, Fingerprint exact = key) {
  return {{.exact = exact}, duration, finished_at};
}

TEST_CASE("a percentile is the duration of a real run, by nearest rank") {
  const auto [percentile, seconds] =
      GENERATE(table<double, int>({{0, 1}, {0.07, 7}, {0.5, 50}, {0.901, 91}, {1, 100}}));
  PercentileEstimator estimator{{.percentile = percentile}};
  for (int i = 100; i > 0; --i) estimator.record(run_of(i * 1s));
  CHECK(estimator.estimate(key, noon) == seconds * 1s);
}

TEST_CASE("an estimate is the least duration that covers its share of the window's runs") {
  CHECK(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& runs) {
    const int percent = *rc::gen::inRange(1, 101);
    PercentileEstimator estimator{{.percentile = percent / 100.0, .window = 100h}};
    std::vector<Duration> in_window;
    for (const auto& [seconds, hours_ago] : runs) {
      estimator.record(run_of(seconds * 1s, noon - hours_ago * 1h));
      if (seconds > 0 && hours_ago < 100) in_window.emplace_back(seconds * 1s);
    }
    const std::optional<Duration> estimate = estimator.estimate(key, noon);
    RC_ASSERT(estimate.has_value() == !in_window.empty());
    if (!estimate) return;
    const auto covers = [&](Duration limit) {
      const auto covered = std::ranges::count_if(in_window, [=](Duration d) { return d <= limit; });
      return covered * 100 >= percent * std::ssize(in_window);
    };
    RC_ASSERT(covers(*estimate));
    RC_ASSERT_FALSE(covers(*estimate - 1ms));
  }));
}

TEST_CASE("Depot's rule is the p90 of successful, positive durations") {
  PercentileEstimator estimator;
  for (int i = 1; i <= 10; ++i) {
    estimator.record(run_of(i * 1min));
    estimator.record(run_of(0s));
    estimator.record(run_of(-5s));
    estimator.record({{.exact = key}, 5h, noon, Conclusion::failure});
    estimator.record({{.exact = key}, 6h, noon, Conclusion::cancelled});
  }
  CHECK(estimator.predict({.exact = key}, noon).estimate == 9min);
}

TEST_CASE("a rule may count runs that failed") {
  PercentileEstimator estimator{{.successes_only = false}};
  estimator.record({{.exact = key}, 5h, noon, Conclusion::failure});
  CHECK(estimator.estimate(key, noon) == 5h);
}

TEST_CASE("a job with no fingerprint or no history has no estimate") {
  PercentileEstimator estimator;
  estimator.record(run_of(1min));
  estimator.record(run_of(1min, noon, Fingerprint::none));
  CHECK_FALSE(estimator.predict({}, noon).estimate);
  CHECK_FALSE(estimator.predict({.exact = Fingerprint{2}}, noon).estimate);
}

TEST_CASE("estimates change on the hour, whether or not anyone asked in between") {
  PercentileEstimator estimator;
  estimator.record(run_of(1min, noon - 1min));
  if (GENERATE(true, false)) CHECK(estimator.estimate(key, noon + 1min) == 1min);
  estimator.record(run_of(8min, noon + 10min));
  CHECK(estimator.estimate(key, noon + 59min) == 1min);
  CHECK(estimator.estimate(key, noon + 60min) == 8min);
}

TEST_CASE("with no refresh interval a run counts at once") {
  PercentileEstimator estimator{{.refresh = 0s}};
  const Time now = noon + 10min;
  estimator.record(run_of(1min, now));
  CHECK(estimator.estimate(key, now) == 1min);
  estimator.record(run_of(8min, now));
  CHECK(estimator.estimate(key, now) == 8min);
}

TEST_CASE("runs leave the window as it rolls") {
  PercentileEstimator estimator{{.window = days{3}}};
  estimator.record(run_of(30min));
  estimator.record(run_of(2min, noon + days{1}));
  CHECK(estimator.estimate(key, noon + days{3} - 1s) == 30min);
  CHECK(estimator.estimate(key, noon + days{3}) == 2min);
  CHECK_FALSE(estimator.estimate(key, noon + days{4}));
}

TEST_CASE("only the latest runs of an identity are kept") {
  PercentileEstimator estimator{{.percentile = 1, .max_runs = 4}};
  for (int i = 10; i > 0; --i) estimator.record(run_of(i * 1min));
  CHECK(estimator.estimate(key, noon) == 4min);
}

TEST_CASE("a flood of one-off names stays within the bound and spares a regular job") {
  PercentileEstimator estimator{{.percentile = 1, .max_identities = 50}};
  estimator.record(run_of(1h));
  for (std::uint64_t other = 2; other < 1000; ++other) {
    if (other % 20 == 0) estimator.record(run_of(1min));
    estimator.record(run_of(1s, noon, Fingerprint{other}));
  }
  CHECK(estimator.identities() == 50);
  CHECK(estimator.estimate(key, noon) == 1h);
  CHECK(estimator.estimate(Fingerprint{999}, noon) == 1s);
}

TEST_CASE("a percentile rule that cannot work is refused") {
  CHECK_THROWS_WITH(PercentileEstimator({.percentile = 90, .window = 0s}),
                    "percentile: must be between 0 and 1; window: must be above zero");
}

}  // namespace ebb::percentile_estimator_test
