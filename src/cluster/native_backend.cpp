#include <ATen/ATen.h>

#include <cmath>
#include <deque>
#include <numeric>

#include "cluster/gradients.h"
#include "cluster/passes.h"
#include "runtime/aligned.h"
#include "runtime/kernels/kernels.h"
#include "train/learning/optimizer.h"

namespace hunch {
namespace {

/// A gradient for each parameter.
struct GradientSet {
  explicit GradientSet(std::span<const at::Tensor> weights) {
    size_t total = 0;
    for (const at::Tensor& weight : weights) total += padded(weight.numel());
    memory.resize(total);
    total = 0;
    for (const at::Tensor& weight : weights)
      tensors.push_back(memory.data() + std::exchange(total, total + padded(weight.numel())));
  }

  AlignedFloats memory;
  std::vector<float*> tensors;
};

/// Runs of slices with at least `positions` positions each, but for the last. Without slices, there
/// is one empty run.
std::vector<std::span<const Examples>> micro_batches(std::span<const Examples> slices,
                                                     int positions) {
  std::vector<std::span<const Examples>> runs;
  do {
    size_t count = 0;
    for (int64_t taken = 0; count < slices.size() && taken < positions;)
      taken += slices[count++].batch.sizes.batch;
    runs.push_back(slices.first(count));
    slices = slices.subspan(count);
  } while (!slices.empty());
  return runs;
}

class ThreadGradients : public Gradients {
 public:
  ThreadGradients(const Student& student, ThreadPool& pool)
      : s_(student),
        pool_(pool),
        passes_(make_passes(s_.graph, s_.config, s_.weights, s_.frozen)) {}

  void reload(size_t parameter) override { passes_->reload(parameter); }

  double sum(std::span<const Examples> slices, int64_t step, Metrics& metrics) override {
    const auto runs = micro_batches(slices, s_.config.micro_batch);
    // In waves, so that a large model has only one set of gradients for each thread, and the sum.
    constexpr int64_t kFloatsToSpare = 16 << 20;
    const size_t wave =
        std::max<int64_t>(pool_.size(), kFloatsToSpare / s_.graph.parameter_count());
    for (size_t first = 0; first < runs.size(); first += wave)
      add_wave(std::span(runs).subspan(first, std::min(wave, runs.size() - first)), first == 0,
               step, metrics);
    metrics = s_.ranks.sum(metrics);
    s_.ranks.sum(sets_[0].memory);
    std::vector<double> squares(s_.weights.size());
    pool_.for_each(squares.size(), [&](size_t i) { squares[i] = sum_of_squares(total(i)); });
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  }

  at::Tensor of(size_t parameter) const override {
    return at::from_blob(sets_[0].tensors[parameter], s_.weights[parameter].sizes());
  }

  Metrics evaluate(std::span<const at::Tensor> weights,
                   std::span<const Examples> slices) const override {
    const auto passes = make_passes(s_.graph, s_.config, weights, s_.frozen);
    std::vector<Metrics> parts(slices.size());
    pool_.for_each(slices.size(), [&](size_t i) { passes->evaluate(slices[i], parts[i]); });
    Metrics metrics;
    for (const Metrics& part : parts) metrics.add(part);
    return metrics;
  }

 private:
  std::span<float> total(size_t parameter) const {
    return {sets_[0].tensors[parameter], static_cast<size_t>(s_.weights[parameter].numel())};
  }

  /// Leaves the sum so far in the first set.
  void add_wave(std::span<const std::span<const Examples>> runs, bool first, int64_t step,
                Metrics& metrics) {
    const size_t offset = first ? 0 : 1;
    while (sets_.size() < offset + runs.size()) sets_.emplace_back(s_.weights);
    std::vector<Metrics> parts(runs.size());
    pool_.for_each(runs.size(), [&](size_t i) {
      GradientSet& own = sets_[offset + i];
      std::ranges::fill(own.memory, 0.0F);
      for (const Examples& slice : runs[i])
        passes_->learn(slice, s_.dropout_seed(step, slice), own.tensors, parts[i]);
    });
    for (const Metrics& part : parts) metrics.add(part);
    pool_.for_each(s_.weights.size(), [&](size_t i) {
      const std::span<float> all = total(i);
      for (size_t part = 1; part < offset + runs.size(); ++part)
        default_kernels().add(all.data(), sets_[part].tensors[i], 1, all.size(), all.data());
    });
  }

  Student s_;
  ThreadPool& pool_;
  std::unique_ptr<Passes> passes_;
  std::deque<GradientSet> sets_;
};

}  // namespace

std::unique_ptr<Gradients> gradients_on_threads(const Student& student, ThreadPool& pool) {
  return std::make_unique<ThreadGradients>(student, pool);
}

}  // namespace hunch
