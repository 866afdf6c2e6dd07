// Compares ebb with answers recorded from GitLab Runner's own code.

#include <array>
#include <map>

#include "ebb/fleet/machine_rules.hpp"
#include "ebb/schedule/cron.hpp"
#include "gitlab/support.hpp"

namespace ebb::gitlab_test::runner_cases {

TEST_CASE("idle decisions agree with Runner's") {
  const auto path = test::shared_data("gitlab/idle-cases.csv");
  if (!path) return;
  using enum Machine::State;
  const std::map<std::string, Machine::State> states{{"creating", creating},
                                                     {"idle", idle},
                                                     {"acquired", acquired},
                                                     {"used", used},
                                                     {"removing", removing}};
  const std::map<std::string, Removal> removals{{"keep", Removal::keep},
                                                {"max_builds", Removal::max_builds},
                                                {"limit", Removal::limit},
                                                {"idle", Removal::idle}};

  const auto rows = read_cases(*path);
  REQUIRE(!rows.empty());
  for (const auto& row : rows) {
    CAPTURE(row);
    const auto n = [&row](std::size_t column) { return std::stoi(row.at(column)); };
    const MachineRules rules{.idle = {.count = n(1),
                                      .time = n(4) * 1s,
                                      .scale_factor = std::stod(row[3]),
                                      .count_min = n(2)},
                             .limit = n(0),
                             .max_growth_rate = n(5),
                             .max_builds = n(6)};
    const MachineCounts counts{n(7), n(8), n(9), n(10), n(11) + n(12)};
    const Machine machine{states.at(row[13]), from_seconds(std::stod(row[14])), n(15)};
    CHECK((rules.to_create(counts) > 0) == (row[16] == "true"));
    CHECK(rules.can_create_on_demand(counts) == (row[17] == "true"));
    CHECK(rules.to_create(counts) == n(18));
    CHECK(rules.removal(machine, counts) == removals.at(row[19]));
  }
  WARN(rows.size() << " idle cases");
}

/// Whether the clock shows this reading twice, because it goes back.
bool is_repeated(const io::NamedZone& zone, Time time) {
  return std::ranges::any_of(std::array{-60min, -30min, 30min, 60min}, [&](auto step) {
    return wall_clock(zone, time + step) == wall_clock(zone, time);
  });
}

/// Which documented difference, if any, lies between ebb's answer and Runner's.
std::string classify(const std::vector<std::string>& row) {
  const auto period = parse_period(row[0], CronDialect::seconds).period;
  const auto zone = io::NamedZone::find(row[1]);
  const std::string& answer = row[3];
  if (answer == "invalid") return period && zone ? "unexplained" : "agree";
  if (answer == "panic") return period ? "unexplained" : "refused, as it crashes Runner";
  if (!period || !zone) return "unexplained";

  const Time time = parse_time(row[2]);
  const bool inside = answer == "true";
  const auto holds = [&](Time at) { return period->contains(wall_clock(*zone, at)); };
  const bool clocks_change_next = zone->offset_at(time + 1s) != zone->offset_at(time);
  const bool lost = !inside && (is_repeated(*zone, time) || is_repeated(*zone, time + 1s));
  // Runner asks about the next second. Even rows that agree must show that.
  const bool shifted = holds(time + 1s) == inside || clocks_change_next;
  if (!shifted && !lost) return "unexplained";
  if (holds(time) == inside) return "agree";
  return lost && holds(time + 1s) ? "lost hour" : "one-second shift";
}

TEST_CASE("periods agree with Runner's, but for the documented differences") {
  const auto path = test::shared_data("gitlab/period-cases.csv");
  if (!path) return;
  std::map<std::string, int> counts;
  for (const auto& row : read_cases(*path)) {
    CAPTURE(row);
    const std::string kind = classify(row);
    CHECK(kind != "unexplained");
    ++counts[kind];
  }
  CHECK(counts["agree"] > 0);
  for (const auto& [kind, count] : counts) WARN(count << " period cases: " << kind);
}

TEST_CASE("real configs load") {
  const auto folder = test::shared_data("gitlab/configs");
  if (!folder) return;
  int loaded = 0;
  for (const auto& entry : std::filesystem::directory_iterator{*folder}) {
    if (entry.path().extension() != ".toml") continue;
    CAPTURE(entry.path());
    const ConfigFile file = read_config(entry.path());
    CHECK(file.runners.size() == 1);
    const std::string shown =
        explain(file, parse_time("2026-01-05T10:00:00Z"), 3) + warnings_of(file);
    CHECK_FALSE(has(shown, "REDACTED"));
    ++loaded;
  }
  CHECK(loaded > 0);
  WARN(loaded << " real configs");
}

}  // namespace ebb::gitlab_test::runner_cases
