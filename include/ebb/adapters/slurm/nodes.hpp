#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/adapters/slurm/client.hpp"
#include "ebb/model/id.hpp"

namespace ebb::adapters::slurm {

/// A node whose comment is `ebb:ID` is that host. Any other is the host of its own name.
inline constexpr std::string_view claim_prefix = "ebb:";
inline constexpr std::string_view drain_reason = "ebb is scaling down";

struct Node {
  HostId host{};
  /// A base state and flags, as in "mixed+drain".
  std::string state{};
  std::string reason{};

  [[nodiscard]] bool is(std::initializer_list<std::string_view> words) const {
    for (std::string_view rest = state; !rest.empty();) {
      if (std::ranges::find(words, io::ascii::take_until(rest, '+')) != words.end()) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_busy() const { return is({"allocated", "mixed", "completing"}); }
  [[nodiscard]] bool is_drained() const { return is({"drain"}); }
  /// A node is in Slurm's tables long before and after there is a host behind it.
  [[nodiscard]] bool is_present() const {
    return is_busy() || !is({"down", "future", "unknown", "not_responding", "powered_down"});
  }
};

/// By name.
using Nodes = std::map<std::string, Node, std::less<>>;

/// Every node, or only the one named. A claim that was `known` stands until another replaces it,
/// so that an edited comment does not hide a host's jobs. Throws `io::InputError`.
[[nodiscard]] inline Nodes read_nodes(const Client& client, const Nodes& known,
                                      const std::string& only = {}) {
  std::vector<std::string> arguments{"sinfo", "--all", "--local", "--Node"};
  if (!only.empty()) arguments.push_back("--nodes=" + only);
  static constexpr auto columns =
      std::to_array<std::string_view>({"NodeList", "StateComplete", "Comment", "Reason"});
  Nodes nodes;
  client.for_each_row(std::move(arguments), columns, [&](const auto& row) {
    const auto& [name, state, comment, reason] = row;
    Node node{name, std::string{state}, std::string{reason}};
    if (comment.starts_with(claim_prefix) && comment != claim_prefix) {
      node.host = comment.substr(claim_prefix.size());
    } else if (const auto earlier = known.find(name); earlier != known.end()) {
      node.host = earlier->second.host;
    }
    // A node has a row for each of its partitions.
    nodes.emplace(name, std::move(node));
  });
  return nodes;
}

}  // namespace ebb::adapters::slurm
