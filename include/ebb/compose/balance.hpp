#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "ebb/compose/eligibility.hpp"
#include "ebb/fleet/trial_packing.hpp"
#include "ebb/size/sizer.hpp"
#include "ebb/supply/supplier.hpp"

namespace ebb::detail {

/// A running account of one pool's supply against its demand, as a plan adds and removes hosts.
class Balance {
 public:
  struct Supply {
    int hosts = 0;
    Resources capacity{};
    /// In the demand's pieces.
    std::int64_t spare = 0;

    Supply& operator+=(const Supply& other) {
      hosts += other.hosts;
      capacity += other.capacity;
      spare += other.spare;
      return *this;
    }
  };

  Balance(Demand demand, int min_hosts) : demand_{std::move(demand)}, min_hosts_{min_hosts} {
    sort_largest_first(demand_.jobs);
  }

  [[nodiscard]] const Demand& demand() const { return demand_; }
  [[nodiscard]] bool has_unplaced_jobs() const { return !demand_.jobs.empty(); }
  void add_job(const Resources& needs) { demand_.jobs.push_back({needs, 1}); }

  /// Each of these gives the host what it can hold of the jobs, and returns whether it took any.
  bool add_open(const Host& host) {
    return add(open_, {host.free(), host.builds_left}, host.capacity);
  }
  bool add_coming(Room room, const Resources& capacity) { return add(coming_, room, capacity); }
  void add_reserve(const Host& host) { reserve_spare_ += spare_on(host); }

  [[nodiscard]] bool open_hosts_suffice() const {
    return !has_unplaced_jobs() && open_.spare >= demand_.spare.low &&
           fits(demand_.capacity.low, open_.capacity) && open_.hosts >= min_hosts_;
  }

  /// Hosts that are `booting` will add to capacity, but are of no use to a job that waits now.
  [[nodiscard]] bool wants_more_open(const HostTotals& booting) const {
    return has_unplaced_jobs() || open_.spare < demand_.open_spare.low ||
           lacks_hosts(booting.hosts, booting.capacity);
  }
  [[nodiscard]] bool gains_by_opening(const Host& host, const HostTotals& booting) const {
    return takes_a_job(host) || (open_.spare < demand_.open_spare.low && spare_on(host) > 0) ||
           lacks_hosts(booting.hosts, booting.capacity);
  }

  [[nodiscard]] bool gains_by_adding(const Host& host) const {
    return takes_a_job(host) || (spare() < demand_.spare.low && spare_on(host) > 0) ||
           lacks_hosts(coming_.hosts, coming_.capacity);
  }

  [[nodiscard]] Shortfall shortfall() const {
    Shortfall shortfall{demand_.jobs,
                        envelope(demand_.capacity.low - open_.capacity - coming_.capacity, {}),
                        min_hosts_ - open_.hosts - coming_.hosts};
    if (spare() < demand_.spare.low && demand_.piece.cpu) {
      shortfall.jobs.push_back({demand_.piece, static_cast<int>(demand_.spare.low - spare())});
    }
    return shortfall;
  }

  /// Whole hosts' worth of supply beyond the least that will do.
  [[nodiscard]] int excess_hosts(const Resources& host_size) const {
    int excess = open_.hosts + coming_.hosts - min_hosts_;
    excess = std::min(excess, copies_that_fit(host_size, open_.capacity + coming_.capacity -
                                                             demand_.capacity.low));
    if (demand_.piece.cpu) {
      const int per_host = std::max(copies_that_fit(demand_.piece, host_size), 1);
      excess = std::min(excess, static_cast<int>((spare() - demand_.spare.low) / per_host));
    }
    return std::max(excess, 0);
  }

  [[nodiscard]] bool is_at_minimum() const { return open_.hosts <= min_hosts_; }
  [[nodiscard]] int min_hosts() const { return min_hosts_; }

  /// Unless the host `stays_in_reserve`, its room is lost for good.
  [[nodiscard]] bool can_close(const Host& host, bool stays_in_reserve) const {
    return !is_at_minimum() &&
           fits(demand_.capacity.high, open_.capacity + coming_.capacity - host.capacity) &&
           open_.spare - spare_on(host) >= demand_.open_spare.high &&
           (stays_in_reserve || can_lose(host));
  }
  void close(const Host& host, bool stays_in_reserve) {
    open_ += {-1, host.capacity * -1, -spare_on(host)};
    if (stays_in_reserve) add_reserve(host);
  }

  [[nodiscard]] bool can_lose(const Host& host) const {
    return spare() - spare_on(host) >= demand_.spare.high;
  }
  void lose_reserve(const Host& host) { reserve_spare_ -= spare_on(host); }

 private:
  [[nodiscard]] std::int64_t spare() const { return open_.spare + coming_.spare + reserve_spare_; }
  [[nodiscard]] int spare_in(const Room& room) const {
    return demand_.piece.cpu ? room.copies_of(demand_.piece) : 0;
  }
  [[nodiscard]] int spare_on(const Host& host) const {
    return spare_in({host.free(), host.builds_left});
  }

  [[nodiscard]] bool takes_a_job(const Host& host) const {
    return std::ranges::any_of(demand_.jobs,
                               [&host](const Shape& job) { return host.can_take(job.needs); });
  }
  [[nodiscard]] bool lacks_hosts(int more_hosts, const Resources& more_capacity) const {
    return open_.hosts + more_hosts < min_hosts_ ||
           !fits(demand_.capacity.low, open_.capacity + more_capacity);
  }

  bool add(Supply& supply, Room room, const Resources& capacity) {
    const bool took = room.take_from(demand_.jobs);
    supply += {1, capacity, spare_in(room)};
    return took;
  }

  /// Its `jobs` are those that no host has taken yet.
  Demand demand_;
  int min_hosts_;
  Supply open_;
  Supply coming_;
  /// On cordoned hosts that can be reopened.
  std::int64_t reserve_spare_ = 0;
};

}  // namespace ebb::detail
