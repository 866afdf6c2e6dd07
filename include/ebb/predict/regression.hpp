#pragma once

#include <array>
#include <cstddef>
#include <numeric>

namespace ebb {

/// A weighted least-squares fit that is kept current one sample at a time and forgets old ones.
///
/// It keeps the normal equations and takes one Gauss-Seidel step towards their solution for each
/// sample. Unlike recursive least squares, that cannot blow up while a signal stays flat.
template <std::size_t Signals>
class Regression {
 public:
  using Vector = std::array<double, Signals>;

  /// The fit starts at `prior`, which never counts for more than `prior_samples` samples.
  Regression(const Vector& prior, double prior_samples)
      : prior_{prior}, prior_samples_{prior_samples}, slopes_{prior} {}

  /// Earlier samples keep the share `kept` of their weight.
  void add(const Vector& signals, double outcome, double weight, double kept) {
    for (std::size_t i = 0; i < Signals; ++i) {
      const double weighted = weight * signals[i];
      for (std::size_t j = 0; j < Signals; ++j)
        products_[i][j] = products_[i][j] * kept + weighted * signals[j];
      outcomes_[i] = outcomes_[i] * kept + weighted * outcome;
      const double pull = prior_samples_ + ridge * products_[i][i];
      const double error =
          outcomes_[i] - dot(products_[i], slopes_) + pull * (prior_[i] - slopes_[i]);
      slopes_[i] += error / (products_[i][i] + pull);
    }
  }

  [[nodiscard]] double predict(const Vector& signals) const { return dot(slopes_, signals); }

  template <class Archive>
  void archive(Archive& archive) {
    archive(products_, outcomes_, slopes_);
  }

 private:
  /// Keeps signals that move together from taking huge slopes that cancel.
  static constexpr double ridge = 1e-3;

  [[nodiscard]] static double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  Vector prior_;
  double prior_samples_;
  Vector slopes_;
  std::array<Vector, Signals> products_{};
  Vector outcomes_{};
};

}  // namespace ebb
