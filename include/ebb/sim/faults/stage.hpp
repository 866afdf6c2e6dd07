#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "ebb/compose/any.hpp"
#include "ebb/control/controller.hpp"
#include "ebb/sim/faults/backends.hpp"

namespace ebb::sim::faults {

/// The autoscaler under test. Each life starts from a copy.
struct Subject {
  AnyPolicies policies;
  AnyEstimator estimator;
};

/// Who drives the autoscaler.
enum class Driver : std::uint8_t {
  controller,
  /// Records each outcome as it comes, and never calls `commit`.
  simple_loop,
  /// Waits for nothing, so plans, replies and listings overtake each other.
  concurrent_loop,
};

/// An autoscaler that can be killed and restarted, in a world with a witness.
class Stage {
 public:
  Stage(Config config, Subject subject, const Habits& habits = {}, std::uint64_t seed = 0)
      : world{std::move(config), habits, seed}, subject_{std::move(subject)} {
    restart();
  }

  /// Starts a new process. Calls that the old one made may still be on their way.
  void restart() {
    if (world.weather.strikes(Fault::saved_state_lost)) saved_.reset();
    witness.on_restart(saved_.has_value());
    ++lives;
    errands_ = {};
    network.dead = false;
    scaler_.emplace(world.config, subject_, witness);
    if (saved_) {
      std::ignore = scaler_->restore(saved_->history, world.clock());
      scaler_->restore(saved_->launches, world.clock());
    }
    const auto save_first = [this](const Launch&) {
      save();
      return true;
    };
    controller_.emplace(*scaler_, cloud, scheduler, ControllerOptions{.before_launch = save_first});
  }

  void tick() {
    if (network.dead) restart();
    if (driver == Driver::controller) {
      tick_controller();
    } else {
      tick_loop();
    }
  }

  /// From now on the scheduler asks where jobs should go.
  void take_advice() {
    world.advise = [this](const Job& job) { return controller_->place(job, world.clock()); };
  }

  /// From now on events also arrive in the middle of calls, as from another thread.
  void push_events() {
    network.meanwhile = [this] {
      if (driver == Driver::simple_loop) return;
      for (const Event& event : world.events.collect(world.elapsed)) controller_->observe(event);
    };
  }

  [[nodiscard]] AnyAutoscaler& scaler() { return *scaler_; }

  World world;
  Witness witness{world};
  Network network{world};
  HostileCloud cloud{world, network, witness};
  HostileScheduler scheduler{world, network, witness};
  Driver driver = Driver::controller;
  /// Before each launch. A simple loop cannot, since it records a launch only afterwards.
  bool saves_state = false;
  int lives = 0;
  /// From every life, in order.
  std::vector<TickReport::Step> steps;
  std::vector<Notice> notices;

 private:
  /// Lets the witness read each listing as it is handed over.
  class Watched : public AnyAutoscaler {
   public:
    Watched(const Config& config, const Subject& subject, Witness& witness)
        : AnyAutoscaler{config, subject.policies, subject.estimator}, witness_{&witness} {}

    template <class Listing>
    void sync(const ListingTicket& ticket, const Listing& listing) {
      witness_->on_listing(ticket, listing);
      AnyAutoscaler::sync(ticket, listing);
    }

   private:
    Witness* witness_;
  };

  struct Saved {
    SavedHistory history;
    SavedLaunches launches;
  };

  void save() {
    if (saves_state && !network.dead) saved_ = {scaler_->save_history(), scaler_->save_launches()};
  }

  void tick_controller() {
    TickReport report = controller_->tick([this] { return world.clock(); });
    for (TickReport::Step& step : report.steps) steps.push_back(std::move(step));
    keep(report.notices);
  }

  void tick_loop() {
    for (const Event& event : world.events.collect(world.elapsed)) scaler_->observe(event);
    const ListingTicket ticket = scaler_->begin_listing(world.clock());
    fetch(ticket, [this] { return cloud.list(world.config.owner); });
    fetch(ticket, [this] { return scheduler.list(); });
    run_errands();
    const Plan plan = scaler_->plan(world.clock());
    keep(plan.notices);
    for (const Action& action : plan.actions) {
      if (driver == Driver::concurrent_loop && world.weather.strikes(Fault::late_message)) {
        errands_.send(world.elapsed + world.weather.up_to(3min), [=, this] { carry_out(action); });
      } else {
        carry_out(action);
      }
    }
    run_errands();
  }

  template <class List>
  void fetch(const ListingTicket& ticket, List list) {
    decltype(list()) listing;
    ebb::detail::attempt([&] { listing = list(); }, [](const char*) {});
    soon([this, ticket, listing = std::move(listing)] { scaler_->sync(ticket, listing); });
  }

  void carry_out(const Action& action) {
    if (driver == Driver::concurrent_loop && !scaler_->commit(action, world.clock())) return;
    if (driver == Driver::concurrent_loop && action.verb == Verb::launch) save();
    const Outcome outcome = send(action, cloud, scheduler);
    steps.push_back({action, outcome});
    soon([this, action, outcome] { scaler_->record(action, outcome, world.clock()); });
  }

  void soon(const std::function<void()>& errand) {
    if (driver == Driver::concurrent_loop) {
      errands_.send(world.weather, world.elapsed, errand);
    } else {
      errand();
    }
  }

  void run_errands() {
    for (const auto& errand : errands_.collect(world.elapsed)) errand();
  }

  void keep(const std::vector<Notice>& more) {
    notices.insert(notices.end(), more.begin(), more.end());
  }

  Subject subject_;
  std::optional<Saved> saved_;
  std::optional<Watched> scaler_;
  std::optional<Controller<Watched, HostileCloud, HostileScheduler>> controller_;
  Post<std::function<void()>> errands_;
};

}  // namespace ebb::sim::faults
