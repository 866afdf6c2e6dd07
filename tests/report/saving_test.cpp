#include "ebb/io/report/saving.hpp"

#include "support/catch.hpp"

namespace ebb::test::saving {

using namespace std::chrono_literals;
using io::report::Saving;

/// Ten days in which jobs used 1000 CPU-hours, at 2 for each that is paid.
sim::Results paying(double cpu_hours, Duration wait) {
  return {.until = Time{240h},
          .hours = {.used = 1000, .empty = cpu_hours - 1000, .cost = 2 * cpu_hours},
          .waits = sim::Durations{{wait}}};
}

Saving against_2000(double cpu_hours, Duration wait) {
  return {.baseline = paying(2000, 10s), .contender = paying(cpu_hours, wait)};
}

std::string cautions(const Saving& saving) {
  return fmt::to_string(fmt::join(verdict_on(saving).cautions, "\n"));
}

TEST_CASE("the headline gives the cost and the wait together") {
  const auto headline = [](double cpu_hours, Duration wait) {
    return verdict_on(against_2000(cpu_hours, wait)).headline;
  };
  CHECK(headline(1500, 11s) ==
        "ebb would cost 25% less than your present set-up, at about the same wait.");
  CHECK(headline(1500, 12s) ==
        "ebb would cost 25% less than your present set-up, but jobs would wait longer.");
  CHECK(headline(2200, 12s) ==
        "ebb would cost 10% more than your present set-up, and jobs would wait longer.");
  CHECK(headline(1, 10s).starts_with("ebb would cost over 99% less"));
  CHECK(headline(2001, 1s) ==
        "ebb would cost about the same as your present set-up, but jobs would wait less.");
}

TEST_CASE("money appears only when every host has a price") {
  Saving saving = against_2000(1500, 10s);
  CHECK(verdict_on(saving).amounts ==
        "In 10.0 d it pays for 1,500 CPU-hours against 2,000. The mean wait is 10 s against 10 s.");
  saving.priced = true;
  CHECK(
      verdict_on(saving).amounts.starts_with("In 10.0 d it pays 3,000 against 4,000, at your "
                                             "prices. At that rate, 30 days cost 3,000 less."));

  Config config = sim::single_pool(cpus(8));
  config.pools.push_back(config.pools.front());
  config.pools[0].host_types[0].hourly_price = money(1);
  CHECK_FALSE(io::report::is_priced(config));
  config.pools[1].host_types[0].hourly_price = money(1);
  CHECK(io::report::is_priced(config));
}

TEST_CASE("whatever weakens a saving is said, and nothing else") {
  using Catch::Matchers::StartsWith;
  Saving saving = against_2000(1500, 10s);
  saving.observed = sim::Durations{{15s}};
  REQUIRE(cautions(saving).empty());

  SECTION("a model that is unlike the history") {
    saving.observed = sim::Durations{{5min}};
    CHECK_THAT(cautions(saving), StartsWith("Your history shows a mean wait of 5 min"));
  }
  SECTION("other waits") {
    saving.contender = paying(1500, 14s);
    saving.matched = {{10s}, paying(1600, 10s)};
    CHECK_THAT(cautions(saving),
               StartsWith("The waits are not comparable: ebb saves by allowing longer ones. With "
                          "--target-wait 10s, ebb would cost 20% less"));
  }
  SECTION("a stand-in that misses the target") {
    saving.is_stand_in = true;
    saving.baseline_name = "the stand-in";
    saving.baseline = paying(2000, 24s);
    CHECK_THAT(cautions(saving), Catch::Matchers::EndsWith("under the stand-in it is 24 s."));
  }
  SECTION("a missed target") {
    saving.target = {5s};
    CHECK_THAT(cautions(saving), StartsWith("The target, a mean wait of 5s, is missed"));
  }
  SECTION("better settings for what they have") {
    saving.retuned = paying(1600, 10s);
    CHECK(cautions(saving).empty());
    saving.retuned = paying(1400, 10s);
    CHECK_THAT(cautions(saving), StartsWith("You could save as much without ebb"));
  }
  SECTION("jobs that are left out") {
    saving.contender.unplaceable = 3;
    CHECK(cautions(saving) == "Jobs that fit no host type are left out: 3.");
  }
}

TEST_CASE("placement is a second figure, and may add nothing") {
  Saving saving = against_2000(1500, 10s);
  CHECK(verdict_on(saving).placement.empty());
  saving.steered = paying(1400, 10s);
  CHECK(verdict_on(saving).placement.ends_with("Placement adds 5 points."));
  saving.steered = paying(1600, 10s);
  CHECK(verdict_on(saving).placement.ends_with("Placement adds nothing here."));
}

}  // namespace ebb::test::saving
