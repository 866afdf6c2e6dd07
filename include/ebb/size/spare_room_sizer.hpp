#pragma once

#include "ebb/size/sizer.hpp"

namespace ebb {

/// Holds room for the queue, and a fixed amount more. It is what the placeholder pods of a
/// Kubernetes cluster do.
struct SpareRoomSizer {
  /// In hosts of the smallest type, which need not be whole.
  double hosts = 0;
  /// Further spare room, as a share of what is in use.
  double share = 0;
  /// How much more must be spare before a host is let go, in hosts.
  double slack = 0;

  [[nodiscard]] Demand size(const PoolView& pool) const {
    const Resources wanted = pool.open.used + total_needs(pool.queue);
    const Resources low = wanted + scaled(pool.host_size, hosts) + scaled(wanted, share);
    return {.jobs = work_due(pool),
            .capacity = {low, low + scaled(pool.host_size, slack)},
            .reason = {Why::spare_room, hosts}};
  }
};

}  // namespace ebb
