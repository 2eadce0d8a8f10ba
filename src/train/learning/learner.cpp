#include "train/learning/learner.h"

#include <algorithm>
#include <cmath>

#include "train/cluster.h"
#include "train/learning/optimizer.h"
#include "train/start.h"

namespace hunch {

Learner::Learner(const Objective& objective, const TrainConfig& config, const Tensors& weights,
                 ThreadPool& pool, RateFactors factors, const Ranks& ranks)
    : parameters_(objective.graph.parameters()),
      factors_(std::move(factors)),
      ranks_(ranks),
      frozen_(frozen_parameters(config, objective.graph)),
      setup_{objective, config, frozen_, ranks_},
      backend_(config.is_native() ? make_native_backend(setup_, weights, pool)
                                  : cluster().make_backend(setup_, weights)) {}

void Learner::stage(std::span<Examples> batches, ThreadPool& pool) const {
  pool.for_each(batches.size(), [&](size_t i) { backend_->stage(batches[i]); });
}

Metrics Learner::train(std::span<const Examples> batches, int64_t step, double rate_factor) {
  const TrainConfig& config = setup_.config;
  Metrics metrics;
  const double length = backend_->sum_gradients(batches, step, metrics);
  if (!std::isfinite(metrics.means()["loss"])) throw Diverged("the loss is NaN or infinite");
  const double positions = metrics.totals().at("loss").count;
  const double norm = length / positions;
  if (!std::isfinite(norm)) throw Diverged("the gradient is NaN or infinite");
  metrics.add("gradient_norm", norm, 1);

  const double clipping = config.clip > 0 && norm > config.clip ? config.clip / norm : 1;
  Change change = {step, clipping / positions, ema_rate(config.ema, step)};
  change.rates.resize(parameters_.size());
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (frozen_[i]) continue;
    const bool adam = setup_.optimizer_of(i) == Optimizer::AdamW;
    const double rate = rate_factor *
                        (parameters_[i].name.starts_with("blocks.") ? factors_.blocks : 1) *
                        (adam && !factors_.adam.empty() ? factors_.adam[i] : 1) *
                        (adam ? config.adam_lr : config.muon_lr);
    const double decay = parameters_[i].hidden_matrix      ? config.weight_decay
                         : parameters_[i].shape.size() > 1 ? config.table_decay
                                                           : 0;
    change.rates[i] = Rates{rate, decay};
  }
  backend_->update(change);
  return metrics;
}

Metrics Learner::evaluate(std::span<const Examples> batches) const {
  return ranks_.sum(backend_->evaluate(batches));
}

Tensor Learner::read_finite(Kept kept, size_t parameter) const {
  Tensor tensor = backend_->read(kept, parameter);
  if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }))
    throw Diverged("a weight is NaN or infinite");
  return tensor;
}

Tensors Learner::averaged_weights() const {
  Tensors tensors;
  for (size_t i = 0; i < parameters_.size(); ++i)
    tensors[parameters_[i].name] = read_finite(Kept::Average, i);
  return tensors;
}

void Learner::for_each_kept(
    const std::function<void(const std::string&, Kept, size_t)>& visit) const {
  for (const Kept kept : {Kept::Weight, Kept::Average, Kept::Mean, Kept::Variance}) {
    for (size_t i = 0; i < parameters_.size(); ++i) {
      if (kept == Kept::Variance && setup_.optimizer_of(i) != Optimizer::AdamW) continue;
      visit(fmt::format("{}/{}", kKeptNames[static_cast<size_t>(kept)], parameters_[i].name), kept,
            i);
    }
  }
}

Tensors Learner::state() const {
  Tensors tensors;
  for_each_kept(
      [&](const std::string& name, Kept kept, size_t i) { tensors[name] = read_finite(kept, i); });
  return tensors;
}

void Learner::restore(const Tensors& state) {
  for_each_kept([&](const std::string& name, Kept kept, size_t i) {
    backend_->write(kept, i, weight_for(state, {name, parameters_[i].shape}));
  });
}

}  // namespace hunch
