#include "ebb/place/by_lifetime.hpp"

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::by_lifetime_test {

using namespace std::chrono_literals;

Host host_for(const HostId& id, Duration estimate, int jobs) {
  return test::with(test::empty_host(id), jobs, test::job_of(estimate));
}

std::string choice(ByLifetime& placer, const std::vector<Host>& hosts, Duration estimate) {
  const Host* host = placer.choose(test::pointers_to(hosts), test::job_of(estimate));
  return host ? host->id.text() : "none";
}

TEST_CASE("a long job joins a host that will live anyway, not the fullest") {
  ByLifetime placer;
  const std::vector hosts{host_for("ending", 2min, 30), test::empty_host("empty"),
                          host_for("lasting", 3h, 2)};
  CHECK(choice(placer, hosts, 2h) == "lasting");
}

TEST_CASE("a short job leaves room on a long-lived host only while long jobs want it") {
  ByLifetime placer;
  const std::vector hosts{host_for("ending", 1min, 4), host_for("lasting", 3h, 30)};
  CHECK(choice(placer, hosts, 2min) == "lasting");
  for (int i = 0; i < 20; ++i) CHECK(choice(placer, hosts, 2h) == "lasting");
  CHECK(choice(placer, hosts, 2min) == "ending");
}

TEST_CASE("placement by lifetime chooses only a host with room") {
  ByLifetime placer;
  CHECK(choice(placer, {host_for("full", 3h, 32), test::empty_host("empty")}, 1h) == "empty");
  CHECK(choice(placer, {host_for("full", 3h, 32)}, 1h) == "none");
}

}  // namespace ebb::by_lifetime_test
