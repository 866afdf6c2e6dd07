#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace ebb::test {

/// Works figures out from an event log alone, sharing no code with the simulator, and fails the
/// test at any line that could not have happened.
class Audit {
 public:
  Audit(const std::string& log, double warmup_seconds, double standby_cost = 0)
      : standby_cost_{standby_cost} {
    const std::vector<Line> lines = parse(log);
    from_ = lines.front().time + warmup_seconds;
    until_ = std::ranges::find(std::views::reverse(lines), "queue", &Line::event)->time;
    for (const Line& line : lines) {
      if (!take(line)) FAIL("impossible " << line.event << " at " << line.time);
    }
    std::ranges::sort(waits_);
  }

  [[nodiscard]] double waste() const { return paid_ / used_ - 1; }
  [[nodiscard]] double drain_waste() const { return drained_ / used_; }
  [[nodiscard]] double mean_wait() const {
    return std::reduce(waits_.begin(), waits_.end()) / static_cast<double>(waits_.size());
  }
  [[nodiscard]] double p99_wait() const { return waits_[(waits_.size() * 99 + 99) / 100 - 1]; }
  [[nodiscard]] int jobs_finished() const { return finished_; }
  [[nodiscard]] bool left_jobs_behind() const { return !jobs_.empty(); }

 private:
  struct Line {
    double time = 0;
    std::string event{};
    std::string host{};
    std::string job{};
    double cpus = 0;
  };
  struct HostState {
    double cpus = 0;
    double used = 0;
    bool ready = false;
    bool cordoned = false;
    bool stopped = false;
  };

  static std::vector<Line> parse(const std::string& log) {
    std::istringstream stream{log};
    const auto cell = [&stream](char end) {
      std::string text;
      std::getline(stream, text, end);
      return text;
    };
    REQUIRE(cell('\n') == "time,event,host,job,cpus");
    std::vector<Line> lines;
    while (stream.peek() != EOF)
      lines.push_back(
          {std::stod(cell(',')), cell(','), cell(','), cell(','), std::stod(cell('\n'))});
    return lines;
  }

  void pay_until(double time) {
    const double seconds = std::clamp(time, from_, until_) - std::clamp(now_, from_, until_);
    now_ = time;
    if (seconds <= 0) return;
    for (const auto& [id, host] : hosts_) {
      paid_ += seconds * host.cpus * (host.stopped ? standby_cost_ : 1);
      used_ += seconds * host.used;
      if (host.cordoned && !host.stopped) drained_ += seconds * (host.cpus - host.used);
    }
  }

  bool take(const Line& line) {
    if (line.time < now_) return false;
    pay_until(line.time);
    if (line.event == "queue") return jobs_.emplace(line.job, line).second;
    if (line.event == "launch") return hosts_.emplace(line.host, HostState{line.cpus}).second;
    HostState& host = hosts_.at(line.host);
    if (line.event == "ready") return !std::exchange(host.ready, true);
    if (line.event == "cordon") return !std::exchange(host.cordoned, true);
    if (line.event == "uncordon") return std::exchange(host.cordoned, false);
    if (line.event == "resume") return std::exchange(host.stopped, false);
    if (line.event == "terminate") return host.used == 0 && hosts_.erase(line.host) == 1;
    if (line.event == "stop")
      return host.used == 0 && std::exchange(host.ready, false) &&
             !std::exchange(host.stopped, true);
    const Line queued = jobs_.at(line.job);
    if (line.event == "start") {
      if (queued.time >= from_) waits_.push_back(line.time - queued.time);
      host.used += queued.cpus;
      return host.ready && !host.cordoned && host.used <= host.cpus;
    }
    host.used -= queued.cpus;
    finished_ += static_cast<int>(jobs_.erase(line.job));
    return line.event == "finish";
  }

  double standby_cost_;
  double from_ = 0;
  double until_ = 0;
  double now_ = 0;
  std::map<std::string, HostState> hosts_;
  std::map<std::string, Line> jobs_;
  std::vector<double> waits_;
  double paid_ = 0;
  double used_ = 0;
  double drained_ = 0;
  int finished_ = 0;
};

}  // namespace ebb::test
