#include <streambuf>

#include "reading.hpp"

namespace ebb::test::limits {

const std::string header = "queued_at,started_at,finished_at\n";
const std::string row = "2026-03-04 09:00Z,2026-03-04 09:01Z,2026-03-04 09:15Z\n";

/// Input with no end, so only a refusal along the way lets a test finish.
class Endless final : public std::streambuf {
 public:
  Endless(std::string start, std::string filler)
      : start_{std::move(start)}, filler_{std::move(filler)} {
    setg(start_.data(), start_.data(), start_.data() + start_.size());
  }

 protected:
  int_type underflow() override {
    setg(filler_.data(), filler_.data(), filler_.data() + filler_.size());
    return traits_type::to_int_type(filler_.front());
  }

 private:
  std::string start_;
  std::string filler_;
};

std::string refusal_of_endless(std::string start, std::string_view filler) {
  Endless buffer{std::move(start), repeated(filler, 1000)};
  std::istream stream{&buffer};
  try {
    io::TraceReader{}.read(stream, "in");
  } catch (const io::InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST_CASE("endless input is refused when it crosses a limit") {
  CHECK_HOLDS(refusal_of_endless(header, "x"), "in:2: the line is longer than the limit");
  CHECK_HOLDS(refusal_of_endless(header + "\"", "a line\n"), "in:2: a quote is not closed");
  CHECK_HOLDS(refusal_of_endless("", "a title\n"), "found no header");
  CHECK_HOLDS(refusal_of_endless("", "["), "nested deeper than the limit");
  CHECK_HOLDS(refusal_of_endless("", "{\"a\":"), "nested deeper than the limit");
  CHECK_HOLDS(refusal_of_endless("{\"a\":\"", "x"), "a JSON value is longer than the limit");
}

TEST_CASE("gzip may expand as far as a repetitive trace does, and no further") {
  const std::string spaces = gzipped(repeated(std::string(1U << 16U, ' ') + "\n", 16));
  CHECK_HOLDS(refusal_of_endless(gzipped(header), spaces), "expands more than");
  CHECK(read_text(gzipped(header + repeated(row, 1000))).trace.jobs.size() == 1000);
}

TEST_CASE("one absurd time is named") {
  const std::string before = header + repeated(row, 150);
  const auto [odd, message] = GENERATE(table<std::string, std::string>({
      {replaced(row, "2026-03-04 09:15", "2027-03-04 09:15"), "in:152: the job started at"},
      {replaced(row, "2026-03-04 09:15", "9999-12-31 23:59"), "finished at 9999-12-31"},
      {replaced(row, "2026-03-04 09:00Z", "0"), "in:152: the job was queued at 1970"},
      {replaced(row, "2026", "2062"), "in:152: the job arrives at 2062-03-04"},
      {replaced(row, "2026", "2025"), "in:152: the job arrives at 2025-03-04"},
  }));
  CHECK_HOLDS(refusal_of(before + odd + row), message);
}

TEST_CASE("choosing dates gets past a stray job, and a long silence between many is only noted") {
  const std::string old = replaced(row, "2026", "2024");
  CHECK(read_text(header + old + repeated(row, 150), {.since = io::parse_time("2026-01-01")})
            .trace.jobs.size() == 150);
  CHECK_HOLDS(summary_of(header + row + row + old), "in:4: the job arrives at 2024-03-04");
  CHECK_HOLDS(refusal_of(header + row + row + replaced(row, "2026", "1999")),
              "in:4: the job arrives at 1999-03-04T09:00:00Z, over the limit of 10 years");
}

}  // namespace ebb::test::limits
