#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "scenario_input.hpp"
#include "study.hpp"

namespace ebb::cli {

/// The arguments that ask for a saving or a report, and what comes of them.
class ReportInput {
 public:
  /// They write to this object, so it must stay where it is.
  [[nodiscard]] std::vector<Option> options();

  [[nodiscard]] bool wants_page() const { return !path_.empty(); }
  /// Throws what can be known to go wrong before any replay.
  void check(const ScenarioInput& input) const;
  /// Measures the saving and writes the report, as far as either is wanted.
  void run(Subject subject);

  /// These two add nothing if no saving was measured.
  [[nodiscard]] const std::string& summary() const { return summary_; }
  void add_to(nlohmann::ordered_json& json) const;

 private:
  BaselineInput baseline_;
  std::string path_;
  std::optional<io::report::Saving> saving_;
  std::string summary_;
};

}  // namespace ebb::cli
