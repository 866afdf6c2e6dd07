#include "ebb/io/time_text.hpp"

#include <rapidcheck.h>

#include "ebb/io/suggestion.hpp"
#include "reading.hpp"

namespace ebb::test::time_text {

using namespace std::chrono_literals;

TEST_CASE("every spelling of one instant gives that instant") {
  const std::string text = GENERATE(
      "2026-01-25T14:30:00Z", "2026-01-25t14:30:00z", " 2026-01-25 14:30:00 ", "2026-01-25 14:30",
      "2026-01-25T15:30:00+01:00", "2026-01-25T09:00:00-0530", "2026-01-26T00:30:00+10",
      "2026-01-25 14:30:00 UTC", "2026-01-25 15:30:00 +0100", "2026-01-25 14:30:00 +0000 UTC",
      "2026-01-25T14:30:00.000400Z", "2026/01/25 14:30:00", "25.01.2026 14:30", "25/01/2026 14:30",
      "1/25/26 2:30 PM", "25 Jan 2026 14:30", "January 25, 2026, 2:30:00 pm", "1769351400",
      "1769351400.0", "1769351400000", "2026-01-25 15:30:00 +0100 CET", "1/25/26 2:30:00\u202fPM");
  INFO(text);
  CHECK(io::parse_time(text) == Time{1'769'351'400s});
}

TEST_CASE("fractions, midnight and noon") {
  CHECK(io::parse_time("1970-01-01T00:00:01.5Z") == Time{1500ms});
  CHECK(io::parse_time("1,25") == Time{1250ms});
  CHECK(io::parse_time("1970-01-02") == Time{24h});
  CHECK(io::parse_time("1970-01-01 12:05 AM") == Time{5min});
  CHECK(io::parse_time("1970-01-01 12:05 PM") == Time{12h + 5min});
}

TEST_CASE("what is not a time is refused") {
  const std::string text =
      GENERATE("", "soon", "2026-02-30T00:00:00Z", "2026-13-01", "2026-01-25T24:00:00Z",
               "2026-01-25T10:61", "2026-01-25T10:00:00Zx", "2026-01-25 10:00 CST", "-5", "1e9",
               "99999999999", "99999999999999999999999", "2026-01-25 13:00 PM", "2026-01-25T10");
  INFO(text);
  CHECK_THROWS_AS(io::parse_time(text), io::InputError);
}

TEST_CASE("a date that reads two ways needs an order") {
  CHECK_THROWS_AS(io::parse_time("03/04/2026"), io::AmbiguousDate);
  CHECK(io::parse_time("04/04/2026") == io::parse_time("2026-04-04"));
  CHECK(io::scan_time("03/04/2026", io::DateOrder::day_first).time == io::parse_time("2026-04-03"));
  CHECK(io::scan_time("03/04/2026", io::DateOrder::month_first).time ==
        io::parse_time("2026-03-04"));
}

TEST_CASE("a formatted time reads back") {
  CHECK(io::format_time(Time{1'769'351'400s}) == "2026-01-25T14:30:00Z");
  CHECK(io::format_time(Time{50ms}) == "1970-01-01T00:00:00.050Z");
  CHECK(rc::check([] {
    const Time time{Duration{*rc::gen::inRange<std::int64_t>(-1e12, 1e13)}};
    RC_ASSERT(io::parse_time(io::format_time(time)) == time);
  }));
}

TEST_CASE("text for a terminal keeps its letters and loses its power") {
  CHECK(io::printable("caf\u00e9 \u65e5") == "caf\u00e9 \u65e5");
  CHECK(io::printable("\x1b[2J\r\n\x7f") == R"(\x1b[2J\x0d\x0a\x7f)");
  CHECK(io::printable("\xc2\x9b\xff") == R"(\xc2\x9b\xff)");
  CHECK(io::printable(std::string{'\xe2', '\x80', '\xae'}) == R"(\xe2\x80\xae)");
  CHECK(io::excerpt(std::string(1000, 'x')).size() < 70);
}

TEST_CASE("a slip gets a suggestion, and a stranger none") {
  const std::vector<std::string> known{"--label", "--host-cpus", "--json"};
  CHECK(io::did_you_mean("--lable", known) == "; did you mean --label?");
  CHECK(io::did_you_mean("--host", known) == "; did you mean --host-cpus?");
  CHECK(io::did_you_mean("--JSON", known) == "; did you mean --json?");
  CHECK(io::did_you_mean("--colour", known).empty());
}

}  // namespace ebb::test::time_text
