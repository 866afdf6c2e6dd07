#include "ebb/drain/drain_ranker.hpp"

#include "support/catch.hpp"
#include "support/hosts.hpp"

namespace ebb::drain_ranker_test {

using namespace std::chrono_literals;
using test::empty_host;
using test::job_of;
using test::noon;
using test::with;

constexpr std::nullopt_t unknown = std::nullopt;

/// The hosts' ids, from the best to let go to the worst.
template <Drainer D>
std::string order(const D& drainer, const std::vector<Host>& hosts) {
  std::string ids;
  for (const RankedHost& ranked : drainer.rank(test::pointers_to(hosts), {.now = noon})) {
    ids += ranked.host->id.text();
  }
  return ids;
}

Reason first_reason(const std::vector<Host>& hosts) {
  return ByEstimate{}.rank(test::pointers_to(hosts), {.now = noon}).front().reason;
}

std::optional<Duration> drain_time(const Host& host) {
  const std::optional<DrainTime> drain = LongestEstimate{}(host, noon);
  return drain ? std::optional{drain->time} : unknown;
}

TEST_CASE("Depot's example: eight jobs with 3 minutes left drain before one with 90") {
  const std::vector hosts{with(empty_host("A"), 1, job_of(90min)),
                          with(empty_host("B"), 8, job_of(3min))};
  CHECK(order(ByEstimate{}, hosts) == "BA");
  CHECK(first_reason(hosts) == Reason{Why::shortest_drain, 180, 1});
  CHECK(order(ByRemainingTime{}, hosts) == "BA");
  CHECK(order(ByUtilisation{}, hosts) == "AB");
}

TEST_CASE("drain time is the longest estimate less elapsed time") {
  const Host host = with(with(empty_host("A"), 1, job_of(60min, 55min)), 1, job_of(10min, 2min));
  CHECK(drain_time(host) == 8min);
  CHECK(drain_time(empty_host("B")) == 0min);
}

TEST_CASE("an overdue job is unknown, not zero") {
  const std::vector hosts{with(empty_host("A"), 1, job_of(10min, 10min + 1s)),
                          with(empty_host("B"), 8, job_of(2h))};
  CHECK(drain_time(hosts.front()) == unknown);
  CHECK(order(ByEstimate{}, hosts) == "BA");
  CHECK(drain_time(with(empty_host("C"), 1, job_of(10min, 10min))) == 0min);
}

TEST_CASE("80% of a host's work must be known") {
  const RunningJob open_ended{{cpus(1)}, noon};
  const RunningJob other = GENERATE_REF(job_of(unknown), job_of(1min, 2min), open_ended);
  const auto host_with = [&other](int known, int others) {
    return with(with(empty_host("A"), known, job_of(5min)), others, other);
  };
  CHECK(drain_time(host_with(4, 1)) == 5min);
  CHECK(drain_time(host_with(12, 3)) == 5min);
  CHECK(drain_time(host_with(3, 1)) == unknown);
  CHECK(drain_time(host_with(19, 5)) == unknown);
  CHECK(first_reason({host_with(4, 1)}) == Reason{Why::shortest_drain, 300, 0.8});
}

TEST_CASE("if no host reaches 80%, ranking falls back to utilisation") {
  const std::vector hosts{with(with(empty_host("A"), 6, job_of(1min)), 2, job_of(unknown)),
                          with(with(empty_host("B"), 1, job_of(5h)), 1, job_of(unknown)),
                          with(empty_host("C"), 4, job_of(unknown))};
  CHECK(order(ByEstimate{}, hosts) == "BCA");
  CHECK(first_reason(hosts) == Reason{Why::least_utilised, 2.0 / 32});
}

TEMPLATE_TEST_CASE("empty hosts come first, and ties go by id", "", ByEstimate, ByRemainingTime,
                   ByUtilisation) {
  CHECK(order(TestType{},
              {with(empty_host("A"), 1, job_of(1min)), empty_host("C"), empty_host("B")}) == "BCA");
  CHECK(order(TestType{}, {}).empty());
}

TEST_CASE("age, failures and a nearly empty storage host are each worth a longer drain") {
  Host marked = with(empty_host("B"), 1, job_of(10min));
  SECTION("age") { marked.launched_at = noon - std::chrono::days{5}; }
  SECTION("failures") { marked.recent_failures = 1; }
  SECTION("storage") { marked.storage_fill = 0.5; }
  CHECK(order(ByEstimate{}, {with(empty_host("A"), 1, job_of(8min)), marked}) == "BA");
  CHECK(order(ByEstimate{{0s, 0s, 0s}}, {with(empty_host("A"), 1, job_of(8min)), marked}) == "AB");

  marked.add(job_of(2h));
  CHECK(order(ByEstimate{}, {with(empty_host("A"), 1, job_of(8min)), marked}) == "AB");
}

TEST_CASE("a user's own drain signal combines with drain time") {
  const HostId outdated = "A";
  ByEstimate drainer;
  drainer.add_signal([&](const Host& host, Time) { return host.id == outdated ? 30min : 0min; });
  const Host quick = with(empty_host("B"), 1, job_of(3min));
  CHECK(order(drainer, {with(empty_host("A"), 1, job_of(20min)), quick}) == "AB");
  CHECK(order(drainer, {with(empty_host("A"), 1, job_of(90min)), quick}) == "BA");
}

}  // namespace ebb::drain_ranker_test
