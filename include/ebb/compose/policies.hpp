#pragma once

#include <utility>

#include "ebb/drain/drainer.hpp"
#include "ebb/place/placer.hpp"
#include "ebb/size/sizer.hpp"
#include "ebb/supply/supplier.hpp"

namespace ebb {

/// The policies of one pool.
template <Sizer S, Placer P, Drainer D, Supplier U>
struct Policies {
  S sizer;
  P placer;
  D drainer;
  U supplier;
  DrainRules drain_rules{};

  /// The same policies with one replaced.
  template <Sizer Other>
  [[nodiscard]] auto with_sizer(Other other) const {
    return Policies<Other, P, D, U>{std::move(other), placer, drainer, supplier, drain_rules};
  }
  template <Placer Other>
  [[nodiscard]] auto with_placer(Other other) const {
    return Policies<S, Other, D, U>{sizer, std::move(other), drainer, supplier, drain_rules};
  }
  template <Drainer Other>
  [[nodiscard]] auto with_drainer(Other other) const {
    return Policies<S, P, Other, U>{sizer, placer, std::move(other), supplier, drain_rules};
  }
  template <Supplier Other>
  [[nodiscard]] auto with_supplier(Other other) const {
    return Policies<S, P, D, Other>{sizer, placer, drainer, std::move(other), drain_rules};
  }
};

}  // namespace ebb
