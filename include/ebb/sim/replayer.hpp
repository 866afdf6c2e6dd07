#pragma once

#include <algorithm>
#include <concepts>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "ebb/sim/contender.hpp"

namespace ebb::sim {

/// What `work` makes of each item, in order. Each has a thread, so the work may itself fan out.
template <class Item, std::invocable<const Item&> Work>
[[nodiscard]] auto in_parallel(const std::vector<Item>& items, Work work) {
  using Result = std::invoke_result_t<Work, const Item&>;
  std::vector<std::future<Result>> futures;
  futures.reserve(items.size());
  for (const Item& item : items)
    futures.push_back(std::async(std::launch::async, work, std::cref(item)));
  std::vector<Result> results;
  results.reserve(items.size());
  for (std::future<Result>& future : futures) results.push_back(future.get());
  return results;
}

struct ReplayerOptions {
  /// Replays that may run at once.
  unsigned threads = std::thread::hardware_concurrency();
  /// Called after each replay, by one thread at a time.
  std::function<void()> on_replay{};
};

/// Replays one workload for any number of threads, a few at a time. The workload must outlive it.
class Replayer {
 public:
  Replayer(const Workload& workload, Scenario scenario, ReplayerOptions options = {})
      : workload_{&workload},
        scenario_{std::move(scenario)},
        on_replay_{std::move(options.on_replay)},
        vacancies_{std::max(options.threads, 1U)} {}

  [[nodiscard]] const Workload& workload() const { return *workload_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }

  /// Where pools have different targets, the longest: a replay's waits are those of all its jobs.
  [[nodiscard]] WaitTarget target() const {
    const auto wait = [](const PoolConfig& pool) { return pool.target_wait.wait; };
    return std::ranges::max(scenario_.config.pools, {}, wait).target_wait;
  }

  /// `standby_hosts` is for each pool that can stop hosts and fixes no number itself.
  [[nodiscard]] Results replay(const Contender& contender, std::optional<int> standby_hosts = {}) {
    Scenario scenario = scenario_;
    for (PoolConfig& pool : scenario.config.pools) {
      if (standby_hosts && pool.standby && !pool.standby->hosts)
        pool.standby->hosts = std::min(*standby_hosts, pool.max_hosts);
    }
    const Turn turn{*this};
    return sim::replay(*workload_, scenario, contender);
  }

 private:
  class Turn {
   public:
    explicit Turn(Replayer& owner) : owner_{owner} {
      std::unique_lock lock{owner_.mutex_};
      owner_.vacated_.wait(lock, [this] { return owner_.vacancies_ > 0; });
      --owner_.vacancies_;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      const std::scoped_lock lock{owner_.mutex_};
      ++owner_.vacancies_;
      owner_.vacated_.notify_one();
      if (owner_.on_replay_) owner_.on_replay_();
    }

   private:
    Replayer& owner_;
  };

  const Workload* workload_;
  Scenario scenario_;
  std::function<void()> on_replay_;
  // Not a std::counting_semaphore, which can miss a wake-up in libstdc++ 12.
  std::mutex mutex_;
  std::condition_variable vacated_;
  unsigned vacancies_;
};

}  // namespace ebb::sim
