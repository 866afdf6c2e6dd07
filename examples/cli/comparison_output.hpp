#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "ebb/sim/compare.hpp"

namespace ebb::cli {

/// As `name=value`, with spaces between.
[[nodiscard]] std::string settings_text(const sim::Settings& settings);

[[nodiscard]] nlohmann::ordered_json to_json(const sim::Comparison& comparison);
/// Tables and a verdict, for people.
[[nodiscard]] std::string summarise(const sim::Comparison& comparison);

}  // namespace ebb::cli
