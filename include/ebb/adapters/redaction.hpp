#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/printable.hpp"
#include "ebb/model/plan.hpp"

namespace ebb::adapters {

using Secrets = std::vector<std::string>;

[[nodiscard]] inline Secrets secrets_in(const LaunchOptions& options) {
  Secrets secrets;
  for (const auto& [name, value] : options) secrets.push_back(value);
  return secrets;
}

/// A backend's own words, made fit for a log: short, printable, and with `secrets` starred out.
[[nodiscard]] inline std::string redacted(std::string_view text, const Secrets& secrets = {}) {
  constexpr std::size_t longest = 400;
  // Anything shorter is a count or a flag, and would star out parts of ordinary words.
  constexpr std::size_t shortest_secret = 4;
  std::string shown{text.substr(0, longest)};
  for (const std::string& secret : secrets) {
    if (secret.size() < shortest_secret) continue;
    for (auto at = text.find(secret); at < shown.size(); at = text.find(secret, at + 1)) {
      std::fill_n(shown.data() + at, std::min(secret.size(), shown.size() - at), '*');
    }
  }
  return io::printable(shown);
}

}  // namespace ebb::adapters
