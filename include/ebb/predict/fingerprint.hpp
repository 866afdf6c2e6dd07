#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ebb/model/job.hpp"
#include "ebb/predict/hash.hpp"

namespace ebb {
namespace detail {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); }
[[nodiscard]] constexpr bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.';
}

/// A commit id, a version or a serial number: a word that changes while the job stays the same.
/// Short numbers stay, since they tell shards apart.
[[nodiscard]] constexpr bool is_volatile(std::string_view word) {
  if (word.starts_with('v')) word.remove_prefix(1);
  const auto digits =
      static_cast<std::size_t>(std::ranges::find_if_not(word, is_digit) - word.begin());
  if (digits == word.size()) return digits >= 4;
  if (digits > 0 && word[digits] == '.') return true;
  return word.size() >= 7 && std::ranges::all_of(word, is_hex_digit) &&
         std::ranges::any_of(word, is_digit);
}

[[nodiscard]] inline FieldHash with_stable_parts(FieldHash hash, std::string_view text) {
  std::size_t stable_from = 0;
  std::int64_t gaps = 0;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && is_word_character(text[end])) ++end;
    if (is_volatile(text.substr(start, end - start))) {
      hash = hash.with(text.substr(stable_from, start - stable_from));
      stable_from = end;
      ++gaps;
    }
    start = end + 1;
  }
  // The count keeps the parts of one field from passing for parts of the next.
  return hash.with(text.substr(stable_from)).with(gaps);
}

[[nodiscard]] inline FieldHash repository_hash(const JobIdentity& job) {
  return FieldHash{}.with(job.source).with(job.organisation).with(job.repository);
}

[[nodiscard]] inline Fingerprint key_if(bool meaningful, FieldHash hash) {
  return meaningful ? Fingerprint{hash.value()} : Fingerprint::none;
}

[[nodiscard]] inline bool is_named(const JobIdentity& job) {
  return !job.job_key.empty() || !job.name.empty();
}

[[nodiscard]] inline Fingerprint exact_key(const JobIdentity& job, FieldHash workflow) {
  const FieldHash named = workflow.with(job.job_key).with(job.name);
  return key_if(is_named(job) && (!job.repository.empty() || !job.workflow.empty()),
                named.with(job.architecture).with(job.cpu.count()).with(job.memory.count()));
}

}  // namespace detail

/// Empty unless the job has a key or a name, and a repository or a workflow: "test" alone could
/// be anyone's.
[[nodiscard]] inline std::optional<Fingerprint> fingerprint(const JobIdentity& job) {
  const Fingerprint key = detail::exact_key(job, detail::repository_hash(job).with(job.workflow));
  if (key == Fingerprint::none) return std::nullopt;
  return key;
}

/// The fingerprint, and the broader keys that a job with little history falls back on.
[[nodiscard]] inline JobKeys job_keys(const JobIdentity& job) {
  using namespace detail;
  const FieldHash repository = repository_hash(job);
  const FieldHash workflow = repository.with(job.workflow);
  const FieldHash family = with_stable_parts(with_stable_parts(workflow, job.job_key), job.name);
  return {.exact = exact_key(job, workflow),
          .family = key_if(is_named(job), family),
          .workflow = key_if(!job.workflow.empty(), workflow),
          .repository = key_if(!job.repository.empty(), repository)};
}

}  // namespace ebb
