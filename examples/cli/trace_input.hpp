#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "ebb/io/trace/read_options.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::cli {

/// The arguments of every command that takes a trace.
class TraceInput {
 public:
  /// They write to this object, so it must stay where it is.
  [[nodiscard]] std::vector<Option> options();
  [[nodiscard]] bool given() const { return !paths_.empty(); }
  /// Whether `file` exists and is, or is under, one of the paths given.
  [[nodiscard]] bool includes(const std::string& file) const;
  /// Reads standard input if no path was given, and says on standard error what was left out or
  /// guessed. Throws `io::InputError` if there is no job.
  [[nodiscard]] Trace read() const;

 private:
  std::vector<std::string> paths_;
  io::ReadOptions options_;
};

}  // namespace ebb::cli
