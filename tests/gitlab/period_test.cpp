#include <random>

#include "ebb/schedule/minimum.hpp"
#include "gitlab/support.hpp"

namespace ebb::gitlab_test::period {

using enum CronDialect;

bool holds(const char* text, CronDialect dialect, const char* time, const char* zone = "UTC") {
  const ParsedPeriod parsed = parse_period(text, dialect);
  REQUIRE(parsed.error.empty());
  return parsed.period->contains(wall_clock(io::load_time_zone(zone), parse_time(time)));
}

/// The days of March 2026, which begins on a Sunday, on which an expression holds at noon.
std::vector<int> days_of(const char* text, CronDialect dialect) {
  const Period period = parse_period(text, dialect).period.value();
  std::vector<int> days;
  for (int day = 1; day <= 31; ++day) {
    const std::chrono::local_days date{2026y / 3 / day};
    if (period.contains(date + 12h)) days.push_back(day);
  }
  return days;
}

TEST_CASE("a period holds from its first second through its last") {
  const char* office = "* * 9-17 * * mon-fri *";
  CHECK_FALSE(holds(office, seconds, "2026-01-05T08:59:59.999Z"));
  CHECK(holds(office, seconds, "2026-01-05T09:00:00Z"));
  CHECK(holds(office, seconds, "2026-01-05T17:59:59.999Z"));
  CHECK_FALSE(holds(office, seconds, "2026-01-05T18:00:00Z"));
  CHECK(holds(office, seconds, "2026-01-05T00:00:00Z", "Asia/Tokyo"));
  CHECK(holds(office, seconds, "2046-07-02T07:00:00Z", "Europe/Berlin"));
}

TEST_CASE("both runs of the repeated hour count") {
  for (const char* time : {"2025-10-26T00:30:00Z", "2025-10-26T01:30:00Z"}) {
    CHECK(holds("* * 2 * * * *", seconds, time, "Europe/Berlin"));
  }
}

TEST_CASE("five fields are whole minutes in one dialect, and single seconds in the other") {
  CHECK(holds("* 8-15 * * mon-fri", minutes, "2026-01-05T15:59:30Z"));
  CHECK(holds("* 8-15 * * mon-fri", seconds, "2026-01-05T15:59:00Z"));
  CHECK_FALSE(holds("* 8-15 * * mon-fri", seconds, "2026-01-05T15:59:30Z"));
}

TEST_CASE("days and weekdays") {
  using Days = std::vector<int>;
  CHECK(days_of("* * * L * * *", seconds) == Days{31});
  CHECK(days_of("* * * 1W,14w,LW * * *", seconds) == Days{2, 13, 31});
  CHECK(days_of("* * * * * friL,mon#2 *", seconds) == Days{9, 27});
  CHECK(days_of("* * * 10 * WED *", seconds) == Days{4, 10, 11, 18, 25});
  CHECK(days_of("* * * * * sat-sun *", seconds).empty());
  CHECK(days_of("* * * * sat-sun", minutes) == Days{1, 7, 8, 14, 15, 21, 22, 28, 29});
  CHECK(days_of("* * * * 6-7", minutes) == days_of("* * * * 0,6", minutes));
  CHECK(days_of("* * * * sun-thu", minutes) == days_of("* * * * 7,1-4", minutes));
  CHECK(days_of("* * * * 1-7", minutes).size() == 31);
}

TEST_CASE("expressions that are not what they seem are warned of") {
  const auto [text, warning] = GENERATE(table<const char*, const char*>({
      {"* * * * * sat-sun *", "weekday 'sat-sun' matches no day"},
      {"* * * * * 0-7 *", "weekday '0-7' is Sunday only"},
      {"* * * * * 01 *", "weekday '01' is read as 0"},
      {"* * 22-6,12 * * * *", "hour '22-6' matches nothing"},
      {"* 9-17 * * mon-fri", "holds for one second a minute"},
      {"* * 9-17 * * *", "minute hour day month weekday year"},
      {"@daily", "holds for 1 s"},
      {"* * * 1 * mon *", "either matches"},
      {"* * *,junk * * * *", "hour 'junk' is ignored"},
      {"* * * * * * * extra", "after the 7th field"},
  }));
  CAPTURE(text);
  const ParsedPeriod parsed = parse_period(text, seconds);
  REQUIRE(parsed.warnings.size() == 1);
  CHECK(has(parsed.warnings[0], warning));
  CHECK(parse_period("* * 9-17 * * mon-fri *", seconds).warnings.empty());
}

TEST_CASE("bad expressions are refused with the cause") {
  CHECK(has(parse_period("* * 22-6 * * * *", seconds).error, "hour '22-6' runs backwards"));
  CHECK(has(parse_period("* * 9-17 * * mon-fri", seconds).error, "with 6 fields"));
  CHECK(has(parse_period("* * 9-24 * * * *", seconds).error, "within 0-23"));
  CHECK(has(parse_period("* */0 * * * * *", seconds).error, "step from 1 to 59"));
  CHECK(has(parse_period("* * 9-17 * * mon-fri *", minutes).error, "expected 5 fields"));
  CHECK(has(parse_period("* 22-6 * * *", minutes).error, "runs backwards"));
  CHECK(has(parse_period("* * L * *", minutes).error, "day 'l'"));
  CHECK(has(parse_period(std::string(5000, '*'), minutes).error, "longer than"));
}

TEST_CASE("any text gives a period or an error, never both") {
  const std::array pieces{"*", "*", "*",  "?",  ",",  "-",    "/",   "#",   "L",          "W",
                          "0", "7", "09", "31", "59", "2099", "sun", "dec", "99999999999"};
  std::mt19937 random{1};
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::vector<std::string> words(trial % 2 == 0 ? 7 : 5, "*");
    std::string& word = words[random() % words.size()];
    word.clear();
    for (auto count = 1 + random() % 4; count > 0; --count)
      word += pieces.at(random() % pieces.size());
    const ParsedPeriod parsed = parse_period(fmt::to_string(fmt::join(words, " ")));
    REQUIRE(parsed.period.has_value() == parsed.error.empty());
    if (parsed.period) ++accepted;
  }
  CHECK(accepted > 100);
}

TEST_CASE("zones are names of the tz database, in their exact case") {
  for (const char* name :
       {"utc", "europe/berlin", "CEST", "UTC+2", "/etc/localtime", "../zoneinfo/UTC", "Europe"}) {
    CAPTURE(name);
    CHECK_FALSE(io::NamedZone::find(name));
  }
  CHECK(io::load_time_zone("", io::load_time_zone("Asia/Tokyo")).name() == "Asia/Tokyo");
}

TEST_CASE("any pool can have a minimum by time of day") {
  PoolConfig pool;
  const ScheduleFindings findings = schedule_minimum(
      pool, {{.periods = {"* 8-18 * * mon-fri"}, .min_hosts = 10, .zone = FixedZone{1h}},
             {.periods = {"* * 24-26 dec *"}, .min_hosts = 1}});
  CHECK(findings.errors.empty());
  CHECK(pool.min_hosts_at(parse_time("2025-12-23T06:59:00Z")) == 0);
  CHECK(pool.min_hosts_at(parse_time("2025-12-23T07:00:00Z")) == 10);
  CHECK(pool.min_hosts_at(parse_time("2025-12-24T07:00:00Z")) == 1);
}

TEST_CASE("a bad schedule names its field and changes nothing") {
  PoolConfig pool;
  const auto [errors, warnings] =
      schedule_minimum(pool, {{.periods = {"* * * * * 1-7 *", "* 25 * * *"}}});
  CHECK(warnings.at(0).field == "schedule[0].periods[0]");
  CHECK(errors.at(0).field == "schedule[0].periods[1]");
  CHECK_FALSE(pool.min_hosts_at);
}

}  // namespace ebb::gitlab_test::period
