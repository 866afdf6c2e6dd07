#include "daemon.hpp"

#include <chrono>
#include <cstdint>
#include <random>
#include <string>
#include <system_error>

#include "backends.hpp"
#include "ebb/autoscaler.hpp"
#include "ebb/control/controller.hpp"
#include "ebb/io/decision_log.hpp"
#include "ebb/io/history.hpp"
#include "ebb/io/metrics.hpp"
#include "ebb/io/snapshot.hpp"
#include "state.hpp"

namespace ebb::service {
namespace {

using adapters::wall_clock;

std::uint64_t random_incarnation() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>{}(source);
}

/// A full disk is no reason to stop scaling.
void try_to_write(Health& health, auto write) {
  try {
    write();
    health.report({});
  } catch (const std::system_error& error) {
    health.report(error.what());
  }
}

class Daemon {
 public:
  Daemon(const Settings& settings, Mode mode)
      : settings_{settings},
        dry_run_{mode.dry_run},
        lock_{dry_run_ ? adapters::Descriptor{} : claim(settings.state_directory)} {
    for (const std::string& refusal : files_.refusals()) log(refusal + "; running without it");
    log(fmt::format("started for {}{}", scaler_.owner(), dry_run_ ? ", as a dry run" : ""));
  }

  void tick() {
    TickReport report = controller_.tick(wall_clock);
    // A listing that was skipped in order to stop says nothing of the backend.
    const bool cut_short = is_stop_pending();
    if (cut_short) std::erase_if(report.notices, [](const Notice& n) { return !n.job && !n.host; });
    const Time now = wall_clock();
    std::string lines;
    for (const auto& [json, text] : decisions_.entries(report, now)) {
      log(text);
      lines += json;
    }
    if (dry_run_) return;
    if (!lines.empty()) {
      try_to_write(log_health_,
                   [&] { append_to_log(settings_.state_directory / "decisions.jsonl", lines); });
    }
    if (cut_short) return;
    metrics_.count(report, now);
    try_to_write(metrics_health_, [&] {
      io::write_atomically(settings_.metrics_file, {metrics_.page(scaler_.status()).text()});
    });
    if (std::chrono::steady_clock::now() - saved_at_ >= settings_.save_interval) save();
    scheduler_.forget_departed();
  }

  void reload() {
    try {
      const Problems problems =
          scaler_.reconfigure(this_life(read_settings(settings_.file).config));
      for (const Problem& problem : problems) log(fmt::format("not reloaded: {}", problem));
      if (problems.empty()) log("reloaded, apart from [cloud], [scheduler] and [daemon]");
    } catch (const io::InputError& error) {
      log(fmt::format("not reloaded: {}", error.what()));
    }
  }

  void save() {
    if (dry_run_) return;
    saved_at_ = std::chrono::steady_clock::now();
    try_to_write(history_health_, [this] {
      files_.save(scaler_.save_history());
      files_.save(scaler_.save_launches());
    });
  }

  [[nodiscard]] bool sees_everything() const {
    const Status status = scaler_.status();
    return status.cloud == Coverage::complete && status.scheduler == Coverage::complete;
  }

 private:
  [[nodiscard]] Config this_life(Config config) const {
    config.incarnation = incarnation_;
    return config;
  }

  [[nodiscard]] ControllerOptions controller_options() {
    return {
        .list_interval = Duration{}, .dry_run = dry_run_, .before_launch = [this](const Launch&) {
          files_.save(scaler_.save_launches());
          return true;
        }};
  }

  const Settings& settings_;
  bool dry_run_;
  adapters::Descriptor lock_;
  std::uint64_t incarnation_ = random_incarnation();

  Autoscaler scaler_{this_life(settings_.config)};
  io::HistoryFiles files_{settings_.state_directory / "history", scaler_, wall_clock()};
  adapters::Roster roster_;
  CloudSide cloud_{settings_.cloud, roster_};
  SchedulerSide scheduler_{settings_.scheduler, roster_};
  Controller<Autoscaler, CloudSide, SchedulerSide> controller_{scaler_, cloud_, scheduler_,
                                                               controller_options()};

  io::DecisionLog decisions_;
  io::Metrics metrics_;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
  Health log_health_{"the decision log"};
  Health metrics_health_{"the metrics file"};
  Health history_health_{"saving history"};
};

}  // namespace

bool run(const Settings& settings, Mode mode) {
  block_signals();
  Daemon daemon{settings, mode};
  for (Wake wake = Wake::tick; wake != Wake::stop;) {
    if (wake == Wake::reload) daemon.reload();
    daemon.tick();
    wake = mode.once ? Wake::stop : wait_for_signal(settings.interval);
  }
  daemon.save();
  log("stopped");
  return !mode.once || daemon.sees_everything();
}

bool print_snapshot(const Settings& settings) {
  adapters::Roster roster;
  const io::Snapshot snapshot{wall_clock(),
                              CloudSide{settings.cloud, roster}.list(settings.config.owner),
                              SchedulerSide{settings.scheduler, roster}.list()};
  fmt::print("{}", io::json_line(io::as_json(snapshot)));
  return snapshot.cloud.coverage == Coverage::complete &&
         snapshot.scheduler.coverage == Coverage::complete;
}

}  // namespace ebb::service
