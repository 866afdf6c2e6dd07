#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "ebb/sim/contender.hpp"

namespace ebb::cli {

/// `--placement`, whose choices stand in for the `{}` in `help`.
[[nodiscard]] Option placement_option(const std::string& help, std::string& chosen);

/// The arguments that choose an autoscaler, and replace parts of it.
class PolicyInput {
 public:
  /// They write to this object, so it must stay where it is.
  [[nodiscard]] std::vector<Option> options();

  /// Gives `gitlab` its meaning, and makes it the default.
  void use_gitlab(sim::Contender own) { gitlab_ = std::move(own); }
  /// Whether any of the flags was given.
  [[nodiscard]] bool was_chosen() const { return !(policy_ + placement_ + ranking_).empty(); }

  [[nodiscard]] std::string name() const;
  /// Empty for the policy's own.
  [[nodiscard]] const std::string& placement() const { return placement_; }
  /// The name, with any parts that were replaced.
  [[nodiscard]] std::string description() const;
  [[nodiscard]] sim::Contender contender() const;

 private:
  std::string policy_;
  std::string placement_;
  std::string ranking_;
  std::optional<sim::Contender> gitlab_;
};

}  // namespace ebb::cli
