#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "ebb/drain/drain_time.hpp"
#include "ebb/drain/drainer.hpp"

namespace ebb {

/// How much longer a drain is worth waiting for, to be rid of a host with each trait.
struct DrainWeights {
  Duration per_day_of_uptime = std::chrono::minutes{2};
  Duration per_failure = std::chrono::minutes{10};
  /// In proportion to the free share of its storage host's slots.
  Duration for_empty_storage = std::chrono::minutes{30};
};

/// Ranks hosts by drain time less what their other signals are worth. Those with no forecast
/// follow by utilisation, where a full host counts as an hour.
template <DrainForecast Forecast>
class DrainRanker {
 public:
  /// A positive value makes the host a better one to let go.
  using Signal = std::function<Duration(const Host&, Time now)>;

  DrainRanker() = default;
  explicit DrainRanker(const DrainWeights& weights, Forecast forecast = {})
      : weights_{weights}, forecast_{std::move(forecast)} {}

  DrainRanker& add_signal(Signal signal) {
    signals_.push_back(std::move(signal));
    return *this;
  }

  [[nodiscard]] Ranking rank(std::span<const Host* const> hosts, const PoolView& pool) const {
    std::vector<Scored> scored;
    scored.reserve(hosts.size());
    for (const Host* host : hosts) scored.push_back(score(*host, pool.now));
    std::ranges::sort(
        scored, {}, [](const Scored& s) { return std::tie(s.unknown, s.cost, s.ranked.host->id); });
    Ranking ranking(hosts.size());
    std::ranges::transform(scored, ranking.begin(), &Scored::ranked);
    return ranking;
  }

 private:
  struct Scored {
    bool unknown;
    Duration cost;
    RankedHost ranked;
  };

  [[nodiscard]] Scored score(const Host& host, Time now) const {
    const Duration worth = worth_of_losing(host, now);
    if (host.jobs.empty()) {
      return {false, -worth, {&host, {Why::empty, to_seconds(now - host.idle_since)}}};
    }
    if (const auto drain = forecast_(host, now)) {
      const Reason reason{Why::shortest_drain, to_seconds(drain->time), drain->coverage};
      return {false, drain->time - worth, {&host, reason}};
    }
    const double used = utilisation(host.used, host.capacity);
    return {true, from_seconds(used * 3600) - worth, {&host, {Why::least_utilised, used}}};
  }

  [[nodiscard]] Duration worth_of_losing(const Host& host, Time now) const {
    const double days = to_seconds(now - host.launched_at) / 86'400;
    const double seconds = to_seconds(weights_.per_day_of_uptime) * days +
                           to_seconds(weights_.per_failure) * host.recent_failures +
                           to_seconds(weights_.for_empty_storage) * (1 - host.storage_fill);
    auto worth = std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
    for (const Signal& signal : signals_) worth += signal(host, now);
    return worth;
  }

  DrainWeights weights_{};
  Forecast forecast_{};
  std::vector<Signal> signals_;
};

using ByEstimate = DrainRanker<LongestEstimate>;
using ByRemainingTime = DrainRanker<RemainingTime>;
using ByUtilisation = DrainRanker<NoForecast>;

}  // namespace ebb
