#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/adapters/process.hpp"
#include "ebb/adapters/redaction.hpp"
#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"

namespace ebb::adapters {

struct SlurmOptions {
  /// Waiting jobs of other partitions are not demand, and the rest have their partition as a
  /// label. Empty takes every job, with no label.
  std::vector<std::string> partitions{};
  /// Where squeue, sinfo and scontrol are. Empty looks on `PATH`.
  std::filesystem::path directory{};
  /// Empty leaves it to `SLURM_CONF` and Slurm's default.
  std::filesystem::path config_file{};
  /// For each command.
  Duration time_limit = std::chrono::seconds{30};
};

namespace slurm {

/// Runs Slurm's commands.
class Client {
 public:
  explicit Client(const SlurmOptions& options)
      : directory_{options.directory},
        base_{.time_limit = options.time_limit,
              .environment = environment(options.config_file),
              .capture_errors = true} {}

  /// On failure, the result's `problem` includes what Slurm said.
  [[nodiscard]] ProcessResult run(std::vector<std::string> arguments) const {
    Command command = base_;
    command.arguments = std::move(arguments);
    command.arguments.front() = directory_ / command.arguments.front();
    ProcessResult result = adapters::run(command);
    if (!result.succeeded() && !result.errors.empty()) {
      result.problem += ": " + redacted(io::ascii::trimmed(result.errors));
    }
    return result;
  }

  /// Gives `take` each row that squeue or sinfo prints. Throws `io::InputError`.
  template <std::size_t Width, class Take>
  void for_each_row(std::vector<std::string> arguments,
                    const std::array<std::string_view, Width>& columns, Take take) const {
    // Slurm escapes nothing, and a job's name may hold any text, newlines included.
    std::random_device random;
    const std::string mark = fmt::format("|{:08x}{:08x}|", random(), random());
    std::string format = "--Format=";
    for (const std::string_view column : columns) format += fmt::format("{}:{},", column, mark);
    format.pop_back();
    arguments.insert(arguments.end(), {"--noheader", format});
    const ProcessResult result = run(arguments);
    if (!result.succeeded()) throw io::InputError{result.problem};

    for (std::string_view rest = io::ascii::trimmed(result.output); !rest.empty();) {
      std::array<std::string_view, Width> row;
      for (std::string_view& cell : row) {
        const std::size_t end = rest.find(mark);
        if (end == std::string_view::npos) {
          throw io::InputError{arguments.front() + " printed something other than whole rows"};
        }
        cell = io::ascii::trimmed(rest.substr(0, end));
        rest.remove_prefix(end + mark.size());
      }
      take(row);
    }
  }

 private:
  /// Ours, less the variables that would hide jobs or nodes.
  [[nodiscard]] static std::vector<std::string> environment(const std::string& config_file) {
    std::vector<std::string> variables{"SLURM_TIME_FORMAT=%s"};
    if (!config_file.empty()) variables.push_back("SLURM_CONF=" + config_file);
    for (char** each = environ; *each; ++each) {
      const std::string_view variable = *each;
      if (variable.starts_with("SQUEUE_") || variable.starts_with("SINFO_") ||
          variable.starts_with("SLURM_TIME_FORMAT=") ||
          (!config_file.empty() && variable.starts_with("SLURM_CONF="))) {
        continue;
      }
      variables.emplace_back(variable);
    }
    return variables;
  }

  std::filesystem::path directory_;
  Command base_;
};

}  // namespace slurm
}  // namespace ebb::adapters
