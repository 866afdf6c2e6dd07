#include "ebb/model/clock.hpp"

#include <rapidcheck.h>

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::clock_test {

using namespace std::chrono_literals;
using test::noon;

TEST_CASE("a clock follows readings that go forwards") {
  Clock clock;
  CHECK(clock.advance(noon) == noon);
  CHECK(clock.advance(noon + 3h) == noon + 3h);
  CHECK(clock.wall() == noon + 3h);
}

TEST_CASE("a step backwards counts as no time passing, and time then goes on") {
  Clock clock;
  clock.advance(noon);
  CHECK(clock.advance(noon - 1h) == noon);
  CHECK(clock.advance(noon - 1h + 10s) == noon + 10s);
  CHECK(clock.wall() == noon - 1h + 10s);
  CHECK(clock.steady(noon - 1h + 5s) == noon + 5s);
}

TEST_CASE("readings that arrive a little out of order add no time") {
  Clock clock;
  for (int i = 0; i < 100; ++i) {
    clock.advance(noon);
    clock.advance(noon - 2s);
  }
  CHECK(clock.advance(noon + 1s) == noon + 1s);
}

TEST_CASE("a clock never runs backwards, nor further than its readings went forwards") {
  CHECK(rc::check([](const std::vector<std::int16_t>& steps) {
    Clock clock;
    Time wall = noon;
    clock.advance(wall);
    for (const std::int16_t step : steps) {
      const Time before = clock.now();
      wall += step * 1s;
      const Duration passed = clock.advance(wall) - before;
      RC_ASSERT(passed >= 0s);
      RC_ASSERT(passed <= std::max<int>(step, 0) * 1s);
    }
  }));
}

}  // namespace ebb::clock_test
