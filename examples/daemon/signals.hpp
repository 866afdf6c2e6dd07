#pragma once

#include <chrono>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "ebb/model/time.hpp"

/// Signals stay blocked and are taken between ticks, so none interrupts a call or a save.
namespace ebb::service {

enum class Wake : std::uint8_t { tick, reload, stop };

[[nodiscard]] inline sigset_t handled_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

inline void block_signals() {
  const sigset_t signals = handled_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A log reader that goes away must not take the autoscaler with it.
  std::signal(SIGPIPE, SIG_IGN);
  // Were this inherited as ignored, no program's exit status could be had.
  std::signal(SIGCHLD, SIG_DFL);
}

[[nodiscard]] inline bool is_stop_pending() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGTERM) == 1 || sigismember(&pending, SIGINT) == 1;
}

[[nodiscard]] inline Wake wait_for_signal(Duration longest) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(longest);
  const timespec timeout{seconds.count(), std::chrono::nanoseconds{longest - seconds}.count()};
  const sigset_t signals = handled_signals();
  const int signal = sigtimedwait(&signals, nullptr, &timeout);
  if (signal < 0) return Wake::tick;
  return signal == SIGHUP ? Wake::reload : Wake::stop;
}

}  // namespace ebb::service
