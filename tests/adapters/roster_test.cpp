#include "ebb/adapters/roster.hpp"

#include "support/catch.hpp"

namespace ebb::test::roster {

using namespace std::chrono_literals;
using Hosts = std::vector<HostId>;

CloudHost host(const char* id, const char* pool = "x86", CloudState state = CloudState::running) {
  return {.id = id, .owner = "ci", .pool = pool, .state = state, .launched_at = Time{100s}};
}

TEST_CASE("a host may be behind any name that appeared since its launch") {
  adapters::Roster roster;
  roster.see({Coverage::complete, {{"older"}}}, Time{50s});
  roster.see({Coverage::complete, {host("i-1"), host("i-2"), host("i-3", "arm")}}, "ci");
  roster.see({Coverage::complete, {{"older"}}}, Time{110s});
  CHECK_FALSE(roster.possible_alias("i-1"));

  roster.see({Coverage::complete, {{"older"}, {"ip-10-0-0-7"}}}, Time{120s});
  roster.see(SchedulerListing{}, Time{130s});
  CHECK(roster.possible_alias("i-1") == HostId{"ip-10-0-0-7"});

  SECTION("until a host of its pool joins under its id") {
    roster.see({Coverage::complete, {{"i-2"}, {"ip-10-0-0-7"}}}, Time{140s});
    CHECK_FALSE(roster.possible_alias("i-1"));
    CHECK(roster.possible_alias("i-3"));
  }
  SECTION("until that name leaves") {
    roster.see({Coverage::complete, {{"older"}}}, Time{140s});
    CHECK_FALSE(roster.possible_alias("i-1"));
  }
}

TEST_CASE("a host departs once, and mere absence is no departure") {
  adapters::Roster roster;
  CloudHost foreign = host("i-4", "x86", CloudState::terminated);
  foreign.owner = "others";
  roster.see({Coverage::complete, {host("i-1"), host("i-2"), host("i-3"), foreign}}, "ci");
  roster.dismiss("i-1");
  roster.see({Coverage::partial}, "ci");
  CHECK(roster.take_departed().empty());

  const CloudListing later{Coverage::complete, {host("i-2", "x86", CloudState::terminated)}};
  roster.see(later, "ci");
  CHECK(roster.take_departed() == Hosts{"i-2", "i-1"});
  roster.see(later, "ci");
  roster.see({Coverage::complete}, "ci");
  CHECK(roster.take_departed().empty());
}

}  // namespace ebb::test::roster
