#pragma once

#include <nlohmann/json_fwd.hpp>

#include "study.hpp"

namespace ebb::cli {

[[nodiscard]] nlohmann::ordered_json saving_json(const io::report::Saving& saving);

/// All that the page shows, in the shape that report/data.d.ts declares.
[[nodiscard]] nlohmann::ordered_json report_data(const Subject& subject, const Study& study);

}  // namespace ebb::cli
