#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "ebb/io/ascii.hpp"
#include "ebb/io/gitlab/config.hpp"

namespace ebb::io::gitlab {

namespace detail {

/// Resolves dot segments and redundant slashes, and drops a trailing slash.
inline std::string clean_path(const std::string& path) {
  std::string clean = std::filesystem::path{path}.lexically_normal().generic_string();
  if (clean.ends_with('/')) clean.pop_back();
  return clean;
}

}  // namespace detail

/// The key under which a job's cache is stored: its own `key`, or else its name and ref, cleaned.
[[nodiscard]] inline std::string cache_key(std::string_view key, std::string_view job_name = {},
                                           std::string_view ref = {}) {
  const std::string given = key.empty() ? fmt::format("{}/{}", job_name, ref) : std::string{key};
  // Under a root, `..` cannot rise above the top.
  std::string rooted = "/";
  for (std::string_view rest = given; !rest.empty();) {
    const bool slash = ascii::equal_ignoring_case(rest.substr(0, 3), "%2f");
    const bool dot = ascii::equal_ignoring_case(rest.substr(0, 3), "%2e");
    if (slash || rest.front() == '\\') {
      rooted += '/';
    } else {
      rooted += dot ? '.' : rest.front();
    }
    rest.remove_prefix(slash || dot ? 3 : 1);
  }
  std::string clean = detail::clean_path(rooted);
  clean.erase(clean.find_last_not_of("/ \t\n\v\f\r") + 1);
  return clean.erase(0, clean.find_first_not_of('/'));
}

/// The key under `FF_HASH_CACHE_KEYS`, given the SHA-256 of the uncleaned key in hexadecimal.
[[nodiscard]] inline std::string hashed_cache_key(std::string_view sha256) {
  return fmt::format("{}/{}", sha256.substr(0, 2), sha256);
}

/// Where a cache lies in the bucket. Unless the cache is shared, this holds the short token. Empty
/// for a key that is empty or would leave the project's folder.
[[nodiscard]] inline std::optional<std::string> cache_object_path(const Runner& runner,
                                                                  std::int64_t project_id,
                                                                  std::string_view key) {
  const Cache& cache = runner.cache;
  const std::string folder = detail::clean_path(
      fmt::format("{}{}{}project/{}", cache.path, cache.path.empty() ? "" : "/",
                  cache.shared ? "" : "runner/" + runner.short_token.reveal() + "/", project_id));
  std::string object = detail::clean_path(fmt::format("{}/{}", folder, key));
  if (!object.starts_with(folder + "/")) return std::nullopt;
  return object;
}

}  // namespace ebb::io::gitlab
