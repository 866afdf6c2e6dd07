#include "ebb/io/units.hpp"

#include <rapidcheck.h>

#include "support/catch.hpp"

namespace ebb::units_test {

using namespace std::chrono_literals;

TEST_CASE("durations are read as people write them") {
  CHECK(io::parse_duration("180s") == 180s);
  CHECK(io::parse_duration("4d") == 96h);
  CHECK(io::parse_duration("1h30m") == 90min);
  CHECK(io::parse_duration(" 1 h 30 min ") == 90min);
  CHECK(io::parse_duration("1.5h") == 90min);
  CHECK(io::parse_duration("500ms") == 500ms);
  CHECK(io::parse_duration("0") == 0s);
}

TEST_CASE("a duration that could be misread is refused, naming the units") {
  const char* text = GENERATE("180", "", "s", "-5s", "1h30", "1,5h", "1..5h", "5 weeks", "1e3s");
  CHECK_THROWS_WITH(io::parse_duration(text), Catch::Matchers::EndsWith("ms, s, m, h and d"));
}

TEST_CASE("amounts past the limits are refused") {
  CHECK_THROWS_AS(io::parse_duration("99999999999999999999999d"), io::InputError);
  CHECK_THROWS_AS(io::parse_size("99999999999999999999999TiB"), io::InputError);
  for (const char* text : {"1e10", "inf", "nan", "-1", "1,000", "", "3x"}) {
    CHECK_THROWS_AS(io::parse_number(text), io::InputError);
    CHECK_THROWS_AS(io::parse_count(text), io::InputError);
  }
  CHECK_THROWS_AS(io::parse_count("1.5"), io::InputError);
}

TEST_CASE("sizes are binary however they are spelled, and need a unit") {
  for (const char* text : {"64GiB", "64 GB", "64Gi", "64g", "65536MiB", "0.0625TiB"}) {
    CHECK(io::parse_size(text) == gibibytes(64));
  }
  CHECK_THROWS_AS(io::parse_size("64"), io::InputError);
}

TEST_CASE("a wait target is a mean or a percentile") {
  CHECK(io::parse_wait_target("5s").wait == 5s);
  CHECK_FALSE(io::parse_wait_target("mean=5s").percentile);
  CHECK(io::parse_wait_target("p95=60s").wait == 60s);
  CHECK(io::parse_wait_target("p95=60s").percentile == 0.95);
  CHECK(io::format_wait_target(io::parse_wait_target("P99.9 = 90s")) == "p99.9=1m30s");
  for (const char* text : {"p100=1s", "p0=1s", "95=1s", "=1s", "p95=", "p95", "pnan=1s"}) {
    CHECK_THROWS_AS(io::parse_wait_target(text), io::InputError);
  }
}

TEST_CASE("what is formatted reads back the same") {
  CHECK(rc::check([] {
    const auto count = *rc::gen::inRange<std::int64_t>(0, 1'000'000'000);
    RC_ASSERT(io::parse_duration(io::format_duration(Duration{count})) == Duration{count});
    RC_ASSERT(io::parse_size(io::format_size(mebibytes(count))) == mebibytes(count));
  }));
}

}  // namespace ebb::units_test
