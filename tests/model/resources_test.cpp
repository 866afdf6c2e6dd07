#include "ebb/model/resources.hpp"

#include "ebb/model/id.hpp"
#include "ebb/model/money.hpp"
#include "support/catch.hpp"

namespace ebb::resources_test {

using namespace std::chrono_literals;

TEST_CASE("the tightest resource decides what fits") {
  const Resources host{cpus(32), gibibytes(64), gibibytes(100)};
  CHECK(copies_that_fit({.cpu = cpus(4)}, host) == 8);
  CHECK(copies_that_fit({cpus(4), gibibytes(30), {}}, host) == 2);
  CHECK(copies_that_fit({cpus(1), {}, gibibytes(101)}, host) == 0);
  CHECK(utilisation({cpus(8), gibibytes(48), {}}, host) == 0.75);
}

TEST_CASE("ids come back as they were given") {
  CHECK(HostId{42}.number() == 42);
  CHECK(HostId{"i-0abc"}.text() == "i-0abc");
  CHECK(HostId{7} != HostId{"7"});
}

TEST_CASE("billing rounds up to the minimum and then to the step") {
  const Billing billing{.minimum = 10min, .step = 1min};
  CHECK(billing.billed(1s) == 10min);
  CHECK(billing.billed(11min) == 11min);
  CHECK(billing.billed(11min + 1ms) == 12min);
}

}  // namespace ebb::resources_test
