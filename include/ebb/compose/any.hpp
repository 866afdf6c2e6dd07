#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ebb/compose/basic_autoscaler.hpp"

/// Policies whose type is chosen at run time. Each owns a copy of what it was made from.
namespace ebb {

template <class T, class Self>
concept NotSelf = !std::same_as<T, Self>;

class AnySizer {
 public:
  template <NotSelf<AnySizer> S>
    requires Sizer<S>
  AnySizer(S sizer)
      : size_{[sizer = std::move(sizer)](const PoolView& pool) mutable {
          return sizer.size(pool);
        }} {}

  [[nodiscard]] Demand size(const PoolView& pool) { return size_(pool); }

 private:
  std::function<Demand(const PoolView&)> size_;
};

class AnyPlacer {
 public:
  template <NotSelf<AnyPlacer> P>
    requires Placer<P>
  AnyPlacer(P placer)
      : search_{search_of(placer)},
        choose_{[placer = std::move(placer)](std::span<const Host* const> hosts,
                                             const RunningJob& job) mutable {
          return placer.choose(hosts, job);
        }} {}

  [[nodiscard]] Search search() const { return search_; }
  [[nodiscard]] const Host* choose(std::span<const Host* const> hosts, const RunningJob& job) {
    return choose_(hosts, job);
  }

 private:
  Search search_;
  std::function<const Host*(std::span<const Host* const>, const RunningJob&)> choose_;
};

class AnyDrainer {
 public:
  template <NotSelf<AnyDrainer> D>
    requires Drainer<D>
  AnyDrainer(D drainer)
      : rank_{[drainer = std::move(drainer)](std::span<const Host* const> hosts,
                                             const PoolView& pool) mutable {
          return drainer.rank(hosts, pool);
        }} {}

  [[nodiscard]] Ranking rank(std::span<const Host* const> hosts, const PoolView& pool) {
    return rank_(hosts, pool);
  }

 private:
  std::function<Ranking(std::span<const Host* const>, const PoolView&)> rank_;
};

class AnySupplier {
 public:
  template <NotSelf<AnySupplier> U>
    requires Supplier<U>
  AnySupplier(U supplier)
      : supply_{[supplier = std::move(supplier)](const Shortfall& shortfall,
                                                 const PoolView& pool) mutable {
          return supplier.supply(shortfall, pool);
        }} {}

  [[nodiscard]] std::vector<Purchase> supply(const Shortfall& shortfall, const PoolView& pool) {
    return supply_(shortfall, pool);
  }

 private:
  std::function<std::vector<Purchase>(const Shortfall&, const PoolView&)> supply_;
};

class AnyEstimator {
 public:
  template <NotSelf<AnyEstimator> E>
    requires Estimator<E>
  AnyEstimator(E estimator) : held_{std::make_unique<Holder<E>>(std::move(estimator))} {}
  AnyEstimator(const AnyEstimator& other) : held_{other.held_->clone()} {}
  AnyEstimator(AnyEstimator&&) noexcept = default;
  AnyEstimator& operator=(AnyEstimator other) noexcept {
    held_ = std::move(other.held_);
    return *this;
  }

  void record(const Run& run) { held_->record(run); }
  [[nodiscard]] Prediction predict(const JobKeys& keys, Time now) {
    return held_->predict(keys, now);
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    virtual void record(const Run& run) = 0;
    [[nodiscard]] virtual Prediction predict(const JobKeys& keys, Time now) = 0;
    [[nodiscard]] virtual std::unique_ptr<Interface> clone() const = 0;
  };

  template <class E>
  struct Holder final : Interface {
    explicit Holder(E held) : estimator{std::move(held)} {}
    void record(const Run& run) override { estimator.record(run); }
    Prediction predict(const JobKeys& keys, Time now) override {
      return estimator.predict(keys, now);
    }
    [[nodiscard]] std::unique_ptr<Interface> clone() const override {
      return std::make_unique<Holder>(estimator);
    }
    E estimator;
  };

  std::unique_ptr<Interface> held_;
};

using AnyPolicies = Policies<AnySizer, AnyPlacer, AnyDrainer, AnySupplier>;
using AnyAutoscaler = BasicAutoscaler<AnySizer, AnyPlacer, AnyDrainer, AnySupplier, AnyEstimator>;

template <Sizer S, Placer P, Drainer D, Supplier U>
[[nodiscard]] AnyPolicies type_erased(const Policies<S, P, D, U>& policies) {
  return {policies.sizer, policies.placer, policies.drainer, policies.supplier,
          policies.drain_rules};
}

}  // namespace ebb
