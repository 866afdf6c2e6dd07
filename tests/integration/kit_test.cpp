#include <cstdlib>

#include "ebb/adapters/ec2.hpp"
#include "ebb/adapters/program.hpp"
#include "ebb/adapters/slurm.hpp"
#include "ebb/control/test_kit.hpp"
#include "support/catch.hpp"

namespace ebb::test::kit {

using namespace std::chrono_literals;

test_kit::Options brisk() {
  return {.tries = 100, .watches = 10, .pause = [] { std::this_thread::sleep_for(300ms); }};
}

std::string details(const test_kit::Findings& findings) {
  std::string all;
  for (const test_kit::Finding& finding : findings) all += finding.detail + '\n';
  return all;
}

void expect_none(const test_kit::Findings& findings) {
  INFO(details(findings));
  CHECK(findings.empty());
}

/// Outside the rig these tests would reach whatever the machine is set up for.
void require_rig() {
  INFO("run this through tests/integration/run");
  REQUIRE(std::getenv("EBB_RIG") != nullptr);
}

adapters::Command slurm_hosts() {
  return {{"python3", "-B", EBB_SOURCE_DIR "/tests/integration/slurm_hosts.py"}};
}

std::string output_of(const adapters::Command& command) {
  const adapters::ProcessResult result = run(command);
  REQUIRE(result.problem.empty());
  return std::string{io::ascii::trimmed(result.output)};
}

TEST_CASE("Ec2Cloud keeps the contract against moto, which ignores client tokens") {
  require_rig();
  adapters::Ec2Cloud cloud{adapters::with_environment({})};
  const Market market = GENERATE(Market::on_demand, Market::spot);
  const Launch sample{.token = fmt::format("kit-{}", market),
                      .owner = "kit",
                      .pool = "default",
                      .offering = {"m5.large", "eu-west-1a", market},
                      .parent = "i-storage",
                      .options = {{"ImageId", "ami-12c6146b"}}};
  CHECK(details(check_cloud(cloud, sample, brisk())) ==
        "a launch that was sent twice made another host\n");
}

TEST_CASE("ProgramCloud keeps the contract") {
  require_rig();
  adapters::ProgramCloud cloud{slurm_hosts()};
  const Launch sample{.token = "kit", .owner = "kit", .pool = "default", .offering = {"static"}};
  expect_none(check_cloud(cloud, sample, brisk()));
}

TEST_CASE("SlurmScheduler keeps the contract") {
  require_rig();
  adapters::ProgramCloud cloud{slurm_hosts()};
  adapters::SlurmScheduler scheduler;
  const test_kit::SchedulerRig rig{
      .host = cloud.launch({.token = "rig", .owner = "kit", .offering = {"static"}}).hosts.at(0),
      .submit =
          [] {
            return JobId{output_of({{"sbatch", "--parsable", "-o/dev/null", "--nodelist=n1",
                                     "--wrap=sleep 600"}}) +
                         "/1cpu/100MiB"};
          },
      .finish =
          [](const JobId& job) {
            output_of({{"scancel", job.text().substr(0, job.text().find('/'))}});
          }};
  expect_none(check_scheduler(scheduler, rig, brisk()));
  adapters::Command shut_down = slurm_hosts();
  shut_down.arguments.emplace_back("shut-down");
  output_of(shut_down);
}

}  // namespace ebb::test::kit
