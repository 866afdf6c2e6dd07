#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

/// A scheduler's own state, which knows nothing of ebb. Times are Unix seconds.
namespace farm {

struct Task {
  std::int64_t number = 0;
  std::string target{};
  int cores = 1;
  /// Only the simulation knows this in advance.
  std::int64_t takes = 0;
  std::int64_t started = 0;
};

struct Worker {
  std::string launch_token{};
  std::int64_t ready_at = 0;
  bool registered = false;
  bool accepting = true;
  std::vector<Task> tasks{};
};

struct State {
  std::int64_t now = 1'700'000'000;
  std::deque<Task> backlog{};
  std::map<std::int64_t, Worker> workers{};
  std::int64_t workers_made = 0;
  std::int64_t tasks_submitted = 0;
  std::int64_t tasks_finished = 0;
};

}  // namespace farm
