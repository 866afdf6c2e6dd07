#include <rapidcheck.h>

#include <map>

#include "reading.hpp"

namespace ebb::test::csv {

const std::string header =
    "queued_at,started_at,finished_at,source,org,repo,workflow,job_key,job_name,arch,cpus,"
    "memory_mb,conclusion,labels\n";
const std::string first =
    "2026-03-04T09:00:00Z,2026-03-04T09:00:20Z,2026-03-04T09:15:00Z,github,acme,api,CI,unit,"
    "\"unit \"\"fast\"\"\",x86_64,0.5,2048,success,linux\n";
const std::string second =
    "2026-03-25T23:50:00Z,2026-03-25T23:51:00Z,2026-03-26T00:09:00Z,github,acme,web,Nightly,,e2e,,"
    "16,,failure,\n";
const std::string clean = header + first + second;
const std::string times = "queued_at,started_at,finished_at";

std::string with_dates(std::string_view fourth, std::string_view twenty_fifth,
                       std::string_view twenty_sixth) {
  return replaced(
      replaced(replaced(replaced(clean, "2026-03-04T", fourth), "2026-03-25T", twenty_fifth),
               "2026-03-26T", twenty_sixth),
      "Z,", ",");
}

TEST_CASE("each cell of a row reaches its field") {
  const Trace trace = read_text(clean).trace;
  REQUIRE(trace.jobs.size() == 2);
  CHECK(trace.kinds[0] == JobKind{"github",
                                  "acme",
                                  "api",
                                  "CI",
                                  "unit",
                                  "unit \"fast\"",
                                  "x86_64",
                                  millicpus(500),
                                  mebibytes(2048),
                                  {"linux"}});
  CHECK(trace.jobs[1] == TraceJob{io::parse_time("2026-03-25 23:50"),
                                  io::parse_time("2026-03-25 23:51"),
                                  io::parse_time("2026-03-26 00:09"), 1, Conclusion::failure});
  CHECK(summary_of(clean).empty());
}

TEST_CASE("a file as people save it gives the clean file's result") {
  const std::vector<std::pair<std::string, std::string>> spellings{
      {"clean", clean},
      {"semicolons", replaced(clean, ",", ";")},
      {"decimal commas", replaced(replaced(clean, ",", ";"), "0.5", "0,5")},
      {"tabs", replaced(clean, ",", "\t")},
      {"spaces after commas", replaced(clean, ",", ", ")},
      {"letter case", replaced(replaced(clean, "started_at", "Started At"), "failure", "FAILURE")},
      {"quoted header", replaced(clean, "queued_at", "\"queued_at\"")},
      {"byte-order mark", "\xef\xbb\xbf" + clean},
      {"UTF-16", utf16(clean)},
      {"big-endian UTF-16", utf16(clean, true)},
      {"CRLF", replaced(clean, "\n", "\r\n")},
      {"CR", replaced(clean, "\n", "\r")},
      {"no last line break", clean.substr(0, clean.size() - 1)},
      {"empty rows", "\n" + header + "\n" + first + ",,,,,,,,,,,,,\n \n" + second + "\n"},
      {"titles", "[CI] jobs, \"March\nsep=,\n\"a\"b,,,\n\n" + clean},
      {"unsorted", header + second + first},
      {"joined files", header + first + "\xef\xbb\xbf" + header + second},
      {"gzip", gzipped(clean)},
      {"gzip members", gzipped(header + first) + gzipped(second)},
      {"gzipped UTF-16", gzipped(utf16(clean))},
      {"offset", replaced(clean, "2026-03-26T00:09:00Z", "2026-03-25T19:09:00-05:00")},
      {"fractions", replaced(clean, ":00Z", ":00.000000Z")},
      {"Unix seconds", replaced(clean, "2026-03-04T09:00:00Z", "1772614800")},
      {"a space for the T", with_dates("2026-03-04 ", "2026-03-25 ", "2026-03-26 ")},
      {"day first", with_dates("04/03/2026 ", "25/03/2026 ", "26/03/2026 ")},
      {"month first", with_dates("3/4/26 ", "3/25/26 ", "3/26/26 ")},
  };
  for (const auto& [name, text] : spellings) {
    INFO(name);
    CHECK(rows_of(text) == first + second);
  }
}

TEST_CASE("columns come in any order, and unknown ones are named") {
  const std::string text = "Job Name,\"note, long\",finished_at,started_at\nlint,x,70,10\n";
  CHECK(rows_of(text) == rows_of(times + ",job_name\n10,10,70,lint\n"));
  CHECK_HOLDS(summary_of(text), "in:1: columns not used: 'note, long'");
  CHECK_HOLDS(summary_of(text), "Guessed the arrival of 1 job from the start");
}

TEST_CASE("a file of many blocks reads the same in every encoding") {
  const std::string text = replaced(header + repeated(first + second, 700), "\n", "\r\n");
  const std::string expected = repeated(first, 700) + repeated(second, 700);
  CHECK(rows_of(text) == expected);
  CHECK(rows_of(gzipped(utf16(text))) == expected);
  CHECK_HOLDS(refusal_of(utf16(text + "x")), "in:1402: the row has 1 cell");
}

TEST_CASE("rows that are not jobs are counted by reason, and equal rows are all jobs") {
  const std::string text = times +
                           ",conclusion\n1,2,3,\n1,2,3,\n1,2,3,skipped\n1,,3,cancelled\n"
                           "1,NULL,,\n1,2,,\n1,2,2,\n1,3,2,\n0,2,3,timed_out\n";
  const Trace trace = read_text(text).trace;
  REQUIRE(trace.jobs.size() == 3);
  CHECK(trace.kinds.size() == 1);
  CHECK(trace.jobs[0].conclusion == Conclusion::failure);
  CHECK(trace.jobs[1].conclusion == Conclusion::success);
  CHECK(summary_of(text) ==
        "Left out 6 rows: 1 skipped, 2 never ran, 1 not finished, 2 with no positive duration.");
}

TEST_CASE("jobs that arrive together keep the order of their rows") {
  CHECK(rc::check([] {
    std::string text = times + "\n";
    std::multimap<int, int> finishes;
    for (const int arrival : *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 9))) {
      const int finish = 11 + static_cast<int>(finishes.size());
      finishes.emplace(arrival, finish);
      text += fmt::format("{},10,{}\n", arrival, finish);
    }
    const auto finish_of = [](const TraceJob& job) {
      return job.finished_at.time_since_epoch() / std::chrono::seconds{1};
    };
    const auto second_of = [](const auto& entry) { return entry.second; };
    RC_ASSERT(std::ranges::equal(read_text(text).trace.jobs, finishes, {}, finish_of, second_of));
  }));
}

TEST_CASE("an error names the line and the field") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {replaced(clean, "2026-03-25T23:51:00Z", "soon"), "in:3: started_at: 'soon' is not a time"},
      {replaced(clean, ",16,", ",-1,"), "in:3: cpus: '-1' is not a number"},
      {replaced(clean, ",16,", ",inf,"), "in:3: cpus: 'inf' is not a number"},
      {replaced(clean, "2048", "\"2,048\""), "in:2: memory_mb: '2,048' is ambiguous"},
      {replaced(clean, "unit \"\"", "unit\n\"\"") + "x,y\n", "in:5: the row has 2 cells"},
      {replaced(clean, "e2e", "\"e2e"), "in:3: a quote is never closed"},
      {replaced(clean, "e2e", "\"e\"2e"), "in:3: cell 9 has a stray quote"},
      {replaced(clean, "e2e", "caf\xe9"), "in:3: 'caf\\xe9' is not UTF-8"},
      {"title\n" + replaced(clean, "finished_at", "done"), "in:2: finished_at: the header has no"},
      {replaced(clean, "arch", "CPUs"), "in:1: cpus: the header has this column twice"},
      {first + second, "in:1: found no header"},
      {"start,end,name\n1,2,a\n", "in:1: found no header with started_at and finished_at"},
      {utf16(clean).substr(2), "in:1: this is not text"},
      {gzipped(clean).substr(0, 100), "cut short"},
      {gzipped(clean) + "rubbish", "damaged"},
      {times + "\n46027.5,46027.51,46027.6\n", "in:2: the times look like a spreadsheet's"},
  }));
  CHECK_HOLDS(refusal_of(text), message);
}

TEST_CASE("dates that never show their order are refused, unless it is given") {
  const std::string text = with_dates("04/03/2026 ", "05/03/2026 ", "06/03/2026 ");
  CHECK_HOLDS(refusal_of(text), "in:2: queued_at: '04/03/2026 09:00:00' is ambiguous");
  CHECK(rows_of(text, {.date_order = io::DateOrder::day_first}).starts_with(first));
  CHECK_HOLDS(refusal_of(with_dates("24/03/2026 ", "03/25/2026 ", "03/26/2026 ")),
              "in:3: queued_at: '03/25/2026 23:50:00' is not a date");
}

TEST_CASE("local times follow their zone through a change of clocks") {
  const std::string text =
      times + "\n2026-03-29 01:30:00,2026-03-29 01:30:00,2026-03-29 03:30:00\n";
  const Trace trace = read_text(text, {.time_zone = io::load_time_zone("Europe/Berlin")}).trace;
  CHECK(trace.jobs.at(0).started_at == io::parse_time("2026-03-29T00:30:00Z"));
  CHECK(trace.jobs.at(0).duration() == std::chrono::hours{1});
  CHECK(summary_of(text) == "in:2: times without a zone are read as UTC.");
}

TEST_CASE("times that have lost their seconds are noted") {
  CHECK_HOLDS(summary_of(replaced(clean, ":00Z", "Z")), "in:2: times have no seconds");
}

TEST_CASE("labels select jobs and give them sizes") {
  const std::string text = times +
                           ",job_name,cpus,labels\n1,1,2,a,,\"Self-Hosted, large\"\n"
                           "2,2,3,b,2,self-hosted;gpu\n3,3,4,c,,ubuntu-latest\n4,4,5,d,,\n";
  const auto names = [&text](io::ReadOptions options) {
    std::string found;
    for (const JobKind& kind : read_text(text, std::move(options)).trace.kinds) {
      found += fmt::format("{}{}", kind.name, to_cpus(kind.cpu));
    }
    return found;
  };
  CHECK(names({.labels = {"self-hosted"}}) == "a0b2");
  CHECK(names({.labels = {"self-hosted,gpu", "ubuntu-*"}}) == "b2c0");
  CHECK(names({.excluded_labels = {"ubuntu-*", "gpu"}}) == "a0d0");
  CHECK(names({.sizes = {{"large", cpus(16)}, {"self-hosted", cpus(4)}}}) == "a16b4c0d0");
  CHECK(names({.since = io::parse_time("2"), .until = io::parse_time("4")}) == "b2c0");
  CHECK(summary_of(text, {.labels = {"gpu"}}) == "Left out 3 rows: 3 without the chosen labels.");
}

TEST_CASE("names are written as text, and read back as they were") {
  CHECK(io::csv_cell("=HYPERLINK(\"x\")") == "\"'=HYPERLINK(\"\"x\"\")\"");
  CHECK(io::csv_cell("@sum") == "'@sum");
  CHECK(io::csv_cell("\x1b]0x\a") == R"(\x1b]0x\x07)");
  CHECK(rc::check([] {
    const auto name =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string{"=+-@'\",;|\t\n a#"}));
    Trace trace{{{.name = std::string{io::ascii::trimmed(name)}}},
                {{Time{}, Time{}, Time{Duration{1}}}}};
    RC_ASSERT(read_text(as_csv(trace)).trace.kinds == trace.kinds);
  }));
}

}  // namespace ebb::test::csv
