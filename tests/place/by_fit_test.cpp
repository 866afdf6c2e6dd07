#include "ebb/place/by_fit.hpp"

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::by_fit_test {

Host host_using(const HostId& id, const Resources& used) {
  return test::with(test::empty_host(id), 1, {used});
}

template <Placer P>
std::string choice(const std::vector<Host>& hosts, const Resources& needs) {
  const Host* host = P{}.choose(test::pointers_to(hosts), {needs, test::noon});
  return host ? host->id.text() : "none";
}

TEST_CASE("spread takes the emptiest host, and pack the fullest that has room") {
  const std::vector hosts{host_using("half", {cpus(16)}), host_using("light", {cpus(4)}),
                          host_using("heavy", {cpus(28)}), host_using("full", {cpus(30)})};
  CHECK(choice<Spread>(hosts, {cpus(4)}) == "light");
  CHECK(choice<Pack>(hosts, {cpus(4)}) == "heavy");
}

TEST_CASE("a host is as full as its tightest resource") {
  const Resources tight =
      GENERATE(Resources{cpus(1), gibibytes(100), {}}, Resources{cpus(1), {}, gibibytes(800)});
  const std::vector hosts{host_using("tight", tight), host_using("half", {cpus(16)})};
  CHECK(choice<Spread>(hosts, {cpus(4)}) == "half");
  CHECK(choice<Pack>(hosts, {cpus(4)}) == "tight");
}

TEMPLATE_TEST_CASE("a job is not placed where any one resource is short", "", Spread, Pack) {
  const std::vector hosts{host_using("only", {cpus(30), gibibytes(120), gibibytes(900)})};
  CHECK(choice<TestType>(hosts, {cpus(2), gibibytes(8), gibibytes(100)}) == "only");
  CHECK(choice<TestType>(hosts, {cpus(3), gibibytes(8), gibibytes(100)}) == "none");
  CHECK(choice<TestType>(hosts, {cpus(2), gibibytes(9), gibibytes(100)}) == "none");
  CHECK(choice<TestType>(hosts, {cpus(2), gibibytes(8), gibibytes(101)}) == "none");
  CHECK(choice<TestType>({}, {cpus(1)}) == "none");
}

TEMPLATE_TEST_CASE("a tie goes to the lowest id, whatever the order", "", Spread, Pack) {
  const std::vector hosts{test::empty_host("b"), test::empty_host("a"), test::empty_host("c")};
  CHECK(choice<TestType>(hosts, {cpus(1)}) == "a");
}

}  // namespace ebb::by_fit_test
