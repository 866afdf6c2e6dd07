#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <limits>

#include "ebb/model/quantity.hpp"

namespace ebb {

using Cpu = Quantity<struct Millicpus>;
using Bytes = Quantity<struct Mebibytes>;

[[nodiscard]] constexpr Cpu millicpus(std::int64_t count) { return Cpu{count}; }
[[nodiscard]] constexpr Cpu cpus(std::int64_t count) { return Cpu{count * 1000}; }
[[nodiscard]] constexpr double to_cpus(Cpu cpu) { return share(cpu, cpus(1)); }
[[nodiscard]] constexpr Bytes mebibytes(std::int64_t count) { return Bytes{count}; }
[[nodiscard]] constexpr Bytes gibibytes(std::int64_t count) { return Bytes{count * 1024}; }

/// What a job needs or a host has. The ordering is for sorting; `fits` says whether there is room.
struct Resources {
  Cpu cpu{};
  Bytes memory{};
  Bytes disk{};

  constexpr Resources& operator+=(const Resources& other) {
    cpu += other.cpu;
    memory += other.memory;
    disk += other.disk;
    return *this;
  }
  constexpr Resources& operator-=(const Resources& other) { return *this += other * -1; }
  friend constexpr Resources operator+(Resources a, const Resources& b) { return a += b; }
  friend constexpr Resources operator-(Resources a, const Resources& b) { return a -= b; }
  friend constexpr Resources operator*(const Resources& a, std::int64_t n) {
    return {a.cpu * n, a.memory * n, a.disk * n};
  }
  friend constexpr auto operator<=>(const Resources&, const Resources&) = default;
};

[[nodiscard]] constexpr bool fits(const Resources& needs, const Resources& room) {
  return needs.cpu <= room.cpu && needs.memory <= room.memory && needs.disk <= room.disk;
}

/// The larger amount of each resource.
[[nodiscard]] constexpr Resources envelope(const Resources& a, const Resources& b) {
  return {std::max(a.cpu, b.cpu), std::max(a.memory, b.memory), std::max(a.disk, b.disk)};
}

[[nodiscard]] constexpr Resources scaled(const Resources& amount, double factor) {
  return {scaled(amount.cpu, factor), scaled(amount.memory, factor), scaled(amount.disk, factor)};
}

/// The share of its tightest resource that `used` takes of `capacity`.
[[nodiscard]] constexpr double utilisation(const Resources& used, const Resources& capacity) {
  return std::max({share(used.cpu, capacity.cpu), share(used.memory, capacity.memory),
                   share(used.disk, capacity.disk)});
}

/// How many jobs that each take `needs` fit in `room`, up to `most`.
[[nodiscard]] constexpr int copies_that_fit(const Resources& needs, const Resources& room,
                                            int most = std::numeric_limits<int>::max()) {
  if (!fits(needs, room)) return 0;
  std::int64_t copies = most;
  const auto limit_by = [&copies](auto need, auto have) {
    if (need) copies = std::min(copies, have.count() / need.count());
  };
  limit_by(needs.cpu, room.cpu);
  limit_by(needs.memory, room.memory);
  limit_by(needs.disk, room.disk);
  return static_cast<int>(copies);
}

/// A number of jobs of one size.
struct Shape {
  Resources needs{};
  int count = 1;

  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

}  // namespace ebb
