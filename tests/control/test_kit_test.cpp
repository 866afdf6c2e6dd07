#include "ebb/control/test_kit.hpp"

#include <functional>

#include "control/rig.hpp"

namespace ebb::test::kit {

using test_kit::Clause;

/// Sound adapters, any call of which a test may replace.
struct Adapters {
  Rig rig;

  struct {
    std::function<Outcome(const Launch&)> launch;
    std::function<Outcome(const HostId&)> terminate, stop, resume;
    std::function<CloudListing(const std::string&)> list;
  } cloud{std::bind_front(&HostileCloud::launch, &rig.cloud),
          std::bind_front(&HostileCloud::terminate, &rig.cloud),
          std::bind_front(&HostileCloud::stop, &rig.cloud),
          std::bind_front(&HostileCloud::resume, &rig.cloud),
          std::bind_front(&HostileCloud::list, &rig.cloud)};

  struct {
    std::function<Outcome(const HostId&)> cordon, uncordon;
    std::function<SchedulerListing()> list;
  } scheduler{std::bind_front(&HostileScheduler::cordon, &rig.scheduler),
              std::bind_front(&HostileScheduler::uncordon, &rig.scheduler),
              std::bind_front(&HostileScheduler::list, &rig.scheduler)};

  Launch sample{.token = "kit-1", .owner = "us", .pool = "default", .offering = {"m"}};
  test_kit::Options options{.pause = [this] { rig.world.advance(10s); },
                            .set_reachable = [this](bool up) { rig.network.dead = !up; }};

  test_kit::Findings check_cloud() { return test_kit::check_cloud(cloud, sample, options); }

  test_kit::Findings check_scheduler() {
    const HostId host = rig.world.create(sample).tags.id;
    const auto submit = [this] { return rig.world.submit({.needs = {cpus(1)}}, forever); };
    const auto finish = [this](const JobId& job) { rig.world.finish(job); };
    return test_kit::check_scheduler(scheduler, {host, submit, finish}, options);
  }
};

/// Passes every result of `call` through `change`.
template <class Result, class... Args, class Change>
void tamper(std::function<Result(Args...)>& call, Change change) {
  call = [sound = call, change](Args... args) {
    Result result = sound(args...);
    change(result);
    return result;
  };
}

Outcome pretend(const HostId&) { return Outcome::done(); }

TEST_CASE("the test kit passes a sound cloud, and leaves no host behind") {
  Adapters adapters;
  Weather& weather = adapters.rig.weather();
  adapters.rig.world.habits.can_stop = GENERATE(false, true);
  adapters.rig.world.habits.lists_the_terminated = GENERATE(false, true);
  weather.set(GENERATE(Fault::launch_without_ids, Fault::cloud_listing_trails), 1);
  CHECK(adapters.check_cloud().empty());
  CHECK(adapters.rig.launched() == 3);
  CHECK(adapters.rig.alive() == 0);
}

TEST_CASE("the test kit passes a sound scheduler") {
  Adapters adapters;
  adapters.rig.world.habits.can_uncordon = GENERATE(false, true);
  adapters.rig.world.habits.hides_running_jobs = GENERATE(false, true);
  adapters.rig.weather().set(GENERATE(Fault::busy_cordon_refused, Fault::scheduler_listing_trails),
                             1);
  CHECK(adapters.check_scheduler().empty());
  CHECK(adapters.rig.world.tasks.empty());
}

TEST_CASE("the test kit catches a cloud adapter that") {
  Adapters adapters;
  auto& cloud = adapters.cloud;
  Rig& rig = adapters.rig;
  const auto expect = [&adapters](Clause clause) {
    const test_kit::Findings findings = adapters.check_cloud();
    REQUIRE_FALSE(findings.empty());
    CHECK(findings.front().clause == clause);
  };
  const auto change_hosts = [&cloud](auto change) {
    tamper(cloud.list, [change](CloudListing& all) { std::ranges::for_each(all.hosts, change); });
  };
  SECTION("forgets to set the coverage") {
    tamper(cloud.list, [](CloudListing& listing) { listing.coverage = {}; });
    expect(Clause::lists_completely);
  }
  SECTION("takes an error for an empty fleet") {
    tamper(cloud.list, [](CloudListing& listing) { listing.coverage = Coverage::complete; });
    expect(Clause::admits_an_outage);
  }
  SECTION("lists only the first page") {
    tamper(cloud.list, [](CloudListing& listing) { listing.hosts.resize(1); });
    expect(Clause::lists_what_it_launched);
  }
  SECTION("throws from a launch") {
    cloud.launch = [](const Launch&) -> Outcome { throw std::runtime_error{"no"}; };
    expect(Clause::launches_what_was_asked);
  }
  SECTION("drops the token") {
    change_hosts([](CloudHost& host) { host.token.clear(); });
    expect(Clause::echoes_the_launch);
  }
  SECTION("claims every host") {
    change_hosts([](CloudHost& host) { host.owner = "us"; });
    expect(Clause::echoes_the_launch);
  }
  SECTION("launches again for a token that it has seen") {
    cloud.launch = [&rig](const Launch& launch) {
      return Outcome::done({rig.world.create(launch).tags.id});
    };
    expect(Clause::honours_tokens);
    CHECK(rig.alive() == 0);
  }
  SECTION("only pretends to terminate") {
    adapters.options.set_reachable = {};
    cloud.terminate = pretend;
    expect(Clause::terminates_by_id);
  }
  SECTION("terminates more than it was asked to") {
    tamper(cloud.terminate, [&rig](Outcome&) { rig.cloud.terminate(2); });
    expect(Clause::terminates_by_id);
  }
  SECTION("only pretends to resume") {
    cloud.resume = pretend;
    expect(Clause::stops_and_resumes);
  }
}

TEST_CASE("the test kit catches a scheduler adapter that") {
  Adapters adapters;
  auto& scheduler = adapters.scheduler;
  Rig& rig = adapters.rig;
  const auto expect = [&adapters](Clause clause) {
    const test_kit::Findings findings = adapters.check_scheduler();
    REQUIRE_FALSE(findings.empty());
    CHECK(findings.front().clause == clause);
  };
  SECTION("names hosts differently from the cloud") {
    tamper(scheduler.list, [](SchedulerListing& listing) {
      for (SchedulerHost& host : listing.hosts) host.id = host.id.text();
    });
    expect(Clause::lists_its_hosts);
  }
  SECTION("lists no running jobs") {
    tamper(scheduler.list, [](SchedulerListing& listing) { listing.jobs.clear(); });
    expect(Clause::lists_its_jobs);
  }
  SECTION("reports a cordon as done during an outage") {
    tamper(scheduler.cordon, [](Outcome& outcome) { outcome = Outcome::done(); });
    expect(Clause::admits_an_outage);
  }
  SECTION("evicts jobs to cordon their host") {
    tamper(scheduler.cordon, [&rig](Outcome&) { rig.world.finish(1); });
    expect(Clause::cordon_spares_running_jobs);
  }
  SECTION("marks a host cordoned but lets jobs in") {
    adapters.options.set_reachable = {};
    bool marked = false;
    scheduler.cordon = [&marked](const HostId&) {
      marked = true;
      return Outcome::done();
    };
    tamper(scheduler.list, [&marked](SchedulerListing& listing) {
      for (SchedulerHost& host : listing.hosts) host.cordoned = marked;
    });
    expect(Clause::cordon_keeps_jobs_out);
  }
  SECTION("only pretends to uncordon") {
    scheduler.uncordon = pretend;
    expect(Clause::uncordon_lets_jobs_in);
  }
}

}  // namespace ebb::test::kit
