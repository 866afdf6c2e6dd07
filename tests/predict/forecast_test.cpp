#include "ebb/predict/fingerprint.hpp"
#include "ebb/predict/growth_forecast.hpp"
#include "ebb/sim/random.hpp"
#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::forecast_test {

using namespace std::chrono_literals;

TEST_CASE("followers are learned from arrivals alone") {
  const auto keys_of = [](std::string_view name) {
    return job_keys({.repository = "app", .name = name});
  };
  Followers followers;
  sim::Random random{1};
  Time now = test::noon;
  const auto arrive = [&](std::string_view name, Duration after) {
    followers.advance(now += after);
    followers.arrive(keys_of(name), now);
  };
  for (int push = 0; push < 100; ++push) {
    arrive("stray", std::chrono::minutes{random.between(10, 300)});
    arrive("lint", std::chrono::minutes{random.between(10, 300)});
    for (int shard = 0; shard < 10; ++shard) arrive("test", shard == 0 ? 4min : 0s);
  }

  arrive("stray", 5h);
  CHECK(followers.expected(6min) < 0.5);
  arrive("lint", 5h);
  CHECK(followers.expected(2min) < 0.5);
  CHECK(followers.expected(6min) == Approx(10).epsilon(0.1));
  followers.advance(now + 1h);
  CHECK(followers.expected(6min) == 0);
}

TEST_CASE("a season tells one hour of the day from another") {
  Season<24> daily;
  CHECK(daily.per_second(test::noon, -1) == -1);
  daily.record(test::noon + 10min, 10min, 2);
  daily.record(test::noon + 20min, 10min, 4);
  CHECK(daily.per_second(test::noon + 24h, -1) == Approx(3));
  CHECK(daily.per_second(test::noon + 25h, -1) == -1);
}

TEST_CASE("a regression finds the slopes, and stays finite while a signal is flat") {
  Regression<3> fit{{}, 1};
  sim::Random random{1};
  for (int i = 0; i < 5000; ++i) {
    const double x = random.fraction() * 10;
    fit.add({1, x, 0}, 2 + 3 * x, 1, 0.99);
  }
  CHECK(fit.predict({1, 4, 100}) == Approx(14).epsilon(0.02));
}

TEST_CASE("the growth forecast learns which signal foretells a rise") {
  GrowthForecast forecast;
  sim::Random random{1};
  GrowthForecast::Present present{.now = test::noon};
  const auto step = [&](bool warned) {
    present.now += 1min;
    present.arriving.back() = warned ? 25 : 0;
    forecast.update(present, 1min);
    present.jobs += warned ? 25 : 0;
  };
  for (int i = 0; i < 2000; ++i) step(random.chance(0.1));
  step(false);
  CHECK(forecast.jobs(0) < 1);
  step(true);
  CHECK(forecast.jobs(0) == Approx(25).epsilon(0.1));
  CHECK(forecast.jobs(1) > forecast.jobs(0));
}

}  // namespace ebb::forecast_test
