#include "autoscaler/rig.hpp"
#include "support/catch.hpp"

namespace ebb::test::omitted_queue {

TEST_CASE("a listing that omits the queue ends running jobs, and no queued one") {
  Rig rig;
  rig.scheduler.omits_queue = GENERATE(true, false);
  rig.add_host("a");
  rig.start({.id = 1}, "a");
  rig.scaler.observe(JobQueued{{.id = 2, .needs = standard_host}, rig.now});
  rig.scaler.observe(JobQueued{{.id = 3, .needs = standard_host}, rig.now});
  rig.scheduler.jobs.clear();
  rig.wait(std::chrono::seconds{10});
  CHECK(rig.scaler.host("a")->jobs.empty());
  CHECK(rig.act().starts_with("launch") == rig.scheduler.omits_queue);
}

}  // namespace ebb::test::omitted_queue
