#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "ebb/sim/results.hpp"

namespace ebb::cli {

/// A figure that has no value, such as waste when nothing was used, is null.
[[nodiscard]] nlohmann::ordered_json or_null(const std::optional<double>& figure);
[[nodiscard]] nlohmann::ordered_json to_json(const sim::Results& results);

[[nodiscard]] std::string percent(const std::optional<double>& share);
/// A few lines for people. `target` is null for a policy that aims at none.
[[nodiscard]] std::string summarise(const sim::Results& results, const WaitTarget* target);

}  // namespace ebb::cli
