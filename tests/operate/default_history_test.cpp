#include <filesystem>
#include <string>
#include <tuple>

#include "ebb/autoscaler.hpp"
#include "ebb/io/history.hpp"
#include "ebb/predict/fingerprint.hpp"
#include "support.hpp"

/// What the default autoscaler saves, as opposed to how anything is saved.
namespace ebb::test::default_history {

using namespace std::chrono_literals;

constexpr int kinds = 5;
constexpr Time evening = noon + 6h;
const std::filesystem::path fixture = operate_data / "history_v1";

JobKeys job(int kind) {
  const std::string name = "job " + std::to_string(kind);
  return job_keys({.repository = "app", .workflow = "CI", .name = name});
}

Duration runtime_of(int kind) { return 1min * (1 << kind); }

/// Has watched one host all afternoon, and has a launch under way.
Autoscaler experienced() {
  Autoscaler scaler{one_pool()};
  const ListingTicket ticket = scaler.begin_listing(noon);
  scaler.sync(ticket, CloudListing{Coverage::complete, {{"a", "ci"}}});
  scaler.sync(ticket, SchedulerListing{Coverage::complete, {{"a"}}});
  for (int minute = 0; noon + minute * 1min < evening; ++minute) {
    const Time now = noon + minute * 1min;
    for (int kind = 0; kind < kinds; ++kind) {
      if (minute % 20 == 0) {
        scaler.observe(JobQueued{{.id = kind, .keys = job(kind)}, now});
        scaler.observe(JobStarted{kind, "a", now});
      }
      if (minute % 20 * 1min == runtime_of(kind)) scaler.observe(JobFinished{kind, now});
    }
    std::ignore = scaler.plan(now);
  }
  const Action launch{.launch = {.token = "ebb-1", .owner = "ci", .pool = "default", .count = 2}};
  scaler.record(launch, Outcome::unknown(), evening);
  return scaler;
}

TEST_CASE_METHOD(Scratch, "estimates after loading equal those before saving") {
  Autoscaler before = experienced();
  io::write_saved(folder / "history", before.save_history());
  Autoscaler after{one_pool()};
  io::restore_history(folder / "history", after, evening);

  CHECK(to_bytes(after.save_history()) == to_bytes(before.save_history()));
  for (int kind = 0; kind <= kinds; ++kind) {
    const Prediction was = before.estimator().predict(job(kind), evening);
    const Prediction is = after.estimator().predict(job(kind), evening);
    CHECK((is.estimate || kind == kinds));
    CHECK(is.estimate == was.estimate);
    CHECK(is.lifetime.outlasts(5min, 1min) == was.lifetime.outlasts(5min, 1min));
  }
}

TEST_CASE("the files of version 1 open") {
  INFO("If a saved field has changed, see 'Changing what is saved' in docs/operations.md.");
  Autoscaler scaler{one_pool()};
  CHECK(io::read_saved<SavedHistory>(fixture).pools.at(0).sizer.layout ==
        scaler.save_history().pools.at(0).sizer.layout);
  for (const io::HistoryFiles files{fixture, scaler, evening}; const auto& why : files.refusals()) {
    FAIL(why);
  }
  CHECK(scaler.status().pools[0].hosts_requested == 2);
  for (int kind = 0; kind < kinds; ++kind) {
    const Duration estimate = scaler.estimator().predict(job(kind), evening).estimate.value();
    CHECK(to_seconds(estimate) == Approx(to_seconds(runtime_of(kind))).epsilon(0.3));
  }
}

TEST_CASE("remake the files of version 1", "[.remake]") {
  const Autoscaler scaler = experienced();
  REQUIRE_NOTHROW(io::write_saved(fixture, scaler.save_history()));
  REQUIRE_NOTHROW(io::write_saved(fixture.string() + ".launches", scaler.save_launches()));
}

}  // namespace ebb::test::default_history
