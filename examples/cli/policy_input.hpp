#pragma once

#include <string>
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

  [[nodiscard]] const std::string& name() const { return policy_; }
  /// The name, with any parts that were replaced.
  [[nodiscard]] std::string description() const;
  [[nodiscard]] sim::Contender contender() const;

 private:
  std::string policy_ = "ebb";
  std::string placement_;
  std::string ranking_;
};

}  // namespace ebb::cli
