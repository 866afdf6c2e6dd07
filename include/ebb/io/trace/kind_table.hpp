#pragma once

#include <fmt/core.h>
#include <fnmatch.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ebb/io/ascii.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/trace/limits.hpp"
#include "ebb/io/trace/read_options.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::io {

/// The names of a kind, in the order of the CSV's columns.
inline constexpr std::array kind_names{
    &JobKind::source,  &JobKind::organisation, &JobKind::repository,  &JobKind::workflow,
    &JobKind::job_key, &JobKind::name,         &JobKind::architecture};

[[nodiscard]] inline bool has_labels(const JobKind& kind, std::string_view pattern) {
  while (!pattern.empty()) {
    const std::string wanted{ascii::trimmed(ascii::take_until(pattern, ','))};
    const auto matches = [&wanted](const std::string& label) {
      return label == wanted || fnmatch(wanted.c_str(), label.c_str(), FNM_CASEFOLD) == 0;
    };
    if (std::ranges::none_of(kind.labels, matches)) return false;
  }
  return true;
}

/// Stores each distinct kind of job once, and decides once what its labels mean.
class KindTable {
 public:
  explicit KindTable(const ReadOptions& options) : options_{options} {}

  /// The kind's position, or nothing if its labels leave it out.
  std::optional<std::uint32_t> intern(const JobKind& kind) {
    auto known = positions_.find(kind);
    if (known == positions_.end()) {
      admit(kind);
      const auto position = static_cast<std::uint32_t>(kinds_.size());
      kinds_.push_back(kind);
      known = positions_.emplace(kinds_.back(), selects(kind) ? position : none).first;
    }
    if (known->second == none) return std::nullopt;
    return known->second;
  }

  /// Gives up the kinds that `jobs` use, numbered by first use so that row order leaves no mark.
  std::vector<JobKind> extract(std::vector<TraceJob>& jobs) {
    positions_ = {};
    std::vector<JobKind> used;
    used.reserve(kinds_.size());
    std::vector<std::uint32_t> renumbered(kinds_.size(), none);
    for (TraceJob& job : jobs) {
      if (renumbered[job.kind] == none) {
        renumbered[job.kind] = static_cast<std::uint32_t>(used.size());
        used.push_back(sized(std::move(kinds_[job.kind])));
      }
      job.kind = renumbered[job.kind];
    }
    kinds_.clear();
    return used;
  }

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  /// Roughly what a string and an entry take beyond their text.
  static constexpr std::size_t text_overhead = 40;
  static constexpr std::size_t kind_overhead = 96;

  struct Hash {
    std::size_t operator()(const JobKind& kind) const {
      auto hash = static_cast<std::size_t>(kind.cpu.count() * 31 + kind.memory.count());
      const auto mix = [&hash](const std::string& text) {
        hash = hash * 31 + (text.empty() ? 0 : std::hash<std::string>{}(text));
      };
      for (const auto name : kind_names) mix(kind.*name);
      std::ranges::for_each(kind.labels, mix);
      return hash;
    }
  };

  void admit(const JobKind& kind) {
    const auto admit_text = [this](const std::string& text) {
      UErrorCode status = U_ZERO_ERROR;
      u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()),
                    &status);
      if (status == U_INVALID_CHAR_FOUND) {
        throw InputError{excerpt(text) + " is not UTF-8; save the file with that encoding"};
      }
      bytes_ += text_overhead + text.size();
    };
    for (const auto name : kind_names) admit_text(kind.*name);
    std::ranges::for_each(kind.labels, admit_text);
    bytes_ += kind_overhead;
    if (bytes_ > limits::kind_bytes) {
      throw InputError{fmt::format("the names of {} distinct jobs pass the limit of {} MiB",
                                   kinds_.size(), limits::kind_bytes / limits::mebibyte)};
    }
  }

  [[nodiscard]] bool selects(const JobKind& kind) const {
    const auto matches = [&kind](const LabelPattern& pattern) { return has_labels(kind, pattern); };
    return (options_.labels.empty() || std::ranges::any_of(options_.labels, matches)) &&
           std::ranges::none_of(options_.excluded_labels, matches);
  }

  [[nodiscard]] JobKind sized(JobKind kind) const {
    for (const LabelSize& size : options_.sizes) {
      if (!has_labels(kind, size.labels)) continue;
      kind.cpu = size.cpu;
      if (size.memory) kind.memory = size.memory;
      break;
    }
    return kind;
  }

  const ReadOptions& options_;
  std::deque<JobKind> kinds_;
  std::unordered_map<std::reference_wrapper<const JobKind>, std::uint32_t, Hash, std::equal_to<>>
      positions_;
  std::size_t bytes_ = 0;
};

}  // namespace ebb::io
