#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "ebb/place/placer.hpp"

namespace ebb {

/// Puts jobs that will end together on one host, so that hosts empty by themselves.
///
/// A job costs the time that it is expected to add to a host's life. It also costs the time that
/// the host outlives it, as far as longer jobs are arriving and short of such room.
class ByLifetime {
 public:
  [[nodiscard]] const Host* choose(std::span<const Host* const> hosts, const RunningJob& job) {
    const Time now = job.started_at;
    const Curve running = Outlook::running(job, now);
    note_arrival(job, running);
    if (hosts.size() == 1) return hosts.front()->can_take(job.needs) ? hosts.front() : nullptr;

    const float runtime = Outlook::dot(Outlook::spans, running);
    // Both costs are linear in the chance that the host would otherwise be empty.
    const Curve scarce = scarcity(hosts, job, runtime);
    Curve if_empty{};
    Curve if_shared{};
    for (std::size_t i = 0; i < points; ++i) {
      if_empty[i] = Outlook::spans[i] * (running[i] - (1 - running[i]) * scarce[i] / 3);
      // Room that the job keeps open for longer pays for part of the host, if others want it.
      if_shared[i] = Outlook::spans[i] * 2 * running[i] * scarce[i];
    }
    return cheapest_host(hosts, job, [&](const Host& host) {
      const Curve& empty = host.outlook(now).all_done;
      const auto free = static_cast<float>(1 - utilisation(host.used + job.needs, host.capacity));
      const float storage = host.neighbours.empty() ? 0 : storage_cost(host, running, now);
      // Of hosts that are nearly alike the tighter wins, which keeps large rooms for large jobs.
      const float loose_fit = 0.02F * free * runtime;
      return storage + Outlook::dot(empty, if_empty) + loose_fit -
             free * Outlook::dot(empty, if_shared);
    });
  }

 private:
  using Curve = Outlook::Curve;
  static constexpr std::size_t points = Outlook::points;

  /// The time that the job adds to the life of the host's storage, and to the host's own as far as
  /// that storage is unused. Both count for more than their price, since storage that is kept
  /// alive draws further jobs.
  [[nodiscard]] static float storage_cost(const Host& host, const Curve& running, Time now) {
    Curve all_empty{};
    all_empty.fill(1);
    for (const Host* neighbour : host.neighbours) {
      const Curve& empty = neighbour->outlook(now).all_done;
      for (std::size_t i = 0; i < points; ++i) all_empty[i] *= empty[i];
    }
    const Curve& empty = host.outlook(now).all_done;
    const auto unused = static_cast<float>(1 - host.storage_fill);
    float seconds = 0;
    for (std::size_t i = 0; i < points; ++i)
      seconds += Outlook::spans[i] * running[i] * (all_empty[i] + unused * empty[i]);
    return 10 * seconds;
  }

  void note_arrival(const RunningJob& job, const Curve& running) {
    constexpr float seconds_remembered = 1800;
    const auto gap =
        static_cast<float>(to_seconds(std::max(job.started_at - last_arrival_, Duration{})));
    last_arrival_ = job.started_at;
    const float kept = 1 / (1 + gap / seconds_remembered);
    const auto size = static_cast<float>(to_cpus(job.needs.cpu));
    for (std::size_t i = 0; i < points; ++i)
      arriving_[i] = arriving_[i] * kept + running[i] * size / seconds_remembered;
  }

  /// From 0 to 1 for each time ahead: how likely a job which lasts that long is to want this one's
  /// room soon, and to find no other.
  [[nodiscard]] Curve scarcity(std::span<const Host* const> hosts, const RunningJob& job,
                               float runtime) const {
    Curve room{};
    room.fill(static_cast<float>(to_cpus(job.needs.cpu)));
    for (const Host* host : hosts) {
      const Curve& empty = host->outlook(job.started_at).all_done;
      const auto free = static_cast<float>(to_cpus(host->free().cpu));
      for (std::size_t i = 0; i < points; ++i) room[i] += free * (1 - empty[i]);
    }
    const float soon = std::min(runtime, 60.0F);
    for (std::size_t i = 0; i < points; ++i)
      room[i] = arriving_[i] * soon / (arriving_[i] * soon + room[i]);
    return room;
  }

  /// CPUs a second, of jobs that will still be running at each time ahead.
  Curve arriving_{};
  Time last_arrival_ = long_ago;
};

}  // namespace ebb
