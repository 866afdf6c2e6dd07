#pragma once

#include <algorithm>
#include <chrono>

#include "ebb/model/time.hpp"

namespace ebb {

/// A pause that doubles with each failure, up to a limit.
class Backoff {
 public:
  /// Failures during a pause do not lengthen it, since they are echoes of the one that began it.
  void fail(Time now, Duration first, Duration longest) {
    if (!allows(now)) return;
    pause_ = std::clamp(pause_ * 2, first, std::max(first, longest));
    until_ = now + pause_;
  }
  void clear() { *this = {}; }

  [[nodiscard]] bool allows(Time now) const { return now >= until_; }
  [[nodiscard]] Time failed_at() const { return until_ - pause_; }
  /// It has failed since it last worked.
  [[nodiscard]] bool on_probation() const { return pause_ > Duration::zero(); }

 private:
  Duration pause_{};
  Time until_ = long_ago;
};

}  // namespace ebb
