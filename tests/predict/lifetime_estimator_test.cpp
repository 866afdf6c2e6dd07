#include "ebb/predict/lifetime_estimator.hpp"

#include "ebb/predict/fingerprint.hpp"
#include "ebb/sim/random.hpp"
#include "support/catch.hpp"

namespace ebb::lifetime_estimator_test {

using namespace std::chrono_literals;

JobKeys keys_of(std::string_view name, std::string_view workflow = "ci",
                std::string_view repository = "app") {
  return job_keys({.repository = repository, .workflow = workflow, .name = name});
}

void run(LifetimeEstimator& estimator, const JobKeys& keys, Duration duration, int times = 1,
         Conclusion conclusion = Conclusion::success) {
  for (int i = 0; i < times; ++i) estimator.record({keys, duration, {}, conclusion});
}

double p90_minutes(const LifetimeEstimator& estimator, const JobKeys& keys) {
  return to_seconds(estimator.predict(keys, {}).estimate.value()) / 60;
}

TEST_CASE("the time that a job has left depends on how long it has run") {
  LifetimeEstimator estimator;
  for (int i = 0; i < 20; ++i) {
    run(estimator, keys_of("test"), 1min, 3, Conclusion::cancelled);
    run(estimator, keys_of("test"), 1h);
  }
  const Lifetime lifetime = estimator.predict(keys_of("test"), {}).lifetime;
  CHECK(lifetime.outlasts(10min, 0s) == Approx(0.25).margin(0.05));
  CHECK(lifetime.outlasts(10min, 5min) > 0.95);
  CHECK(lifetime.outlasts(30min, 50min) < 0.05);
  // A job that is overdue is not about to end.
  CHECK(lifetime.outlasts(5min, 3h) > 0.9);
  CHECK(p90_minutes(estimator, keys_of("test")) == Approx(60).epsilon(0.05));
}

TEST_CASE("a new job falls back on ever broader history") {
  LifetimeEstimator estimator;
  CHECK_FALSE(estimator.predict(keys_of("e2e"), {}).estimate);
  run(estimator, keys_of("e2e (8a680463fab3)"), 80min, 30);
  run(estimator, keys_of("unit"), 20min, 30);
  run(estimator, keys_of("spell", "docs"), 5min, 30);
  run(estimator, keys_of("label", "bot", "site"), 1min, 30);
  CHECK(p90_minutes(estimator, keys_of("e2e (50e74478d3aa)")) == Approx(80).epsilon(0.1));
  CHECK(p90_minutes(estimator, keys_of("new")) == Approx(20).epsilon(0.1));
  CHECK(p90_minutes(estimator, keys_of("new", "new")) == Approx(5).epsilon(0.1));
  CHECK(p90_minutes(estimator, {}) == Approx(1).epsilon(0.1));
}

TEST_CASE("the estimator follows a job that suddenly got slower") {
  LifetimeEstimator estimator;
  run(estimator, keys_of("build"), 5min, 500);
  run(estimator, keys_of("build"), 30min, 3);
  CHECK(p90_minutes(estimator, keys_of("build")) > 23);
  run(estimator, keys_of("build"), 30min, 40);
  CHECK(estimator.predict(keys_of("build"), {}).lifetime.outlasts(20min, 0s) > 0.8);
}

TEST_CASE("nine runs in ten end within their estimate, however much they vary") {
  const double spread = GENERATE(0.02, 0.2, 0.6);
  LifetimeEstimator estimator;
  sim::Random random{1};
  int within = 0;
  for (int i = 0; i < 3000; ++i) {
    const Duration duration = from_seconds(600 * random.jitter(spread));
    within += i >= 1000 && estimator.predict(keys_of("test"), {}).estimate >= duration ? 1 : 0;
    run(estimator, keys_of("test"), duration);
  }
  CHECK(within / 2000.0 == Approx(0.905).margin(0.015));
}

TEST_CASE("a flood of new names takes bounded memory and spares the regulars") {
  LifetimeEstimator estimator{50};
  for (int i = 0; i < 1000; ++i) {
    if (i % 5 == 0) run(estimator, keys_of("regular"), 1h);
    run(estimator, keys_of("once" + std::to_string(i)), 1min);
  }
  CHECK(estimator.keys() == 50);
  CHECK(estimator.predict(keys_of("regular"), {}).lifetime.outlasts(30min, 0s) > 0.95);
}

}  // namespace ebb::lifetime_estimator_test
