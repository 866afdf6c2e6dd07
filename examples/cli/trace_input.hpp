#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::cli {

/// The arguments of every command that takes a trace.
class TraceInput {
 public:
  /// They write to this object, so it must stay where it is.
  [[nodiscard]] std::vector<Option> options();
  [[nodiscard]] bool given() const { return !paths_.empty(); }
  /// Says on standard error what was left out. Throws `io::InputError` if there is no job.
  [[nodiscard]] Trace read() const;

 private:
  std::vector<std::string> paths_;
};

}  // namespace ebb::cli
