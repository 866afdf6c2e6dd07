#include "ebb/supply/cheapest_mix.hpp"

#include <rapidcheck.h>

#include <chrono>
#include <cstdint>
#include <utility>
#include <vector>

#include "ebb/fleet/pool.hpp"
#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::test::cheapest_mix_test {

using namespace std::chrono_literals;
using Purchases = std::vector<Purchase>;

/// Hosts of 16, 32 and 64 CPUs, each priced at its CPUs plus 2, unless others are given.
struct Shop {
  explicit Shop(std::vector<HostType> types = {sized(16), sized(32), sized(64)})
      : config{.host_types = std::move(types), .max_hosts = unlimited},
        offers{offers_of(config.host_types)} {}

  static HostType sized(int size) {
    return {.capacity = {.cpu = cpus(size)}, .hourly_price = money(size + 2)};
  }

  /// For the past day, twenty hosts of 32 CPUs and three hours' age each ran `jobs` of one CPU.
  void has_run(int jobs, Duration estimate = 10min) {
    hosts.assign(20, with(empty_host(1), jobs, job_of(estimate)));
    for (Host& host : hosts) host.launched_at = noon - 3h;
    view.open.used = hosts.front().used * 20;
    view.fill.add(pointers_to(hosts), noon - 24h);
    view.fill.add(pointers_to(hosts), noon);
  }

  Purchases buy(const Shortfall& shortfall) {
    const std::vector<const Host*> pointers = pointers_to(hosts);
    view.config = &config;
    view.offers = offers;
    view.host_size = offers.front().capacity;
    view.hosts = pointers;
    return CheapestMix::supply(shortfall, view);
  }
  Purchases buy(int jobs, int size = 4) { return buy({{{{.cpu = cpus(size)}, jobs}}}); }

  PoolConfig config;
  std::vector<Offer> offers;
  std::vector<Host> hosts;
  PoolView view{.now = noon, .boot_time = 3min};
};

TEST_CASE("an idle pool buys what holds the queue for least") {
  Shop shop;
  CHECK(shop.buy(1) == Purchases{{0, 1}});
  CHECK(shop.buy(12) == Purchases{{1, 1}, {0, 1}});
  // 66, where the best value first would give two of 32 for 68.
  CHECK(shop.buy(15) == Purchases{{2, 1}});
  CHECK(shop.buy(161) == Purchases{{2, 10}, {0, 1}});
  CHECK(shop.buy(1, 40) == Purchases{{2, 1}});
  CHECK(shop.buy(1, 65).empty());
}

TEST_CASE("a size is not bought for room that the jobs cannot use") {
  Shop shop{{Shop::sized(32), Shop::sized(24)}};
  CHECK(shop.buy(20, 12) == Purchases{{1, 10}});
  shop.config.max_builds = 1;
  CHECK(shop.buy(3) == Purchases{{1, 3}});
}

TEST_CASE("small jobs fill the gaps that large ones leave") {
  CHECK(Shop{}.buy({{{{.cpu = cpus(48)}, 2}, {{.cpu = cpus(4)}, 8}}}) == Purchases{{2, 2}});
}

TEST_CASE("the cheapest zone or market that is available is bought, or else the first listed") {
  HostType usual = Shop::sized(16);
  usual.zones = {"a", "b"};
  HostType spot = usual;
  spot.hourly_price = money(6);
  Shop shop{{usual, spot}};
  for (const std::size_t expected : {2U, 3U, 0U, 1U}) {
    CHECK(shop.buy(8) == Purchases{{expected, 2}});
    shop.offers[expected].available = false;
  }
  CHECK(shop.buy(8).empty());
}

TEST_CASE("totals of capacity and hosts are met, counting the hosts bought for jobs") {
  Shop shop;
  CHECK(shop.buy({.capacity = {.cpu = cpus(140)}}) == Purchases{{2, 2}, {0, 1}});
  CHECK(shop.buy({.hosts = 3}) == Purchases{{0, 3}});
  CHECK(shop.buy({{{{.cpu = cpus(64)}}}, {.cpu = cpus(64)}, 2}) == Purchases{{2, 1}, {0, 1}});
}

TEST_CASE("the fuller a busy pool's hosts have been, the larger the size that it buys") {
  const auto [jobs_a_host, offer] =
      GENERATE(std::pair{31, 2U}, std::pair{28, 1U}, std::pair{20, 0U});
  Shop shop;
  shop.has_run(jobs_a_host);
  CHECK(shop.buy(1, 1) == Purchases{{offer, 1}});
}

TEST_CASE("jobs that will outlast the usual host get no more room than they need") {
  Shop shop;
  shop.has_run(31, 24h);
  CHECK(shop.buy(8, 1) == Purchases{{0, 1}});
}

TEST_CASE("a small host's earlier end is worth less as more time is billed regardless") {
  Shop shop;
  shop.has_run(24);
  REQUIRE(shop.buy(64, 1) == Purchases{{0, 4}});
  SECTION("minimum") { shop.view.billing.minimum = 24h; }
  SECTION("step") { shop.view.billing.step = 48h; }
  CHECK(shop.buy(64, 1) == Purchases{{2, 1}});
}

TEST_CASE("the price of a storage slot favours large hosts") {
  Shop shop;
  shop.has_run(24);
  shop.view.slot_price = money(16);
  CHECK(shop.buy(64, 1) == Purchases{{2, 1}});
}

Resources any_amount(int most) {
  return {cpus(*rc::gen::inRange(1, most)), gibibytes(*rc::gen::inRange(1, 4 * most))};
}

std::vector<Shape> any_jobs() {
  std::vector<Shape> jobs(*rc::gen::inRange<std::size_t>(0, 30));
  for (Shape& shape : jobs) shape = {any_amount(20), *rc::gen::inRange(1, 9)};
  sort_largest_first(jobs);
  return jobs;
}

TEST_CASE("with one type, as many hosts are bought as first fit needs") {
  CHECK(rc::check([] {
    const Resources size{cpus(32), gibibytes(96)};
    Shop shop{{{.capacity = size}}};
    shop.config.max_builds = *rc::gen::element(1, 3, unlimited);
    std::vector<Shape> jobs = any_jobs();
    const Purchases purchases = shop.buy({jobs});
    int hosts = 0;
    while (Room{size, shop.config.max_builds}.take_from(jobs)) ++hosts;
    RC_ASSERT(purchases == (hosts > 0 ? Purchases{{0, hosts}} : Purchases{}));
  }));
}

TEST_CASE("purchases are available, within the limit, and room enough for every job that fits") {
  CHECK(rc::check([] {
    std::vector<HostType> types(*rc::gen::inRange<std::size_t>(1, 6));
    for (HostType& type : types)
      type = {.capacity = any_amount(64), .hourly_price = money(*rc::gen::inRange(1, 50))};
    Shop shop{types};
    for (Offer& offer : shop.offers) offer.available = *rc::gen::inRange(0, 4) > 0;
    shop.config.max_hosts = *rc::gen::element(3, unlimited);
    std::vector<Shape> jobs = any_jobs();

    int hosts = 0;
    Resources bought;
    Resources largest;
    for (const Purchase& purchase : shop.buy({jobs})) {
      const Offer& offer = shop.offers.at(purchase.offer);
      RC_ASSERT(offer.available);
      hosts += purchase.count;
      bought += offer.capacity * purchase.count;
      largest = envelope(largest, offer.capacity);
    }
    std::erase_if(jobs, [&](const Shape& job) {
      return std::ranges::none_of(shop.offers, [&](const Offer& offer) {
        return offer.available && fits(job.needs, offer.capacity);
      });
    });
    RC_ASSERT(hosts <= std::min(shop.config.max_hosts, total_count(jobs)));
    if (hosts == shop.config.max_hosts) return;
    RC_ASSERT(fits(total_needs(jobs), bought));
    for (const Shape& job : jobs) RC_ASSERT(fits(job.needs, largest));
  }));
}

}  // namespace ebb::test::cheapest_mix_test
