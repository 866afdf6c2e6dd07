#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ebb/presets.hpp"
#include "ebb/sim/family.hpp"
#include "ebb/sim/fleet_scale.hpp"

/// The models of other autoscalers, and the settings of theirs that are worth a search.
namespace ebb::sim {

struct Peer {
  std::string name;
  /// At its defaults.
  Candidate (*untuned)();
  Family (*family)(const FleetScale&);
};

namespace detail {

[[nodiscard]] inline double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

/// Every peer's lever is its spare room at average load, in hosts.
[[nodiscard]] inline Lever spare_room_lever(const FleetScale& scale) {
  const double start = std::max(std::sqrt(scale.mean_hosts) / 2, 1.0);
  return {.start = start, .most = std::max(4 * scale.peak_hosts, start), .step = 0.01};
}

/// How much of the spare room is fixed. The rest grows with the load. Only with none fixed does
/// a fleet ever empty.
inline const Knob fixed_part{{0, 0.25, 0.5, 0.75, 1}, 2, true};

[[nodiscard]] inline SpareRoomSizer spare_room(double room, double fixed, const FleetScale& scale) {
  return {.hosts = to_thousandths(room * fixed),
          .share = to_thousandths(room * (1 - fixed) / std::max(scale.mean_hosts, 1.0))};
}

/// Whole spare hosts, and a threshold that leaves the rest of the room.
[[nodiscard]] inline PressureThresholds thresholds(double room, double fixed, double band,
                                                   const FleetScale& scale) {
  const SpareRoomSizer spare = spare_room(room, fixed, scale);
  const double scale_up = std::max(to_thousandths(1 / (1 + spare.share)), 0.01);
  return {.scale_up = scale_up,
          .scale_down = to_thousandths(scale_up * band),
          .spare_hosts = static_cast<int>(std::lround(spare.hosts))};
}

[[nodiscard]] inline Candidate depot(const PressureThresholds& settings,
                                     Duration drain_timeout = presets::depot_drain_rules.timeout) {
  presets::DepotPolicies policies = presets::depot_policies(settings);
  policies.drain_rules.timeout = drain_timeout;
  return {{{type_erased(policies)}, PercentileEstimator{}},
          {{"scale_up", settings.scale_up},
           {"scale_down", settings.scale_down},
           {"spare_hosts", static_cast<double>(settings.spare_hosts)},
           {"cooldown", settings.cooldown},
           {"drain_timeout", drain_timeout}}};
}

[[nodiscard]] inline Family depot_family(const FleetScale& scale) {
  const Knob band{{0.6, 0.8, 1}, 2};
  const Knob cooldown{{10, 60, 180}};
  const Knob drain_timeout{{10, 60, 180, 600}, 1};
  return {spare_room_lever(scale),
          {fixed_part, band, cooldown, drain_timeout},
          [scale](double room, std::span<const double> knobs) {
            PressureThresholds settings = thresholds(room, knobs[0], knobs[1], scale);
            settings.cooldown = from_seconds(knobs[2]);
            return depot(settings, from_seconds(knobs[3]));
          }};
}

[[nodiscard]] inline Candidate karpenter(const presets::KarpenterSettings& settings) {
  return {{{type_erased(presets::karpenter_policies(settings))}, NoEstimator{}},
          {{"spare_hosts", settings.placeholders.hosts},
           {"spare_share", settings.placeholders.share},
           {"consolidate_after", settings.consolidate_after},
           {"budget", settings.budget}}};
}

[[nodiscard]] inline Family karpenter_family(const FleetScale& scale) {
  const Knob consolidate_after{{0, 60, 180, 360, 600, 1800}, 1};
  const Knob budget{{0.1, 1}, 1};
  return {spare_room_lever(scale),
          {fixed_part, consolidate_after, budget},
          [scale](double room, std::span<const double> knobs) {
            return karpenter({spare_room(room, knobs[0], scale), from_seconds(knobs[1]), knobs[2]});
          }};
}

[[nodiscard]] inline Candidate cluster_autoscaler(
    const presets::ClusterAutoscalerSettings& settings) {
  return {{{type_erased(presets::cluster_autoscaler_policies(settings))}, NoEstimator{}},
          {{"spare_hosts", settings.placeholders.hosts},
           {"spare_share", settings.placeholders.share},
           {"utilization_threshold", settings.utilization_threshold},
           {"unneeded_time", settings.unneeded_time},
           {"delay_after_add", settings.delay_after_add}}};
}

[[nodiscard]] inline Family cluster_autoscaler_family(const FleetScale& scale) {
  const Knob threshold{{0, 0.5, 1}, 1};
  const Knob unneeded_time{{0, 60, 180, 360, 600, 1800}};
  const Knob delay_after_add{{0, 300, 600, 1200}, 1};
  return {spare_room_lever(scale),
          {fixed_part, threshold, unneeded_time, delay_after_add},
          [scale](double room, std::span<const double> knobs) {
            return cluster_autoscaler({spare_room(room, knobs[0], scale), knobs[1],
                                       from_seconds(knobs[2]), from_seconds(knobs[3])});
          }};
}

[[nodiscard]] inline Candidate escalator(const presets::EscalatorSettings& settings) {
  return {{{type_erased(presets::escalator_policies(settings))}, NoEstimator{}},
          {{"scale_up", settings.scale_up},
           {"slow_removal_below", settings.slow_removal_below},
           {"fast_removal_below", settings.fast_removal_below},
           {"spare_hosts", static_cast<double>(settings.spare_hosts)},
           {"scan_interval", settings.scan_interval},
           {"scale_up_cool_down", settings.scale_up_cool_down},
           {"soft_delete_grace", settings.soft_delete_grace}}};
}

[[nodiscard]] inline Family escalator_family(const FleetScale& scale) {
  const Knob band{{0.6, 0.8, 1}, 2};
  const Knob grace{{0, 60, 180, 600}};
  return {spare_room_lever(scale),
          {fixed_part, band, grace},
          [scale](double room, std::span<const double> knobs) {
            const PressureThresholds levels = thresholds(room, knobs[0], knobs[1], scale);
            return escalator({.scale_up = levels.scale_up,
                              .slow_removal_below = levels.scale_down,
                              .fast_removal_below = to_thousandths(levels.scale_down * 0.8),
                              .spare_hosts = levels.spare_hosts,
                              .scan_interval = std::chrono::seconds{10},
                              .scale_up_cool_down = {},
                              .soft_delete_grace = from_seconds(knobs[2])});
          }};
}

}  // namespace detail

[[nodiscard]] inline std::vector<Peer> peers() {
  using namespace detail;
  return {{"depot", [] { return depot({}); }, depot_family},
          {"karpenter", [] { return karpenter({}); }, karpenter_family},
          {"cluster-autoscaler", [] { return cluster_autoscaler({}); }, cluster_autoscaler_family},
          {"escalator", [] { return escalator({}); }, escalator_family}};
}

/// `contender` with fixed spare room in place of its own sizer.
[[nodiscard]] inline Family with_fixed_room(const Contender& contender, const FleetScale& scale) {
  const Knob keep_after_launch{{0, 300, 600}, 1};
  return {detail::spare_room_lever(scale),
          {detail::fixed_part, keep_after_launch},
          [contender, scale](double room, std::span<const double> knobs) {
            const SpareRoomSizer spare = detail::spare_room(room, knobs[0], scale);
            const Pace pace{.keep_after_launch = from_seconds(knobs[1])};
            Candidate candidate{contender,
                                {{"spare_hosts", spare.hosts},
                                 {"spare_share", spare.share},
                                 {"keep_after_launch", pace.keep_after_launch}}};
            for (AnyPolicies& pool : candidate.contender.policies) pool.sizer = Paced{spare, pace};
            return candidate;
          }};
}

/// The same family with one more knob: a fixed number of stopped hosts.
[[nodiscard]] inline Family with_standby(Family family, const FleetScale& scale) {
  Knob hosts{{0, 1}};
  while (hosts.values.back() < scale.peak_hosts)
    hosts.values.push_back(std::ceil(hosts.values.back() * 1.5));
  while (hosts.values[hosts.start + 1] < std::sqrt(scale.mean_hosts * scale.peak_hosts))
    ++hosts.start;
  family.knobs.push_back(std::move(hosts));
  family.make = [make = std::move(family.make)](double lever, std::span<const double> knobs) {
    Candidate candidate = make(lever, knobs.first(knobs.size() - 1));
    candidate.standby_hosts = static_cast<int>(knobs.back());
    candidate.settings.push_back({"standby_hosts", knobs.back()});
    return candidate;
  };
  return family;
}

}  // namespace ebb::sim
