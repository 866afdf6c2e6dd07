#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "ebb/fleet/trial_packing.hpp"

namespace ebb::detail {

/// The jobs that one new host would take.
struct Filling {
  /// Positions in the backlog, and how many of each.
  std::vector<std::pair<std::size_t, int>> picks{};
  std::int64_t jobs = 0;
  Resources needs{};
  Room left{};
};

/// Jobs that need a host, indexed so that filling one passes over those that do not fit it.
class Backlog {
 public:
  explicit Backlog(std::vector<Shape> shapes)
      : shapes_{std::move(shapes)},
        leaves_{std::bit_ceil(shapes_.size())},
        least_(2 * leaves_, too_much) {
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
      if (shapes_[i].count <= 0) continue;
      least_[leaves_ + i] = shapes_[i].needs;
      jobs_ += shapes_[i].count;
    }
    for (std::size_t node = leaves_ - 1; node > 0; --node) update(node);
    skip_finished();
  }

  [[nodiscard]] std::int64_t jobs() const { return jobs_; }
  [[nodiscard]] const Resources& needs_at(std::size_t position) const {
    return shapes_[position].needs;
  }
  /// There must be jobs left.
  [[nodiscard]] const Resources& front() const { return needs_at(front_); }
  void drop_front() { remove(front_, shapes_[front_].count); }

  /// Fills `room` with the jobs that fit, in their order. They stay in the backlog.
  void fill(const Room& room, Filling& filling) const {
    filling.picks.clear();
    filling.jobs = 0;
    filling.left = room;
    for (std::size_t i = next_fit(front_, room.free); i < leaves_ && filling.left.builds_left > 0;
         i = next_fit(i + 1, filling.left.free)) {
      const auto& [needs, waiting] = shapes_[i];
      // One is known to fit, which spares the divisions.
      const int count = waiting == 1 ? 1 : std::min(waiting, filling.left.copies_of(needs));
      filling.left = {filling.left.free - needs * count, filling.left.builds_left - count};
      filling.picks.emplace_back(i, count);
      filling.jobs += count;
    }
    filling.needs = room.free - filling.left.free;
  }

  void remove(const Filling& filling) {
    for (const auto& [position, count] : filling.picks) remove(position, count);
  }

 private:
  static constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  static constexpr Resources too_much{Cpu{most}, Bytes{most}, Bytes{most}};

  /// The first shape from `position` on that fits, or `leaves_`.
  [[nodiscard]] std::size_t next_fit(std::size_t position, const Resources& free) const {
    if (position >= leaves_ || !fits(least_[1], free)) return leaves_;
    for (std::size_t node = leaves_ + position;;) {
      if (fits(least_[node], free)) {
        if (node >= leaves_) return node - leaves_;
        node *= 2;
      } else {
        // To the widest subtree that starts just after this one. Past the end, that is the root.
        node = (node + 1) >> std::countr_zero(node + 1);
        if (node == 1) return leaves_;
      }
    }
  }

  void remove(std::size_t position, int count) {
    jobs_ -= count;
    shapes_[position].count -= count;
    if (shapes_[position].count > 0) return;
    least_[leaves_ + position] = too_much;
    for (std::size_t node = (leaves_ + position) / 2; node > 0; node /= 2) update(node);
    skip_finished();
  }

  void update(std::size_t node) {
    const Resources& a = least_[2 * node];
    const Resources& b = least_[2 * node + 1];
    least_[node] = {std::min(a.cpu, b.cpu), std::min(a.memory, b.memory), std::min(a.disk, b.disk)};
  }

  void skip_finished() {
    while (front_ < shapes_.size() && shapes_[front_].count <= 0) ++front_;
  }

  std::vector<Shape> shapes_;
  std::size_t leaves_;
  /// A binary tree with its root at 1: the least of each resource that any shape below needs.
  std::vector<Resources> least_;
  std::size_t front_ = 0;
  std::int64_t jobs_ = 0;
};

}  // namespace ebb::detail
