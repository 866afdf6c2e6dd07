#pragma once

#include <algorithm>

namespace ebb {

/// A plain mean at first, and a moving one once it has more than `memory` of weight behind it.
class Average {
 public:
  void add(double value, double weight, double memory) {
    if (weight <= 0) return;
    weight_ = std::min(weight_, memory) + weight;
    value_ += (value - value_) * weight / weight_;
  }

  [[nodiscard]] double value_or(double unknown) const { return weight_ > 0 ? value_ : unknown; }

  template <class Archive>
  void archive(Archive& archive) {
    archive(value_, weight_);
  }

 private:
  double value_ = 0;
  double weight_ = 0;
};

}  // namespace ebb
