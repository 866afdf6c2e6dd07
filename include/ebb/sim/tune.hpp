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
    for (const Knob& knob : family_.knobs) best.knobs.push_back(knob.start);
    pull_lever(best, 12, [](const LeverLine& line) {
      return line.meets_target() && line.has_slope() && line.is_within(0.25);
    });
    keep(best);
    if (!best.line.meets_target()) return std::move(tuning_);
    for (std::vector<Move> moves = first_moves(); !moves.empty();) moves = improve(best, moves);
    settle_finalists();
    return std::move(tuning_);
  }

 private:
  struct Move {
    std::size_t knob;
    /// A position among its values.
    std::size_t to;
  };
  struct Probe {
    /// Positions among each knob's values.
    std::vector<std::size_t> knobs;
    LeverLine line;
    /// Kept apart until its turn, so that the order in which threads finish changes nothing.
    Tuning found{};
  };

  [[nodiscard]] static double expense(const Probe& probe) { return probe.line.expense_at_target(); }

  void keep(Probe& probe) {
    tuning_.add(std::exchange(probe.found, {}));
    finalists_.insert(std::ranges::upper_bound(finalists_, expense(probe), {}, expense), probe);
    // A second is kept in case the first has no position of the lever close to the target.
    if (finalists_.size() > 2) finalists_.pop_back();
  }

  void settle_finalists() {
    const auto settle = [this](Probe probe) {
      pull_lever(probe, 4, [](const LeverLine& line) { return line.is_just_under(0.025); });
      return std::move(probe.found);
    };
    for (Tuning& found : in_parallel(finalists_, settle)) tuning_.add(std::move(found));
  }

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
    for (const Move& move : moves) probe.knobs[move.knob] = move.to;
    pull_lever(probe, 3, [](const LeverLine& line) { return line.is_within(0.25); });
    return probe;
  }

  [[nodiscard]] std::vector<Move> first_moves() const {
    std::vector<Move> moves;
    for (std::size_t i = 0; i < family_.knobs.size(); ++i) {
      const Knob& knob = family_.knobs[i];
      for (std::size_t to = 0; to < knob.values.size(); ++to) {
        if (to + 1 == knob.start || to == knob.start + 1 || (knob.rugged && to != knob.start))
          moves.push_back({i, to});
      }
    }
    return moves;
  }

  /// Tries each move alone, and then the best of each knob together. Returns what to try next:
  /// more of whatever paid.
  [[nodiscard]] std::vector<Move> improve(Probe& best, const std::vector<Move>& moves) {
    std::vector<Probe> probes =
        in_parallel(moves, [&](const Move& move) { return probe_from(best, {move}); });
    std::vector<Move> paid;
    std::vector<double> least(best.knobs.size(), expense(best));
    for (std::size_t i = 0; i < moves.size(); ++i) {
      keep(probes[i]);
      if (expense(probes[i]) >= least[moves[i].knob]) continue;
      least[moves[i].knob] = expense(probes[i]);
      std::erase_if(paid, [&](const Move& move) { return move.knob == moves[i].knob; });
      paid.push_back(moves[i]);
    }
    if (paid.empty()) return {};
    if (paid.size() > 1) keep(probes.emplace_back(probe_from(best, paid)));

    const Probe before = std::exchange(best, std::ranges::min(probes, {}, expense));
    std::vector<Move> next;
    for (auto [knob, to] : paid) {
      if (best.knobs[knob] == to) to = to > before.knobs[knob] ? to + 1 : to - 1;
      if (to < family_.knobs[knob].values.size()) next.push_back({knob, to});
    }
    return next;
  }

  Replayer& replayer_;
  const Family& family_;
  Tuning tuning_;
  std::vector<Probe> finalists_;
};

}  // namespace detail

/// A search takes about this many.
inline constexpr int usual_replays = 22;

/// Searches a family, in hindsight, for the least expense at a wait no longer than the target.
/// Its result is the same with any number of threads.
[[nodiscard]] inline Tuning tune(Replayer& replayer, const Family& family) {
  return detail::Tuner{replayer, family}.run();
}

}  // namespace ebb::sim
