#include "ebb/autoscaler.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

namespace ebb::default_test {

using namespace std::chrono_literals;

/// Its target is so loose that it wants no spare room.
test::Rig default_rig() {
  Config config = test::one_pool();
  config.pools[0].target_wait = {1h};
  return test::Rig{type_erased(DefaultPolicies{}), config, LifetimeEstimator{}};
}

test::Rig with_hosts_using(const std::vector<int>& used_cpus) {
  test::Rig rig = default_rig();
  for (std::size_t host = 0; host < used_cpus.size(); ++host) {
    rig.add_host(host);
    if (used_cpus[host] > 0) rig.start({.id = host, .needs = {cpus(used_cpus[host])}}, host);
  }
  return rig;
}

TEST_CASE("ten half-full hosts are not five full and five empty") {
  test::Rig half_full = with_hosts_using(std::vector(10, 16));
  test::Rig packed = with_hosts_using({32, 32, 32, 32, 32, 0, 0, 0, 0, 0});
  const JobQueued large{{.id = "large", .needs = {cpus(24)}}, test::noon};
  half_full.scaler.observe(large);
  packed.scaler.observe(large);
  CHECK(half_full.act() == "launch 1");
  CHECK(packed.act() == "cordon 6; cordon 7; cordon 8; cordon 9");
}

TEST_CASE("room for announced work is launched one boot ahead, and only once") {
  test::Rig rig = default_rig();
  rig.scaler.observe(WorkAnnounced{{.needs = {cpus(16)}}, 6, rig.now + 1h});
  CHECK(rig.act().empty());
  rig.wait(57min);
  CHECK(rig.act() == "launch 3");
  for (int id = 0; id < 6; ++id)
    rig.scaler.observe(JobQueued{{.id = id, .needs = {cpus(16)}}, rig.now});
  CHECK(rig.act().empty());
}

}  // namespace ebb::default_test
