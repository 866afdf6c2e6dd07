#ifdef EBB_COMMAND

#include "reading.hpp"
#include "support/shell.hpp"

namespace ebb::test::trace_command {

const std::string header = "queued_at,started_at,finished_at,job_name,labels\n";
const std::string jobs = header + "10,20,30,unit,large\n40,50,60,lint,small\n70,,,never,\n";

struct WithJobs : Shell {
  WithJobs() { write("jobs.csv", jobs); }
};

TEST_CASE_METHOD(WithJobs, "import writes the result to standard output and the rest to error") {
  const Ran outcome = run("ebb import jobs.csv");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == as_csv(read_text(jobs).trace));
  CHECK_HOLDS(outcome.err, "Left out 1 row: 1 never ran.\nImported 2 jobs");
  CHECK_HOLDS(outcome.err, "Jobs by label: 'large' 1, 'small' 1.");
  CHECK(run("ebb import - < jobs.csv").out == outcome.out);
  CHECK(run("ebb import jobs.csv | ebb import").out == outcome.out);
  CHECK(run("ebb import jobs.csv -o a.csv.gz && ebb import a.csv.gz").out == outcome.out);
  CHECK(read("a.csv.gz").starts_with("\x1f\x8b"));
}

TEST_CASE_METHOD(WithJobs, "import takes several files and folders") {
  write("saved/a b/more.CSV.gz", gzipped(jobs));
  write("saved/README.md", "Notes");
  write("saved/.cache/broken.json", "{");
  const Ran outcome = run("ebb import saved jobs.csv");
  CHECK_HOLDS(outcome.err, "Imported 4 jobs");
  CHECK_HOLDS(outcome.err, "Passed over 1 file not named like an export, such as saved/README.md");
}

TEST_CASE_METHOD(WithJobs, "flags choose jobs and size them") {
  const Ran outcome =
      run("ebb import --label large --label other --label-size large=0.5:512M --label-size x=y=2 "
          "jobs.csv");
  CHECK(outcome.out.ends_with(",unit,,0.5,512,success,large\n"));
  CHECK_HOLDS(outcome.err, "No job has the labels 'x=y'");
  CHECK_HOLDS(run("ebb import jobs.csv --since 99 --since 40").err, "Imported 1 job");
  CHECK_HOLDS(run("ebb import jobs.csv --label none").err, "no finished job with the chosen");
}

TEST_CASE_METHOD(WithJobs, "each sort of failure has its own status, and leaves no result") {
  write("bad.csv", header + "10,\x1b[2J,30,unit,\n");
  write("dates.csv", header + "1/2/2026,1/2/2026,1/3/2026,unit,\n");
  write("empty.json", "[]");
  const auto [line, status, message] = GENERATE(table<std::string, int, std::string>({
      {"ebb", 2, "Usage: ebb"},
      {"ebb imprt", 2, "unknown command 'imprt'; did you mean import?"},
      {"ebb help imprt", 2, "did you mean import?"},
      {"ebb import jobs.csv --lable=x", 2, "unknown option '--lable'; did you mean --label?"},
      {"ebb import jobs.csv --label-size large", 2, "--label-size: 'large' is not like"},
      {"ebb import jobs.csv --since 20260105", 2, "--since: '20260105' is ambiguous"},
      {"ebb import . -o jobs.csv", 2, "jobs.csv is among the input"},
      {"ebb import missing.csv", 3, "missing.csv: No such file"},
      {"ebb import bad.csv -o jobs.csv", 3, R"(ebb: bad.csv:2: started_at: '\x1b[2J')"},
      {"ebb import dates.csv", 3, "give --date-order day-first"},
      {"ebb import empty.json", 3, "empty.json holds no finished job"},
      {"ebb import jobs.csv -o missing/out.csv", 1, "cannot write missing/out.csv"},
      {"ebb import jobs.csv > /dev/full", 1, "cannot write the result"},
  }));
  const Ran outcome = run(line);
  INFO(line);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK_HOLDS(outcome.err, message);
  CHECK(outcome.err.find('\x1b') == std::string::npos);
  CHECK(read("jobs.csv") == jobs);
}

TEST_CASE_METHOD(WithJobs, "help and the version are results") {
  CHECK(run("ebb --version").out.starts_with("ebb 0."));
  CHECK_HOLDS(run("ebb --help").out, "Exit status");
  CHECK_HOLDS(run("ebb help import").out, "Examples:\n  ebb import");
  CHECK(run("ebb import --help").status == 0);
}

TEST_CASE_METHOD(WithJobs, "a pipe that closes early ends the command quietly") {
  write("many.csv", header + repeated("10,20,30,unit,\n", 5000));
  const Ran outcome = run("trap '' PIPE; ebb import many.csv | head -n 1");
  CHECK(outcome.out.starts_with("queued_at,"));
  CHECK(outcome.err.empty());
}

}  // namespace ebb::test::trace_command

#endif
