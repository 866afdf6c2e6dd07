#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "ebb/io/gitlab/explain.hpp"
#include "ebb/io/time_text.hpp"
#include "ebb/io/units.hpp"
#include "gitlab_input.hpp"

namespace ebb::cli {
namespace {

namespace gitlab = io::gitlab;
using Json = nlohmann::ordered_json;

Json in_seconds(Duration duration) {
  constexpr std::chrono::seconds second{1};
  return duration % second == Duration{} ? Json(duration / second) : Json(to_seconds(duration));
}

class GitLab final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Show what a GitLab Runner config.toml keeps idle, when, and why";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb gitlab /etc/gitlab-runner/config.toml",
            "ebb gitlab config.toml --at 2026-01-05T10:00:00Z --in-use 12 --json"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    return {{"config", "FILE", "GitLab Runner's config.toml",
             [this](const std::string& text) { input_.name(text); }, Arity::required},
            {"--at", "RFC3339", "The time to look at (default: now)",
             [this](const std::string& text) { at_ = io::parse_time(text); }},
            {"--in-use", "N", "Jobs running on each runner (default: 0)",
             [this](const std::string& text) { in_use_ = io::parse_count(text); }},
            input_.timezone_option(),
            flag("--json", "Print JSON", json_)};
  }

  void run() override {
    const gitlab::ConfigFile& file = input_.file();
    const Time at =
        at_.value_or(std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
    fmt::print("{}", json_ ? to_json(file, at).dump(2) + "\n" : gitlab::explain(file, at, in_use_));
  }

 private:
  [[nodiscard]] Json to_json(const gitlab::ConfigFile& file, Time at) const {
    Json runners = Json::array();
    for (const gitlab::Runner& runner : file.runners) {
      const gitlab::Status status = gitlab::status_at(runner, at, in_use_);
      runners.push_back({{"name", runner.name},
                         {"executor", runner.executor},
                         {"idle_target", status.idle_target},
                         {"idle_time_s", in_seconds(status.settings.time)},
                         {"idle_kept", status.idle_kept},
                         {"section_line", status.section ? Json(status.section->line) : Json()},
                         {"max_jobs", file.most_jobs(runner)},
                         {"max_machines", file.most_machines(runner)}});
    }
    Json warnings = Json::array();
    for (const auto& [line, key, message] : file.warnings) {
      warnings.push_back({{"line", line}, {"key", key}, {"message", message}});
    }
    return {{"at", io::format_time(at)},
            {"concurrent", file.concurrent},
            {"runners", std::move(runners)},
            {"warnings", std::move(warnings)}};
  }

  GitLabInput input_;
  std::optional<Time> at_;
  int in_use_ = 0;
  bool json_ = false;
};

const Registration<GitLab> registration{"gitlab"};

}  // namespace
}  // namespace ebb::cli
