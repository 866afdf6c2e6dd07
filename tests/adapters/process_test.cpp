#include "ebb/adapters/process.hpp"

#include "adapters/support.hpp"
#include "ebb/adapters/redaction.hpp"
#include "support/catch.hpp"

namespace ebb::test::process {

using namespace std::chrono_literals;
using adapters::ProcessResult;
using adapters::run;

TEST_CASE("a program's arguments reach it as they are") {
  const auto result = run({{"printf", "[%s]", "a b", "$(echo x); `y` *", ""}});
  CHECK(result.succeeded());
  CHECK(result.output == "[a b][$(echo x); `y` *][]");
}

TEST_CASE("input and output larger than a pipe do not block each other") {
  const std::string text(3 << 20, 'x');
  const bool echoed = run({{"cat"}}, text).output == text;
  CHECK(echoed);
  CHECK(run({{"true"}}, text).succeeded());
}

TEST_CASE("a program's failure is described without its arguments") {
  CHECK(run({{"sh", "-c", "exit 3", "hunter2"}}).problem == "sh exited with 3");
  CHECK(run({{"sh", "-c", "kill -9 $$"}}).problem == "sh was killed by signal 9");
  const auto missing = run({{"/no/such/program"}});
  CHECK(missing.status == ProcessResult::Status::not_started);
  CHECK_THAT(missing.problem, mentions("No such file"));
  CHECK(run({}).status == ProcessResult::Status::not_started);
}

TEST_CASE("at its time limit a program is killed with its children") {
  const Scratch scratch;
  scratch.script("slow", "exec 9>lock; flock 9; sleep 600 & sleep 600");
  const auto result = run({{scratch.folder / "slow"}, 300ms});
  CHECK(result.status == ProcessResult::Status::failed);
  CHECK_THAT(result.problem, mentions("time limit of 0.3 s"));
  CHECK(run({{"flock", "-w", "20", scratch.folder / "lock", "true"}}).succeeded());
}

TEST_CASE("a host that a program starts outlives the call, though it holds the output open") {
  const auto result = run({{"sh", "-c", "sleep 600 & echo $!"}});
  REQUIRE(result.succeeded());
  CHECK(kill(std::stoi(result.output), SIGKILL) == 0);
}

TEST_CASE("endless output is cut off") {
  const auto result = run({.arguments = {"yes"}, .output_limit = 100'000});
  CHECK(result.problem == "yes wrote more than the limit of 100000 bytes");
  CHECK(result.output.size() < 200'000);
}

TEST_CASE("a program inherits neither blocked signals nor open files") {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const auto result = run({{"sh", "-c", "kill $$"}});
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  CHECK(result.problem == "sh was killed by signal 15");

  const adapters::Descriptor open_file{dup(STDERR_FILENO)};
  CHECK_FALSE(run({{"test", "-e", fmt::format("/dev/fd/{}", open_file.get())}}).succeeded());
}

TEST_CASE("secrets are starred out, even where they overlap or the text is cut") {
  using adapters::redacted;
  CHECK(redacted("a hunter2000 b\x1b", {"hunter2", "r2000", "a"}) == "a ********** b\\x1b");
  CHECK(redacted(std::string(397, 'x') + "hunter2", {"hunter2"}).ends_with("x***"));
}

}  // namespace ebb::test::process
