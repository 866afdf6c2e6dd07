#include <stdexcept>

#include "control/rig.hpp"

namespace ebb::test::controller {

TEST_CASE("a dry run says what it would do, and does nothing") {
  Rig rig;
  rig.submit(1, 8, 1h);
  Controller controller{rig.scaler(), rig.cloud, rig.scheduler, {.dry_run = true}};
  for (int i = 0; i < 2; ++i) {
    const TickReport report = controller.tick(rig.world.now);
    REQUIRE(report.steps.size() == 1);
    CHECK(report.steps[0].action.verb == Verb::launch);
    CHECK_FALSE(report.steps[0].outcome);
  }
  CHECK(rig.launched() == 0);
}

TEST_CASE("a launch is called off if it could not be saved first") {
  Rig rig;
  rig.submit(1, 8, 1h);
  const auto save = [throws = GENERATE(false, true)](const Launch&) {
    return throws ? throw std::runtime_error{"disk full"} : false;
  };
  Controller controller{rig.scaler(), rig.cloud, rig.scheduler, {.before_launch = save}};
  CHECK(controller.tick(rig.world.now).steps.at(0).outcome->status == Outcome::Status::refused);
  CHECK(rig.launched() == 0);
}

TEST_CASE("an adapter that throws has done something unknown") {
  Rig rig;
  rig.submit(1, 8, 1h);
  rig.weather().set(Fault::throws, 1);
  rig.weather().force(Fault::lost_reply);
  rig.run_for(2min);
  CHECK(rig.steps.at(0).outcome->status == Outcome::Status::unknown);
  CHECK(rig.steps.at(0).outcome->message == "connection reset");
  CHECK(rig.launched() == 1);
}

TEST_CASE("nothing is launched until both sides have been listed") {
  Rig rig;
  rig.submit(1, 8, 1h);
  rig.weather().set(GENERATE(Fault::cloud_listing_fails, Fault::scheduler_listing_fails), 1);
  rig.run_for(10min);
  CHECK(rig.steps.empty());
}

TEST_CASE("a listing that took too long justifies no termination") {
  Rig rig{one_pool(), frugal({.busy_hosts = DrainBusy::yes})};
  rig.start(1, 8, 1min);
  rig.network.meanwhile = [&rig] { rig.world.advance(90s); };
  rig.run_for(1min);
  CHECK(rig.world.tasks.empty());
  CHECK(rig.sent(Verb::terminate) == 0);
  rig.network.meanwhile = {};
  rig.run_for(10s);
  CHECK(rig.alive() == 0);
}

TEST_CASE("a clock that is set back does not stall the fleet") {
  Rig rig;
  rig.start(1, 8, 2min);
  rig.world.jump_clock(-25h);
  rig.start(1, 8, 2min);
  rig.run_for(3min);
  CHECK(rig.alive() == 0);
}

}  // namespace ebb::test::controller
