#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ebb/adapters/descriptor.hpp"
#include "ebb/model/time.hpp"

namespace ebb::adapters {

/// A program to run. No shell ever sees it.
struct Command {
  /// The first is the program, which is looked for on `PATH` unless it has a slash.
  std::vector<std::string> arguments{};
  /// At this the program is killed, along with whatever it has started.
  Duration time_limit = std::chrono::seconds{30};
  std::size_t output_limit = std::size_t{256} << 20;
  /// `NAME=value` entries. Empty inherits ours.
  std::vector<std::string> environment{};
  /// False leaves standard error connected to ours.
  bool capture_errors = false;
};

struct ProcessResult {
  enum class Status : std::uint8_t { not_started, failed, succeeded };

  Status status = Status::not_started;
  /// What went wrong. It names the program, but none of its arguments or output.
  std::string problem{};
  std::string output{};
  std::string errors{};

  [[nodiscard]] bool succeeded() const { return status == Status::succeeded; }
};

namespace detail {

struct Pipe {
  Descriptor reader;
  Descriptor writer;

  [[nodiscard]] static Pipe open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("pipe");
    return {Descriptor{ends[0]}, Descriptor{ends[1]}};
  }
};

[[nodiscard]] inline std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// A running program in a process group of its own, which is killed unless it has ended.
class Child {
 public:
  Child(Command command, const Pipe& input, const Pipe& output, const Pipe& errors) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input.reader.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output.writer.get(), STDOUT_FILENO);
    if (command.capture_errors) {
      posix_spawn_file_actions_adddup2(&files, errors.writer.get(), STDERR_FILENO);
    }
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    // A daemon blocks and ignores signals, which its children would inherit.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const std::vector<char*> arguments = c_strings(command.arguments);
    const std::vector<char*> environment = c_strings(command.environment);
    const int error = posix_spawnp(&id_, arguments.front(), &files, &attributes, arguments.data(),
                                   command.environment.empty() ? environ : environment.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::system_error{error, std::generic_category()};
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (ended_) return;
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  /// Its wait status, once it has ended.
  [[nodiscard]] std::optional<int> status() {
    int status = 0;
    const pid_t reaped = waitpid(id_, &status, WNOHANG);
    if (reaped == 0) return std::nullopt;
    ended_ = true;
    if (reaped < 0) throw_system_error("waitpid");
    return status;
  }

 private:
  pid_t id_ = 0;
  bool ended_ = false;
};

/// Appends what can be read without waiting, stopping once `text` is past `limit`.
inline void read_available(Descriptor& source, std::string& text, std::size_t limit) {
  std::array<char, 65'536> chunk;
  while (source && text.size() <= limit) {
    const ssize_t count = read(source.get(), chunk.data(), chunk.size());
    if (count < 0) return;
    if (count == 0) source = {};
    text.append(chunk.data(), static_cast<std::size_t>(count));
  }
}

inline void write_available(Descriptor& sink, std::string_view& text) {
  if (!text.empty()) {
    const ssize_t count = write(sink.get(), text.data(), text.size());
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  if (text.empty()) sink = {};
}

/// Runs the command to its end, and says what went wrong if anything did.
[[nodiscard]] inline std::string converse(const Command& command, std::string_view text,
                                          ProcessResult& result) {
  const auto deadline = std::chrono::steady_clock::now() + command.time_limit;
  // We keep the reading end of the input open, so a program that ignores it causes no SIGPIPE.
  Pipe input = Pipe::open();
  Pipe output = Pipe::open();
  Pipe errors = Pipe::open();
  Child child{command, input, output, errors};
  result.status = ProcessResult::Status::failed;
  output.writer = {};
  errors.writer = {};
  for (const Descriptor* ours : {&input.writer, &output.reader, &errors.reader}) {
    fcntl(ours->get(), F_SETFL, O_NONBLOCK);
  }
  while (std::chrono::steady_clock::now() < deadline) {
    // The end of its output will not do as the end: a host that it started may hold the pipe.
    const std::optional<int> status = child.status();
    write_available(input.writer, text);
    read_available(output.reader, result.output, command.output_limit);
    read_available(errors.reader, result.errors, command.output_limit);
    if (result.output.size() + result.errors.size() > command.output_limit) {
      return fmt::format("wrote more than the limit of {} bytes", command.output_limit);
    }
    if (status == 0) return {};
    if (status && WIFEXITED(*status)) return fmt::format("exited with {}", WEXITSTATUS(*status));
    if (status) return fmt::format("was killed by signal {}", WTERMSIG(*status));
    std::array<pollfd, 3> pipes{{{input.writer.get(), POLLOUT, 0},
                                 {output.reader.get(), POLLIN, 0},
                                 {errors.reader.get(), POLLIN, 0}}};
    poll(pipes.data(), pipes.size(), output.reader ? 50 : 2);
  }
  return fmt::format("was killed at its time limit of {:g} s", to_seconds(command.time_limit));
}

}  // namespace detail

/// Runs a program with `input` as its standard input. What a program that ends in time has left
/// running in the background is not touched.
[[nodiscard]] inline ProcessResult run(const Command& command, std::string_view input = {}) {
  if (command.arguments.empty()) return {.problem = "no program is configured"};
  ProcessResult result;
  std::string problem;
  try {
    problem = detail::converse(command, input, result);
  } catch (const std::system_error& error) {
    problem = fmt::format("could not be run: {}", error.what());
  }
  if (problem.empty()) {
    result.status = ProcessResult::Status::succeeded;
  } else {
    result.problem = fmt::format("{} {}", command.arguments.front(), problem);
  }
  return result;
}

}  // namespace ebb::adapters
