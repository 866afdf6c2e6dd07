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

namespace detail {

/// What a policy that learns offers besides its own calls.
struct Learner {
  virtual ~Learner() = default;
  [[nodiscard]] virtual SavedPart save() const = 0;
  [[nodiscard]] virtual bool restore(const SavedPart& saved) = 0;
};

template <class Interface, class Policy>
struct Holding : Interface {
  explicit Holding(Policy held) : policy{std::move(held)} {}
  [[nodiscard]] SavedPart save() const final { return save_part(policy); }
  [[nodiscard]] bool restore(const SavedPart& saved) final { return restore_part(saved, policy); }

  Policy policy;
};

/// Copies, saves and restores the policy that it holds.
template <class Interface>
class AnyLearner {
 public:
  explicit AnyLearner(std::unique_ptr<Interface> held) : held_{std::move(held)} {}
  AnyLearner(const AnyLearner& other) : held_{other.held_->clone()} {}
  AnyLearner(AnyLearner&&) noexcept = default;
  AnyLearner& operator=(const AnyLearner& other) {
    if (this != &other) held_ = other.held_->clone();
    return *this;
  }
  AnyLearner& operator=(AnyLearner&&) noexcept = default;

  [[nodiscard]] SavedPart save_held() const { return held_->save(); }
  [[nodiscard]] bool restore_held(const SavedPart& saved) { return held_->restore(saved); }

 protected:
  [[nodiscard]] Interface& held() { return *held_; }

 private:
  std::unique_ptr<Interface> held_;
};

struct SizerCalls : Learner {
  [[nodiscard]] virtual std::unique_ptr<SizerCalls> clone() const = 0;
  [[nodiscard]] virtual Demand size(const PoolView& pool) = 0;
};

template <class S>
struct HeldSizer final : Holding<SizerCalls, S> {
  using Holding<SizerCalls, S>::Holding;
  [[nodiscard]] std::unique_ptr<SizerCalls> clone() const override {
    return std::make_unique<HeldSizer>(*this);
  }
  Demand size(const PoolView& pool) override { return this->policy.size(pool); }
};

struct EstimatorCalls : Learner {
  [[nodiscard]] virtual std::unique_ptr<EstimatorCalls> clone() const = 0;
  virtual void record(const Run& run) = 0;
  [[nodiscard]] virtual Prediction predict(const JobKeys& keys, Time now) = 0;
};

template <class E>
struct HeldEstimator final : Holding<EstimatorCalls, E> {
  using Holding<EstimatorCalls, E>::Holding;
  [[nodiscard]] std::unique_ptr<EstimatorCalls> clone() const override {
    return std::make_unique<HeldEstimator>(*this);
  }
  void record(const Run& run) override { this->policy.record(run); }
  Prediction predict(const JobKeys& keys, Time now) override {
    return this->policy.predict(keys, now);
  }
};

}  // namespace detail

class AnySizer : public detail::AnyLearner<detail::SizerCalls> {
 public:
  template <NotSelf<AnySizer> S>
    requires Sizer<S>
  AnySizer(S sizer) : AnyLearner{std::make_unique<detail::HeldSizer<S>>(std::move(sizer))} {}

  [[nodiscard]] Demand size(const PoolView& pool) { return held().size(pool); }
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

class AnyEstimator : public detail::AnyLearner<detail::EstimatorCalls> {
 public:
  template <NotSelf<AnyEstimator> E>
    requires Estimator<E>
  AnyEstimator(E estimator)
      : AnyLearner{std::make_unique<detail::HeldEstimator<E>>(std::move(estimator))} {}

  void record(const Run& run) { held().record(run); }
  [[nodiscard]] Prediction predict(const JobKeys& keys, Time now) {
    return held().predict(keys, now);
  }
};

using AnyPolicies = Policies<AnySizer, AnyPlacer, AnyDrainer, AnySupplier>;
using AnyAutoscaler = BasicAutoscaler<AnySizer, AnyPlacer, AnyDrainer, AnySupplier, AnyEstimator>;

template <Sizer S, Placer P, Drainer D, Supplier U>
[[nodiscard]] AnyPolicies type_erased(const Policies<S, P, D, U>& policies) {
  return {policies.sizer, policies.placer, policies.drainer, policies.supplier,
          policies.drain_rules};
}

}  // namespace ebb
