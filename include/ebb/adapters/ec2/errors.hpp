#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/model/plan.hpp"

/// What EC2's error codes say about whether a call took effect, and what else would fail.
namespace ebb::adapters::ec2 {

[[nodiscard]] inline std::optional<Scope> scope_of(std::string_view code) {
  using enum Scope;
  static constexpr auto codes = std::to_array<std::pair<std::string_view, Scope>>({
      {"RequestLimitExceeded", call},
      {"RequestResourceCountExceeded", call},
      {"Throttling", call},
      {"RequestExpired", call},
      {"IncorrectInstanceState", call},
      // A new instance may be unknown for a while, so this is never taken to mean "gone".
      {"InvalidInstanceID.NotFound", call},
      {"InsufficientInstanceCapacity", offering},
      {"InsufficientHostCapacity", offering},
      {"InsufficientReservedInstanceCapacity", offering},
      {"InsufficientCapacity", offering},
      {"ReservationCapacityExceeded", offering},
      {"UnfulfillableCapacity", offering},
      {"SpotMaxPriceTooLow", offering},
      {"Unsupported", offering},
      // These quotas are for a family of types in the whole region.
      {"VcpuLimitExceeded", type},
      {"InstanceLimitExceeded", type},
      {"InsufficientFreeAddressesInSubnet", zone},
      {"InsufficientVolumeCapacity", zone},
      {"InvalidSubnetID.NotFound", zone},
      {"MaxSpotInstanceCountExceeded", market},
      {"AuthFailure.ServiceLinkedRoleCreationNotPermitted", market},
      {"AuthFailure", everything},
      {"SignatureDoesNotMatch", everything},
      {"InvalidClientTokenId", everything},
      {"ExpiredToken", everything},
      {"Blocked", everything},
      {"OptInRequired", everything},
      {"PendingVerification", everything},
      {"VolumeLimitExceeded", everything},
  });
  const auto* found = std::ranges::find(codes, code, &decltype(codes)::value_type::first);
  return found == codes.end() ? std::nullopt : std::optional{found->second};
}

/// `code` is empty if the response was not one of EC2's own errors, as from a proxy.
[[nodiscard]] inline Outcome outcome_of_error(long status, std::string_view code,
                                              std::string message) {
  if (const auto scope = scope_of(code)) return Outcome::refused(*scope, std::move(message));
  // A mismatch means that an earlier try with this token did arrive.
  const bool rejected = status / 100 == 4 && !code.empty() && code != "IdempotentParameterMismatch";
  // A bad parameter or permission may be one pool's or one type's, so the others are still tried.
  return rejected ? Outcome::refused(Scope::offering, std::move(message))
                  : Outcome::unknown(std::move(message));
}

/// A complaint about a signature quotes the request that was signed, token and all.
[[nodiscard]] inline bool may_quote_credentials(std::string_view code) {
  return code.find("Signature") != std::string_view::npos;
}

}  // namespace ebb::adapters::ec2
