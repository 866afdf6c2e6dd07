#include "ebb/model/validate.hpp"

#include <limits>

#include "support/catch.hpp"

namespace ebb::validate_test {

using namespace std::chrono_literals;

Config smallest_config() {
  return {.owner = "ci", .pools = {{.host_types = {{.capacity = {cpus(8)}}}, .max_hosts = 4}}};
}

std::string fields_at_fault(const Config& config) {
  std::string fields;
  for (const Problem& problem : validate(config)) {
    fields += (fields.empty() ? "" : " ") + problem.field;
  }
  return fields;
}

TEST_CASE("an owner, a host type and a limit are all that a config needs") {
  CHECK(validate(smallest_config()).empty());
  CHECK(fields_at_fault({}) == "owner pools");
  CHECK(fields_at_fault({.owner = "ci", .pools = {PoolConfig{}}}) ==
        "pools[0].host_types pools[0].max_hosts");
}

TEST_CASE("a problem names its field") {
  Config config = smallest_config();
  PoolConfig& pool = config.pools.front();
  std::string field;
  SECTION("a minimum above the limit") {
    pool.min_hosts = 5;
    field = "pools[0].min_hosts";
  }
  SECTION("a percentile given in hundredths, or not a number") {
    pool.target_wait.percentile = GENERATE(95.0, std::numeric_limits<double>::quiet_NaN());
    field = "pools[0].target_wait.percentile";
  }
  SECTION("a host with no CPU") {
    pool.host_types.front().capacity = {};
    field = "pools[0].host_types[0].capacity.cpu";
  }
  SECTION("a price on only some types") {
    pool.host_types.push_back({"large", {cpus(16)}, money(0.5)});
    field = "pools[0].host_types[1].hourly_price";
  }
  SECTION("hosts that would be given up on before they boot") {
    pool.boot_time = config.timeouts.boot;
    field = "pools[0].boot_time";
  }
  SECTION("storage that is needed and not configured") {
    pool.needs_storage = true;
    field = "pools[0].needs_storage";
  }
  SECTION("two pools of one name") {
    config.pools = {pool, pool};
    field = "pools[1].name";
  }
  SECTION("a timeout of zero") {
    config.timeouts.retry = 0s;
    field = "timeouts.retry";
  }
  CHECK(fields_at_fault(config) == field);
}

TEST_CASE("require_valid gives every problem in one exception") {
  CHECK_NOTHROW(require_valid({}));
  CHECK_THROWS_AS(require_valid({{"a", "is odd"}}), std::invalid_argument);
  CHECK_THROWS_WITH(require_valid({{"a", "is odd"}, {"b", "is even"}}), "a: is odd; b: is even");
}

}  // namespace ebb::validate_test
