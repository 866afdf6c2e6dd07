#include "ebb/io/config.hpp"

#include <sstream>
#include <string>

#include "ebb/io/time_text.hpp"
#include "support/catch.hpp"

namespace ebb::config_test {

using namespace std::chrono_literals;

const std::string shortest = R"(owner = "ci"
max_hosts = 50
target_wait = "5s"

[[host_types]]
cpus = 32
)";

io::Table open(const std::string& text) {
  std::istringstream stream{text};
  return io::read_toml(stream, "ebb.toml");
}

std::string error_of(const std::string& text) {
  try {
    return io::to_toml(io::read_config(open(text)));
  } catch (const io::InputError& error) {
    return error.what();
  }
}

Config cluster() { return io::read_config(EBB_SOURCE_DIR "/tests/operate/data/cluster.toml"); }

TEST_CASE("one pool needs a host type, a limit and a target") {
  const Config config = io::read_config(open(shortest));
  REQUIRE(config.pools.size() == 1);
  CHECK(config.pools[0].max_hosts == 50);
  CHECK(config.pools[0].target_wait.wait == 5s);
  CHECK(config.pools[0].host_types.at(0).capacity == Resources{cpus(32)});
  CHECK(config.max_hosts == unlimited);
  CHECK(io::to_toml(config) == shortest);
}

TEST_CASE("a cluster is read in full, and so is what is written of it") {
  const Config config = GENERATE(cluster(), io::read_config(open(io::to_toml(cluster()))));
  CHECK(config.owner == "ci-eu");
  CHECK(std::tuple{config.max_hosts, config.max_jobs} == std::tuple{120, 900});
  const PoolConfig& pool = config.pools.at(0);
  CHECK(pool.target_wait.percentile == 0.95);
  CHECK(pool.labels == std::vector<std::string>{"linux", "docker"});
  CHECK(std::tuple{pool.boot_time, pool.max_age} == std::tuple{150s, 168h});
  CHECK(std::array{pool.min_hosts, pool.max_hosts, pool.max_builds, pool.max_booting,
                   pool.max_drains, pool.max_jobs,
                   pool.max_failures} == std::array{1, 100, 5000, 10, 4, 800, unlimited});
  CHECK((!pool.can_reopen && pool.needs_storage));
  const HostType& type = pool.host_types.at(0);
  CHECK(type.capacity == Resources{cpus(32), gibibytes(128), gibibytes(1024)});
  CHECK(type.hourly_price == Money{1'612'800});
  CHECK(std::tuple{type.architecture, type.zones.size(), type.market} ==
        std::tuple{"x86_64", 2U, Market::spot});
  const Standby standby = pool.standby.value();
  CHECK(std::tuple{standby.resume_time, standby.cost, standby.hosts} == std::tuple{20s, 0.05, 2});
  CHECK(config.pools.at(1).host_types.at(0).capacity.cpu == millicpus(500));
  CHECK_FALSE(config.pools.at(1).standby);
  const StorageConfig& storage = config.storage;
  CHECK(std::array{storage.max_hosts, storage.spare_hosts, storage.host_types.at(0).slots} ==
        std::array{30, 1, 4});
  CHECK((storage.wait_for_zone && !storage.pack_slots));
  CHECK(config.billing.billed(60'001ms) == 61s);
  const Timeouts& wait = config.timeouts;
  CHECK(std::array{wait.boot, wait.unregistered, wait.cloud_lag, wait.scheduler_lag,
                   wait.listing_expiry, wait.retry, wait.reservation, wait.stuck_job,
                   wait.failure_window} ==
        std::array<Duration, 9>{10min, 6min, 4min, 45s, 3min, 15s, 10s, forever, 20min});
}

TEST_CASE("a schedule sets a minimum by the local time of day") {
  const auto minimum = cluster().pools[0].min_hosts_at;
  CHECK(minimum(io::parse_time("2026-01-05T07:59:00Z")) == 0);
  CHECK(minimum(io::parse_time("2026-01-05T08:00:00Z")) == 6);
}

TEST_CASE("launch options reach the backend and nothing else") {
  CHECK(cluster().pools[0].launch_options ==
        LaunchOptions{{"UserData", "hunter2"}, {"LaunchTemplate.Version", "3"}});
  CHECK(io::to_toml(cluster()).find("hunter2") == std::string::npos);
  const char* line = GENERATE("key = hunter2", "key = ['hunter2']", "key = 'hunter2", "hunter2");
  const std::string error = error_of(shortest + "[launch_options]\n" + line + "\n");
  CHECK(error.starts_with("ebb.toml:8"));
  CHECK(error.find("unter2") == std::string::npos);
}

TEST_CASE("a slip in typing TOML is named") {
  CHECK(error_of("\nowner = \u201cci\u201d").ends_with("use straight quotes, not curly ones"));
  CHECK(error_of("owner\u00a0= 'ci'").ends_with("the line has a no-break space"));
  CHECK(error_of("target_wait = 15s").ends_with("so does a number with a unit"));
}

TEST_CASE("errors name the file, the line and the key") {
  CHECK(error_of("boot_time = 180\n" + shortest) ==
        "ebb.toml:1: boot_time: '180' is not a duration such as 90s or 1h30m; the units are ms, s, "
        "m, h and d");
  CHECK(error_of(shortest + "zones = [['a']]") ==
        "ebb.toml:7: host_types[0].zones[0]: expected one value, not a list");
  CHECK(error_of(shortest + "name = 1.10") ==
        "ebb.toml:7: host_types[0].name: expected text; put it in quotes");
  CHECK(error_of(shortest + "[[billing]]") ==
        "ebb.toml:7: billing: expected one table, in single brackets");
  CHECK(error_of("max_hosts = 'unlimited'") ==
        "ebb.toml:1: max_hosts: must be a number, to bound the bill");
  CHECK(error_of(shortest + "[[schedule]]\nmin_hosts = 1\nperiods = [\n'* * * * *',\n'* 25 * * *']")
            .starts_with("ebb.toml:11: schedule[0].periods[1]: "));
}

TEST_CASE("what validation finds is given a line too") {
  CHECK(error_of("owner = 'ci'\n[[pools]]\nmin_hosts = 2\n[pools.host_types]\ncpus = 0") ==
        "ebb.toml:5: pools[0].host_types.cpus: must be above zero\n"
        "ebb.toml:2: pools[0].max_hosts: must be given, since it bounds the bill\n"
        "ebb.toml:3: pools[0].min_hosts: must be between 0 and max_hosts");
  CHECK(error_of(shortest + "[standby]\ncost = 3") ==
        "ebb.toml:8: standby.cost: must be between 0 and 1");
}

TEST_CASE("a mistyped or misplaced key is refused with a hint") {
  CHECK(error_of("max_host = 5") == "ebb.toml:1: max_host: unknown key; did you mean max_hosts?");
  CHECK(error_of("[[pool]]") == "ebb.toml:1: pool: unknown key; did you mean pools?");
  CHECK(error_of(shortest + "min_hosts = 1") ==
        "ebb.toml:7: host_types[0].min_hosts: unknown key here; it belongs at the top of the "
        "file, above any table header that follows");
  CHECK(error_of("target_wait = '5s'\n[[pools]]") ==
        "ebb.toml:1: target_wait: unknown key here; it belongs in pools");
  CHECK(error_of(shortest + "[[schedule]]\nmin_host = 1") ==
        "ebb.toml:8: schedule[0].min_host: unknown key; did you mean min_hosts?");
}

TEST_CASE("the caller may default the owner") {
  const std::string ownerless = shortest.substr(shortest.find('\n'));
  CHECK(error_of(ownerless).starts_with("ebb.toml:1: owner: must be given"));
  CHECK(io::read_config(open(ownerless), "replay").owner == "replay");
  CHECK(io::read_config(open(shortest), "replay").owner == "ci");
}

TEST_CASE("a program's own tables are checked as strictly, and only by it") {
  const std::string text =
      shortest + "[cloud]\ntimeout = '9s'\nregoin = 'x'\nat = 2026-01-05T08:00:00Z";
  CHECK_NOTHROW(io::read_config(open(text)));

  const io::Table file = open(text);
  const io::Table cloud = file.table("cloud");
  CHECK(cloud.require("timeout", io::parse_duration) == 9s);
  CHECK(cloud.get("at", io::parse_time) == io::parse_time("2026-01-05T09:00:00+01:00"));
  CHECK_FALSE(cloud.text("region"));
  CHECK_THROWS_WITH(io::read_config(file),
                    "ebb.toml:9: cloud.regoin: unknown key; did you mean region?");
  CHECK_THROWS_WITH(file.table("scheduler").require_text("kind"),
                    "ebb.toml:1: scheduler.kind: must be given");
}

TEST_CASE("names stay text when written") {
  Config config = io::read_config(open(shortest));
  config.owner = "a\"\nmax_hosts = 9\\\x7f é";
  CHECK(io::read_config(open(io::to_toml(config))).owner == config.owner);
}

}  // namespace ebb::config_test
