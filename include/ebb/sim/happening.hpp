#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "ebb/model/plan.hpp"
#include "ebb/model/time.hpp"

namespace ebb::sim {

/// A host of the simulated cloud.
struct Machine {
  enum class State : std::uint8_t { booting, ready, stopped, terminated };

  /// From 1, and never reused.
  std::int64_t id = 0;
  Launch launch{};
  Time launched_at{};
  /// What it costs while stopped, as a share of its price.
  double standby_cost = 1;
  /// Compute hosts that it can serve.
  int slots = 0;
  State state = State::booting;
  Time ready_at{};
  std::optional<Time> cordoned_at{};
  Resources used{};
  int jobs = 0;
};

/// One line of a replay's event log.
struct Happening {
  enum class Kind : std::uint8_t {
    launch,
    ready,
    cordon,
    uncordon,
    terminate,
    stop,
    resume,
    queue,
    start,
    finish,
  };

  Time time{};
  Kind kind{};
  /// As it is afterwards. Null for `queue`, and valid only while the happening is reported.
  const Machine* host = nullptr;
  /// Its position in the trace.
  std::optional<std::size_t> job{};
  /// Of the job or, with none, of the host.
  Cpu cpu{};
};

using Listener = std::function<void(const Happening&)>;

}  // namespace ebb::sim
