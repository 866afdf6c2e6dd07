#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <istream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/open_file.hpp"
#include "ebb/io/trace/json_reader.hpp"
#include "ebb/io/trace/table_reader.hpp"
#include "ebb/io/trace/trace_builder.hpp"

namespace ebb::io {

/// Gathers one trace from ebb's CSV and from what GitHub, GitLab, Buildkite and Slurm export. A
/// file's contents decide how it is read. Every call may throw `InputError`, naming file and line.
class TraceReader {
 public:
  explicit TraceReader(ReadOptions options = {}) : builder_{std::move(options)} {}

  /// Messages call the stream `name`.
  void read(std::istream& stream, std::string name) {
    Intake intake{builder_, std::move(name)};
    try {
      const auto text = open_text(stream);
      if (JsonReader::recognises(text->peek())) {
        JsonReader{*text, intake}.read();
      } else {
        TableReader{*text, intake}.read();
      }
    } catch (const AmbiguousDate& error) {
      throw AmbiguousDate{fmt::format("{}: {}", intake.place().text(), error.what())};
    } catch (const InputError& error) {
      throw InputError{fmt::format("{}: {}", intake.place().text(), error.what())};
    }
  }

  /// A file, or the exports in a folder and below it, in order of name.
  void read(const std::filesystem::path& path) {
    try {
      if (std::filesystem::is_directory(path)) {
        read_folder(path);
      } else {
        read_file(path);
      }
    } catch (const std::filesystem::filesystem_error& error) {
      const std::filesystem::path& culprit = error.path1().empty() ? path : error.path1();
      throw InputError{printable(culprit.string() + ": " + error.code().message())};
    }
  }

  /// The trace may have no job.
  [[nodiscard]] ReadResult finish() && { return std::move(builder_).finish(); }

 private:
  static bool is_export(const std::filesystem::path& file) {
    static constexpr auto extensions = std::to_array<std::string_view>(
        {".csv", ".tsv", ".psv", ".txt", ".json", ".jsonl", ".ndjson", ".gz"});
    return std::ranges::any_of(extensions, [&file](std::string_view extension) {
      return ascii::equal_ignoring_case(file.extension().native(), extension);
    });
  }

  void read_file(const std::filesystem::path& path) {
    std::ifstream file = open_file(path);
    read(file, path.string());
  }

  void read_folder(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> others;
    for (std::filesystem::recursive_directory_iterator entry{folder}, end; entry != end; ++entry) {
      if (entry->path().filename().native().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory()) {
        (entry->is_regular_file() && is_export(*entry) ? files : others).push_back(*entry);
      }
    }
    std::ranges::sort(files);
    for (const std::filesystem::path& file : files) read_file(file);
    if (others.empty()) return;
    builder_.note(
        folder.native(),
        fmt::format("Passed over {} not named like an export, such as {}",
                    counted(others.size(), "file"), printable(std::ranges::min(others).native())));
  }

  TraceBuilder builder_;
};

[[nodiscard]] inline ReadResult read_trace(const std::filesystem::path& path,
                                           ReadOptions options = {}) {
  TraceReader reader{std::move(options)};
  reader.read(path);
  return std::move(reader).finish();
}

}  // namespace ebb::io
