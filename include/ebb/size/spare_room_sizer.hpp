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
    const Resources spare = scaled(pool.host_size, hosts) + scaled(wanted, share);
    // A host that is still booting is no reason to let go of one that is ready.
    const Resources kept = envelope(wanted, pool.open.used + pool.booting.capacity) + spare;
    return {.jobs = work_due(pool),
            .capacity = {wanted + spare, kept + scaled(pool.host_size, slack)},
            .reason = {Why::spare_room, hosts}};
  }
};

}  // namespace ebb
