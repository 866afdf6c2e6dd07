#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "ebb/io/gitlab/savings.hpp"
#include "scenario_input.hpp"

namespace ebb::cli {

/// What `--gitlab` asks, with progress on a terminal. `own` saves replaying the file's settings.
[[nodiscard]] io::gitlab::Savings gitlab_savings(const ScenarioInput& input,
                                                 const sim::Workload& workload,
                                                 const sim::Scenario& scenario,
                                                 std::optional<sim::Results> own = {});

/// The keys of any comparison, and `gitlab`.
[[nodiscard]] nlohmann::ordered_json to_json(const io::gitlab::Savings& savings);
/// A table, and the settings to paste.
[[nodiscard]] std::string summarise(const io::gitlab::Savings& savings);

}  // namespace ebb::cli
