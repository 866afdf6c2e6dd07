#include "ebb/io/history.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support.hpp"

namespace ebb::test::history {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

AnyAutoscaler fresh() { return AnyAutoscaler{one_pool(), lean_depot(), LastRun{}}; }

SavedHistory with_one_run(Duration duration) {
  AnyAutoscaler scaler = fresh();
  scaler.estimator().record({keys_of(7), duration});
  return scaler.save_history();
}

std::optional<Duration> estimate_of(AnyAutoscaler& scaler) {
  return scaler.estimator().predict(keys_of(7), noon).estimate;
}

/// Gives the wait status of a process that runs `work`, while this one runs `meanwhile`.
int in_child(const auto& work, const auto& meanwhile) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    try {
      _exit(work());
    } catch (...) {
      _exit(2);
    }
  }
  meanwhile(child);
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

TEST_CASE_METHOD(Scratch, "a first start finds no files, and the next finds what it saved") {
  AnyAutoscaler first = fresh();
  const io::HistoryFiles files{folder / "history", first, noon};
  CHECK(files.refusals().empty());
  files.save(with_one_run(5min));
  files.save(SavedLaunches{
      noon, "ci", true, {{.token = "t", .count = 3, .first_sent = noon, .last_sent = noon}}});

  AnyAutoscaler second = fresh();
  CHECK(io::HistoryFiles{folder / "history", second, noon}.refusals().empty());
  CHECK(estimate_of(second) == 5min);
  CHECK(second.status().pools[0].hosts_requested == 3);
}

TEST_CASE_METHOD(Scratch, "any flipped bit or missing end is noticed") {
  io::write_saved(folder / "good", with_one_run(5min));
  const std::string good = read("good");
  for (std::size_t i = 0; i < good.size(); ++i) {
    write("bad", good.substr(0, i));
    CHECK_THROWS_AS(io::read_saved<SavedHistory>(folder / "bad"), io::InputError);
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = good;
      flipped[i] = static_cast<char>(flipped[i] ^ (1 << bit));
      write("bad", flipped);
      CHECK_THROWS_AS(io::read_saved<SavedHistory>(folder / "bad"), io::InputError);
    }
  }
}

TEST_CASE_METHOD(Scratch, "a file that is refused is left untouched, and the autoscaler runs on") {
  SavedHistory foreign = with_one_run(5min);
  foreign.estimator.layout = "dd";
  io::write_saved(folder / "foreign", foreign);
  io::write_saved(folder / "good", with_one_run(5min));
  using Case = std::pair<std::string, std::string>;
  for (const auto& [text, cause] :
       {Case{"", "is damaged"}, Case{"owner = 'ci'\n", "not a file of saved history"},
        Case{read("good") + "x", "not the length"},
        Case{"ebb history 1 999999999999999 0\n", "not the length"},
        Case{"ebb history 2 anything\n", "from a newer ebb"},
        Case{read("foreign"), "another kind of estimator"}}) {
    write("history", text);
    write("history.launches", text);
    AnyAutoscaler scaler = fresh();
    const io::HistoryFiles files{folder / "history", scaler, noon};
    REQUIRE(files.refusals().size() == 2);
    CHECK(files.refusals()[0].find(cause) != std::string::npos);
    CHECK_FALSE(estimate_of(scaler));
    files.save(scaler.save_history());
    files.save(scaler.save_launches());
    CHECK(read("history") == text);
    CHECK(read("history.launches") == text);
  }
}

TEST_CASE_METHOD(Scratch, "killed at any moment of a save, the history is the old or the new one") {
  std::array versions{with_one_run(1min), with_one_run(2min)};
  versions[0].pools[0].name.assign(300'000, 'a');
  versions[1].pools[0].name.assign(200'000, 'b');
  const fs::path path = folder / "history";
  io::write_saved(path, versions[0]);
  const auto save_for_ever = [&]() -> int {
    for (std::size_t i = 1;; ++i) io::write_saved(path, versions[i % 2]);
  };
  // The delay grows until kills have been seen to land both within a save and after one.
  int cut_short = 0;
  int replaced = 0;
  for (int round = 0; round < 200 || cut_short < 10 || replaced < 10; ++round) {
    REQUIRE(round < 2000);
    fs::remove(folder / "history.new");
    const int status = in_child(save_for_ever, [round](pid_t child) {
      std::this_thread::sleep_for(round * 50us);
      kill(child, SIGKILL);
    });
    REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    const std::string found = to_bytes(io::read_saved<SavedHistory>(path));
    CHECK((found == to_bytes(versions[0]) || found == to_bytes(versions[1])));
    cut_short += fs::exists(folder / "history.new") ? 1 : 0;
    replaced += found == to_bytes(versions[1]) ? 1 : 0;
  }
  write("history.new", "left by a crash");
  io::write_saved(path, versions[0]);
  CHECK(std::distance(fs::directory_iterator{folder}, {}) == 1);
}

TEST_CASE_METHOD(Scratch, "a full disk keeps the old history, and no old record of launches") {
  AnyAutoscaler scaler = fresh();
  const io::HistoryFiles files{folder / "history", scaler, noon};
  files.save(with_one_run(5min));
  files.save(scaler.save_launches());
  const std::string before = read("history");
  const auto save_with_no_room = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit ten_bytes{10, 10};
    setrlimit(RLIMIT_FSIZE, &ten_bytes);
    files.save(scaler.save_launches());
    try {
      files.save(with_one_run(6min));
      return 1;
    } catch (const std::system_error&) {
      return 0;
    }
  };
  CHECK(in_child(save_with_no_room, [](pid_t) {}) == 0);
  CHECK(read("history") == before);
  CHECK(std::distance(fs::directory_iterator{folder}, {}) == 1);
}

TEST_CASE_METHOD(Scratch,
                 "a save keeps a link and the file's permissions, and replaces only a file") {
  constexpr auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  write("real", "old");
  fs::permissions(folder / "real", private_file);
  fs::create_symlink("real", folder / "link");
  io::write_atomically(folder / "link", {"n", "ew"});
  CHECK(read("real") == "new");
  CHECK(fs::status(folder / "real").permissions() == private_file);

  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_THROWS_AS(io::write_atomically(folder / "pipe", {"new"}), std::system_error);
}

}  // namespace ebb::test::history
