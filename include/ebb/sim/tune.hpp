#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "ebb/sim/lever_line.hpp"
#include "ebb/sim/replayer.hpp"

namespace ebb::sim {

/// A candidate that was replayed.
struct Trial {
  Point point{};
  Results results{};
};

[[nodiscard]] inline Trial try_out(Replayer& replayer, const Candidate& candidate) {
  Results results = replayer.replay(candidate.contender, candidate.standby_hosts);
  Point point = Point::of(candidate.settings, results, replayer.target());
  return {std::move(point), std::move(results)};
}

struct Tuning {
  /// The cheapest that met the target or, if none did, the one that came closest.
  Trial best{};
  /// Every candidate that was replayed.
  std::vector<Point> points{};

  void add(Trial trial) { add({trial, {trial.point}}); }
  void add(Tuning other) {
    if (other.points.empty()) return;
    if (points.empty() || other.best.point.beats(best.point)) best = std::move(other.best);
    for (Point& point : other.points) {
      if (!find(point.settings)) points.push_back(std::move(point));
    }
  }

  [[nodiscard]] const Point* find(const Settings& settings) const {
    const auto found = std::ranges::find(points, settings, &Point::settings);
    return found == points.end() ? nullptr : &*found;
  }
};

namespace detail {

/// A pattern search over the knobs. Each choice of them is judged by what it would cost at the
/// target, which the lever's slope gives from a replay or two.
class Tuner {
 public:
  Tuner(Replayer& replayer, const Family& family) : replayer_{replayer}, family_{family} {}

  [[nodiscard]] Tuning run() && {
    Probe best{{}, {family_.lever, family_.lever.start, {}}};
    std::vector<Move> moves;
    for (const Knob& knob : family_.knobs) {
      moves.insert(moves.end(), {{best.knobs.size(), -1}, {best.knobs.size(), 1}});
      best.knobs.push_back(knob.start);
    }
    pull_lever(best, 12,
               [](const LeverLine& line) { return line.meets_target() && line.is_within(0.15); });
    keep(best);
    if (!best.line.meets_target()) return std::move(tuning_);
    while (!moves.empty()) moves = improve(best, std::move(moves));
    pull_lever(best, 5, [](const LeverLine& line) { return line.is_just_under(0.025); });
    keep(best);
    return std::move(tuning_);
  }

 private:
  struct Move {
    std::size_t knob;
    int direction;
  };
  struct Probe {
    /// Positions among each knob's values.
    std::vector<std::size_t> knobs;
    LeverLine line;
    /// Kept apart until its turn, so that the order in which threads finish changes nothing.
    Tuning found{};
  };

  void keep(Probe& probe) { tuning_.add(std::exchange(probe.found, {})); }

  template <class Done>
  void pull_lever(Probe& probe, int most_tries, Done done) const {
    std::vector<double> values(probe.knobs.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = family_.knobs[i].values[probe.knobs[i]];
    for (int tries = 0; tries < most_tries && !done(probe.line); ++tries) {
      const std::optional<double> lever = probe.line.next();
      if (!lever) return;
      const Candidate candidate = family_.make(*lever, values);
      const Point* known = tuning_.find(candidate.settings);
      if (!known && !probe.found.find(candidate.settings))
        probe.found.add(try_out(replayer_, candidate));
      probe.line.add(*lever, known ? *known : *probe.found.find(candidate.settings));
    }
  }

  [[nodiscard]] Probe probe_from(const Probe& from, const std::vector<Move>& moves) const {
    Probe probe{from.knobs, from.line.neighbour()};
    for (const Move& move : moves) probe.knobs[move.knob] = moved(from, move);
    pull_lever(probe, 3, [](const LeverLine& line) { return line.is_within(0.25); });
    return probe;
  }

  /// Past either end of the values, this is too large to be a position.
  [[nodiscard]] static std::size_t moved(const Probe& from, const Move& move) {
    return from.knobs[move.knob] + static_cast<std::size_t>(move.direction);
  }

  /// Tries each move alone, and then those that paid together. Returns the moves that paid.
  [[nodiscard]] std::vector<Move> improve(Probe& best, std::vector<Move> moves) {
    std::erase_if(moves, [&](const Move& move) {
      return moved(best, move) >= family_.knobs[move.knob].values.size();
    });
    std::vector<Probe> probes =
        in_parallel(moves, [&](const Move& move) { return probe_from(best, {move}); });
    const auto expense = [](const Probe& probe) { return probe.line.expense_at_target(); };
    std::vector<Move> paid;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      keep(probes[i]);
      if (expense(probes[i]) >= expense(best)) continue;
      if (paid.empty() || paid.back().knob != moves[i].knob) {
        paid.push_back(moves[i]);
      } else if (expense(probes[i]) < expense(probes[i - 1])) {
        paid.back() = moves[i];
      }
    }
    if (paid.size() > 1) keep(probes.emplace_back(probe_from(best, paid)));
    if (!paid.empty()) best = std::ranges::min(probes, {}, expense);
    return paid;
  }

  Replayer& replayer_;
  const Family& family_;
  Tuning tuning_;
};

}  // namespace detail

/// Searches a family, in hindsight, for the least expense at a wait no longer than the target.
/// It takes some twenty replays, and its result is the same with any number of threads.
[[nodiscard]] inline Tuning tune(Replayer& replayer, const Family& family) {
  return detail::Tuner{replayer, family}.run();
}

}  // namespace ebb::sim
