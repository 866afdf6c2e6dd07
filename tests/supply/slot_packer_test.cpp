#include "ebb/supply/slot_packer.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace ebb::test::slot_packer_test {

bool anywhere(const std::string& /*zone*/) { return true; }

TEST_CASE("slots go to the fullest storage host, then to unused ones, then to those on their way") {
  SlotPacker packer{{{std::nullopt, "a", 1}, {1, "a", 1}, {2, "a", 4, 2}, {3, "b", 4, 3}}};
  std::vector<std::optional<HostId>> taken;
  while (const StorageHost* host = packer.take_slot(anywhere)) taken.push_back(host->id);
  CHECK(taken == std::vector<std::optional<HostId>>{3, 2, 2, 1, std::nullopt});
  CHECK(packer.free_slots() == 0);
}

TEST_CASE("a slot-blind choice takes the first host with room") {
  SlotPacker packer{{{1, "a", 4, 4}, {2, "a", 4, 0}, {3, "a", 4, 3}}, SlotOrder::first_free};
  CHECK(packer.take_slot(anywhere)->id == HostId{2});
}

TEST_CASE("the first use of a spare storage host calls for the next") {
  SlotPacker packer{{{1, "a", 2, 1}, {2, "a", 2}}};
  packer.take_slot(anywhere);
  CHECK(packer.spares_lacking(1) == 0);
  packer.take_slot(anywhere);
  CHECK(packer.spares_lacking(1) == 1);
}

TEST_CASE("only unused storage hosts beyond the spares are removable") {
  const SlotPacker packer{{{1, "a", 4, 1}, {2, "a", 4}, {std::nullopt, "a", 4}, {3, "b", 4}}};
  CHECK(packer.removable(0) == std::vector<HostId>{2, 3});
  CHECK(packer.removable(1) == std::vector<HostId>{3});
  CHECK(packer.removable(2).empty());
}

TEST_CASE("the storage to open is the cheapest for the slots wanted, with their hosts") {
  std::vector<Offer> offers{{{"small", "a"}, {}, money(3), 2}, {{"large", "b"}, {}, money(8), 8}};
  std::optional<Money> price_in_b = money(10);
  const auto open = [&](int wanted) {
    return SlotPacker::storage_to_open(offers, wanted, [&](const std::string& zone) {
      return zone == "a" ? money(10) : price_in_b;
    });
  };
  CHECK(open(2) == 0U);
  CHECK(open(8) == 1U);
  SECTION("dearer compute") { price_in_b = money(11); }
  SECTION("no compute") { price_in_b.reset(); }
  SECTION("sold out") { offers[1].available = false; }
  CHECK(open(8) == 0U);
  offers[0].available = offers[1].available = false;
  CHECK_FALSE(open(8));
}

TEST_CASE("slots are never oversubscribed, match the zone, and add no needless part-used host") {
  CHECK(rc::check([] {
    const auto any_zone = rc::gen::element<std::string>("a", "b", "c");
    std::vector<StorageHost> hosts;
    for (int id = *rc::gen::inRange(0, 12); id > 0; --id) {
      const int slots = *rc::gen::inRange(1, 7);
      hosts.push_back({id, *any_zone, slots, *rc::gen::inRange(0, slots + 1)});
    }
    SlotPacker packer{hosts};
    for (int launch = 0; launch < 40; ++launch) {
      const std::string zone = *any_zone;
      const auto has_room = [&](const StorageHost& host) {
        return host.zone == zone && host.free() > 0;
      };
      const auto is_part_used = [&](const StorageHost& host) {
        return has_room(host) && host.taken > 0;
      };
      const StorageHost* slot = packer.take_slot([&](const std::string& in) { return in == zone; });
      RC_ASSERT((slot != nullptr) == std::ranges::any_of(hosts, has_room));
      if (!slot) continue;
      StorageHost& host = *std::ranges::find(hosts, slot->id, &StorageHost::id);
      RC_ASSERT(has_room(host));
      RC_ASSERT(is_part_used(host) || std::ranges::none_of(hosts, is_part_used));
      ++host.taken;
    }
  }));
}

}  // namespace ebb::test::slot_packer_test
