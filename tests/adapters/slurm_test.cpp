#include <fmt/format.h>

#include "adapters/fake_slurm.hpp"
#include "ebb/io/read_trace.hpp"
#include "support/catch.hpp"

namespace ebb::test::slurm {

using namespace std::chrono_literals;
using Status = Outcome::Status;
using Names = std::vector<std::string>;

struct Row {
  std::string id = "1";
  std::string state = "PENDING";
  std::string reason = "Resources";
  std::string name = "build";
  std::string partition = "ci";
  std::string resources = "cpu=2,mem=1500M,node=1,billing=2";
  std::string nodes{};
  std::string start = "N/A";
  std::string end = "N/A";

  [[nodiscard]] std::string text() const {
    return fmt::format("{}@@0@@{}@@{}@@(null)@@ada@@{}@@{}@@{}@@{}@@1000@@{}@@{}@@\n", id, state,
                       reason, name, partition, resources, nodes, start, end);
  }
};

std::string node(const std::string& name, const std::string& state,
                 const std::string& comment = "(null)", const std::string& reason = "none") {
  return fmt::format("{}@@{}@@{}@@{}@@\n", name, state, comment, reason);
}

TEST_CASE("Slurm's host lists are expanded") {
  using adapters::slurm::expand_host_list;
  CHECK(expand_host_list("").empty());
  CHECK(expand_host_list("i-0a,n[08-10,7],r[1-2]x[1-2]b") ==
        Names{"i-0a", "n08", "n09", "n10", "n7", "r1x1b", "r1x2b", "r2x1b", "r2x2b"});
  CHECK_THROWS_AS(expand_host_list("n[1-x]"), io::InputError);
  CHECK_THROWS_AS(expand_host_list("n[1-999]x[1-999]"), io::InputError);
}

TEST_CASE("a node is a host by its name or its comment, while something is behind it") {
  const FakeSlurm slurm;
  slurm.show_nodes(node("a", "idle") + node("a", "idle") + node("b", "mixed+drain", "ebb:i-2") +
                   node("c", "down+not_responding") + node("d", "idle+cloud+powered_down") +
                   node("e", "allocated+not_responding", "a remark"));
  slurm.show_jobs(Row{.state = "RUNNING", .nodes = "b", .start = "1010", .end = "NONE"}.text());
  const SchedulerListing listing = slurm.scheduler().list();
  CHECK(listing.coverage == Coverage::complete);
  Names hosts;
  for (const SchedulerHost& host : listing.hosts) {
    hosts.push_back(host.id.text() + (host.cordoned ? " cordoned" : "") +
                    (host.busy ? " busy" : ""));
  }
  CHECK(hosts == Names{"a", "i-2 cordoned busy", "e busy"});
  REQUIRE(listing.jobs.size() == 1);
  CHECK(listing.jobs[0].host == HostId{"i-2"});
  CHECK(listing.jobs[0].since == Time{1010s});
  CHECK(listing.jobs[0].job.needs == Resources{cpus(2), mebibytes(1500)});
}

TEST_CASE("a host keeps its node when the comment is overwritten") {
  const FakeSlurm slurm;
  auto scheduler = slurm.scheduler();
  for (const char* comment : {"ebb:i-1", "fan is noisy"}) {
    slurm.show_nodes(node("n1", "mixed", comment));
    CHECK(scheduler.list().hosts.at(0).id == "i-1");
  }
}

TEST_CASE("only Slurm jobs that wait for nodes in our partitions are demand") {
  const FakeSlurm slurm;
  slurm.show_jobs(Row{.id = "1", .reason = "ReqNodeNotAvail, UnavailableNodes:n[1-4]"}.text() +
                  Row{.id = "2", .reason = "Dependency"}.text() +
                  Row{.id = "3", .reason = "QOSMaxJobsPerUserLimit"}.text() +
                  Row{.id = "4", .partition = "gpu"}.text() +
                  Row{.id = "5_1", .partition = "gpu,ci"}.text() +
                  Row{.id = "6", .state = "COMPLETED", .nodes = "a"}.text());
  Names jobs;
  for (const SchedulerJob& listed : slurm.scheduler({"ci"}).list().jobs) {
    CHECK(listed.job.labels == Names{"ci"});
    jobs.push_back(listed.job.id.text() + (listed.held ? " held" : ""));
  }
  CHECK(jobs ==
        Names{"1/2cpu/1500MiB", "2/2cpu/1500MiB held", "3/2cpu/1500MiB held", "5_1/2cpu/1500MiB"});
}

TEST_CASE("a Slurm job keeps all of its nodes alive until it is known to have ended") {
  const FakeSlurm slurm;
  slurm.show_jobs(Row{.state = GENERATE("SUSPENDED", "COMPLETING", "RESIZING", "SOMETHING_NEW"),
                      .partition = "gpu",
                      .resources = "cpu=4,mem=2G,node=2",
                      .nodes = "n[1-2]"}
                      .text());
  const std::vector<SchedulerJob> jobs = slurm.scheduler({"ci"}).list().jobs;
  REQUIRE(jobs.size() == 2);
  CHECK(jobs[0].job.id != jobs[1].job.id);
  CHECK(jobs[1].host == HostId{"n2"});
  CHECK(jobs[1].job.needs == Resources{cpus(2), gibibytes(1)});
}

TEST_CASE("neither a job's name nor the caller's variables change what Slurm lists") {
  const Variable users{"SQUEUE_USERS", "bob"};
  const Variable times{"SLURM_TIME_FORMAT", "relative"};
  const FakeSlurm slurm;
  slurm.show_jobs(Row{.name = "a|b\n2|0|PENDING|"}.text());
  const SchedulerListing listing = slurm.scheduler().list();
  CHECK(listing.coverage == Coverage::complete);
  CHECK(listing.jobs.size() == 1);
}

TEST_CASE("a Slurm command that fails or breaks off fails the listing") {
  const FakeSlurm slurm;
  auto scheduler = slurm.scheduler();
  slurm.show_jobs(Row{}.text() + "2@@0@@RUNN");
  CHECK(scheduler.list().coverage == Coverage::failed);
  slurm.scratch.script("sinfo", "echo Unable to contact slurm controller >&2; exit 1");
  CHECK(scheduler.list().coverage == Coverage::failed);
  CHECK_THAT(scheduler.problem(), mentions("sinfo exited with 1: Unable to contact"));
}

TEST_CASE("ebb drains and undrains only the node that the host has now") {
  const FakeSlurm slurm;
  auto scheduler = slurm.scheduler();
  slurm.show_nodes(node("n1", "idle", "ebb:i-1"));
  CHECK(scheduler.cordon("i-1").status == Status::done);
  CHECK(scheduler.cordon("ALL").status == Status::refused);
  slurm.show_nodes(node("n1", "idle+drain", "ebb:i-1", "ebb is scaling down"));
  CHECK(scheduler.uncordon("i-1").status == Status::done);
  slurm.show_nodes(node("n1", "idle+drain", "ebb:i-1", "bad disk"));
  CHECK(scheduler.cordon("i-1").status == Status::done);
  CHECK(scheduler.uncordon("i-1").status == Status::refused);
  slurm.show_nodes(node("n1", "idle", "ebb:i-2"));
  CHECK(scheduler.cordon("i-1").status == Status::refused);
  CHECK(slurm.orders() ==
        "update NodeName=n1 State=DRAIN Reason=ebb is scaling down\n"
        "update NodeName=n1 State=UNDRAIN\n");

  slurm.scratch.script("scontrol", "exit 1");
  CHECK(scheduler.cordon("i-2").status == Status::unknown);
}

TEST_CASE("only dynamic nodes are deleted when their hosts are gone") {
  const FakeSlurm slurm;
  slurm.show_nodes(node("i-1", "idle+drain+dynamic_norm") + node("n1", "idle+drain", "ebb:i-2"));
  auto scheduler = slurm.scheduler();
  for (const char* host : {"i-1", "i-2", "i-3"})
    CHECK(scheduler.forget(host).status == Status::done);
  CHECK(slurm.orders() == "delete NodeName=i-1\n");
}

TEST_CASE("each step of a Slurm job is reported once, however many fall between polls") {
  const FakeSlurm slurm;
  auto scheduler = slurm.scheduler();
  const std::string old = Row{.id = "9", .state = "COMPLETED", .nodes = "a", .start = "1"}.text();
  slurm.show_jobs(old);
  CHECK(scheduler.poll().empty());
  slurm.show_jobs(old +
                  Row{.state = "TIMEOUT", .nodes = "a", .start = "1010", .end = "1070"}.text());
  const std::vector<Event> events = scheduler.poll();
  REQUIRE(events.size() == 3);
  CHECK(std::get<JobQueued>(events[0]).at == Time{1000s});
  CHECK(std::get<JobStarted>(events[1]).at == Time{1010s});
  CHECK(std::get<JobFinished>(events[2]).at == Time{1070s});
  CHECK(std::get<JobFinished>(events[2]).conclusion == Conclusion::failure);
  CHECK(scheduler.poll().empty());
}

TEST_CASE("a Slurm job that is given more than it asked for is learned at that size") {
  const FakeSlurm slurm;
  auto scheduler = slurm.scheduler();
  slurm.show_jobs(Row{}.text());
  CHECK(scheduler.poll().empty());
  const Job asked = scheduler.list().jobs.at(0).job;
  slurm.show_jobs(
      Row{.state = "RUNNING", .resources = "cpu=8,mem=6000M", .nodes = "a", .start = "1010"}
          .text());
  const std::vector<Event> events = scheduler.poll();
  REQUIRE(events.size() == 3);
  CHECK(std::get<JobFinished>(events[0]).job == asked.id);
  const Job& given = std::get<JobQueued>(events[1]).job;
  CHECK(given.needs.cpu == cpus(8));
  CHECK(given.keys.exact != asked.keys.exact);
  CHECK(std::get<JobStarted>(events[2]).job == given.id);
}

// Both files are what Slurm 22.05 printed of one set of jobs.
TEST_CASE("a Slurm job has the same keys and runtime live as when imported from sacct") {
  const std::filesystem::path data = EBB_SOURCE_DIR "/tests/adapters/data";
  const FakeSlurm slurm;
  auto scheduler = slurm.scheduler();
  CHECK(scheduler.poll().empty());
  std::filesystem::copy(data / "squeue.txt", slurm.scratch.folder,
                        std::filesystem::copy_options::overwrite_existing);
  std::map<JobId, std::pair<JobKeys, Time>> started;
  std::vector<std::pair<JobKeys, Duration>> live;
  for (const Event& event : scheduler.poll()) {
    if (const auto* queued = std::get_if<JobQueued>(&event)) {
      started[queued->job.id].first = queued->job.keys;
    } else if (const auto* start = std::get_if<JobStarted>(&event)) {
      started[start->job].second = start->at;
    } else if (const auto& end = std::get<JobFinished>(event); started.contains(end.job)) {
      live.emplace_back(started[end.job].first, end.at - started[end.job].second);
    }
  }

  const Trace trace = io::read_trace(data / "sacct.txt").trace;
  std::vector<std::pair<JobKeys, Duration>> imported;
  imported.reserve(trace.jobs.size());
  for (const TraceJob& job : trace.jobs) {
    imported.emplace_back(job_keys(trace.kinds[job.kind].identity()), job.duration());
  }
  CHECK(live.size() == 8);
  for (const auto& run : live) {
    CHECK(run.first.exact != Fingerprint::none);
    CHECK(std::ranges::count(imported, run) > 0);
  }
}

}  // namespace ebb::test::slurm
