#include "ebb/adapters/program.hpp"

#include "adapters/support.hpp"
#include "support/catch.hpp"

namespace ebb::test::program {

using namespace std::chrono_literals;
using Status = Outcome::Status;

/// Notes its arguments and input, and prints the reply that it was given.
struct FakeProgram {
  FakeProgram() { scratch.script("program", R"(echo "$@" >arguments; cat >request; cat reply)"); }

  [[nodiscard]] adapters::Command command() const { return {{scratch.folder / "program", "--x"}}; }
  void will_reply(const std::string& text) const { scratch.write("reply", text); }
  [[nodiscard]] io::Json request() const { return io::Json::parse(scratch.read("request")); }

  Scratch scratch;
};

Launch secret_launch() {
  return {.token = "t", .owner = "ci", .count = 2, .options = {{"key", "hunter2"}}};
}

TEST_CASE("a cloud program gets its verb as an argument and the launch as its input") {
  const FakeProgram program;
  adapters::ProgramCloud cloud{program.command()};
  program.will_reply(
      R"({"status": "done", "hosts": ["a"], "scope": "zone", "message": "hunter2?"})");
  const Outcome outcome = cloud.launch(secret_launch());
  CHECK(outcome.hosts == std::vector<HostId>{"a"});
  CHECK(outcome.scope == Scope::zone);
  CHECK(outcome.message == "*******?");
  CHECK(program.scratch.read("arguments") == "--x launch\n");
  CHECK(program.request()["options"]["key"] == "hunter2");

  CHECK(cloud.terminate("$(reboot)").status == Status::done);
  CHECK(program.scratch.read("arguments") == "--x terminate\n");
  CHECK(program.request()["host"] == "$(reboot)");
}

TEST_CASE("a program that ran and gave no clear answer has done something unknown") {
  const FakeProgram program;
  program.scratch.script("program", GENERATE("true", R"(echo '{"status": "done"}'; exit 1)",
                                             R"(echo '{"status": "hunter2"}')", "echo hunter2",
                                             "cat", R"(echo '{"status": "done"} {')"));
  const Outcome outcome = adapters::ProgramCloud{program.command()}.launch(secret_launch());
  CHECK(outcome.status == Status::unknown);
  CHECK_THAT(outcome.message, !mentions("hunter"));

  CHECK(adapters::ProgramCloud{{{"/no/such/program"}}}.launch({}).status == Status::refused);
}

TEST_CASE("a faulty reply is a failed listing, never an empty one") {
  const FakeProgram program;
  const auto [reply, complaint] = GENERATE(table<std::string, std::string>({
      {"", "printed nothing"},
      {R"({"hosts": [], "jobs": []})", "coverage"},
      {R"({"coverage": "complete", "hosts": []})", "jobs"},
      {R"({"coverage": "complete", "hosts": [{"host": "a", "bussy": true}], "jobs": []})", "busy"},
  }));
  program.will_reply(reply);
  adapters::ProgramScheduler scheduler{program.command()};
  CHECK(scheduler.list().coverage == Coverage::failed);
  CHECK_THAT(scheduler.problem(), mentions(complaint));
}

TEST_CASE("a scheduler program is reminded of what ran and what it cordoned") {
  const FakeProgram program;
  adapters::ProgramScheduler scheduler{program.command()};
  program.will_reply(R"({"status": "done"})");
  for (const char* host : {"a", "b", "c"}) CHECK(scheduler.cordon(host).status == Status::done);
  CHECK(scheduler.uncordon("b").status == Status::done);
  CHECK(scheduler.forget("c").status == Status::done);
  program.will_reply(R"({"status": "refused"})");
  CHECK(scheduler.cordon("d").status == Status::refused);

  program.will_reply(R"({"coverage": "complete", "hosts": [{"host": "a"}],
    "jobs": [{"job": 1, "host": "a"}, {"job": 2, "host": "a"}, {"job": 3}]})");
  CHECK(scheduler.list().jobs.size() == 3);
  program.will_reply(R"({"coverage": "complete", "hosts": [{"host": "a"}], "jobs": [], "events":
    [{"event": "job_finished", "job": 1, "at": "2026-01-05T10:00:00Z", "conclusion": "failure"}]})");
  CHECK(scheduler.list().jobs.empty());
  CHECK(program.request().dump() == R"({"running":["1","2"],"cordoned":["a"]})");

  const std::vector<Event> events = scheduler.poll();
  REQUIRE(events.size() == 2);
  CHECK(std::get<JobFinished>(events[0]).conclusion == Conclusion::failure);
  CHECK(std::get<JobFinished>(events[1]).job == JobId{"2"});
  CHECK(scheduler.poll().empty());
}

TEST_CASE("a job's end is inferred only from a timely, complete listing of its host") {
  adapters::RunningJobs running;
  std::vector<Event> events;
  running.update({Coverage::complete, {{"a"}}, {{{"1"}, "a"}}}, Time{0s}, events);
  running.update({Coverage::partial, {{"a"}}}, Time{10s}, events);
  running.update({Coverage::complete}, Time{20s}, events);
  running.update({}, Time{30s}, events);
  CHECK(events.empty());
  CHECK(running.ids().size() == 1);

  SECTION("in time") {
    running.update({Coverage::complete, {{"a"}}}, Time{40s}, events);
    REQUIRE(events.size() == 1);
    CHECK(std::get<JobFinished>(events[0]).at == Time{20s});
  }
  SECTION("too late") {
    running.update({Coverage::complete, {{"a"}}}, Time{10min}, events);
    CHECK(events.empty());
  }
  CHECK(running.ids().empty());
}

}  // namespace ebb::test::program
