#include <deque>
#include <numeric>

#include "runtime/tape.h"
#include "train/learning/backend.h"
#include "train/learning/optimizer.h"
#include "train/learning/slice_metrics.h"

namespace hunch {
namespace {

/// A tensor for each parameter, in one block of memory that starts as zeros.
struct TensorSet {
  /// Those that are not `wanted` are empty.
  explicit TensorSet(const Graph& graph, const std::function<bool(size_t)>& wanted = {}) {
    std::vector<size_t> sizes;
    size_t total = 0;
    for (const Parameter& parameter : graph.parameters()) {
      sizes.push_back(!wanted || wanted(sizes.size()) ? element_count(parameter.shape) : 0);
      total += padded(sizes.back());
    }
    memory.resize(total);
    float* next = memory.data();
    for (const size_t size : sizes) {
      starts.push_back(std::exchange(next, next + padded(size)));
      tensors.emplace_back(starts.back(), size);
    }
  }

  TensorSet(const TensorSet&) = delete;

  AlignedFloats memory;
  std::vector<float*> starts;
  std::vector<std::span<float>> tensors;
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

class NativeBackend : public Backend {
 public:
  NativeBackend(const BackendSetup& setup, const Tensors& weights, ThreadPool& pool)
      : setup_(setup),
        graph_(setup.objective.graph),
        pool_(pool),
        plan_(graph_, setup.config.arithmetic(), setup.frozen),
        kept_{TensorSet(graph_), TensorSet(graph_), TensorSet(graph_),
              TensorSet(graph_,
                        [&](size_t i) { return setup.optimizer_of(i) == Optimizer::AdamW; })} {
    for (size_t i = 0; i < graph_.parameters().size(); ++i) {
      for (const Kept kept : {Kept::Weight, Kept::Average})
        NativeBackend::write(kept, i, weight_for(weights, graph_.parameters()[i]));
    }
  }

  double sum_gradients(std::span<const Examples> slices, int64_t step, Metrics& metrics) override {
    const auto runs = micro_batches(slices, setup_.config.micro_batch);
    // In waves, so that a large model has only one set of gradients for each thread, and the sum.
    constexpr int64_t kFloatsToSpare = 16 << 20;
    const size_t wave = std::max<int64_t>(pool_.size(), kFloatsToSpare / graph_.parameter_count());
    for (size_t first = 0; first < runs.size(); first += wave)
      add_wave(std::span(runs).subspan(first, std::min(wave, runs.size() - first)), first == 0,
               step, metrics);
    metrics = setup_.ranks.sum(metrics);
    setup_.ranks.sum(gradients_[0].memory);

    std::vector<double> squares(graph_.parameters().size());
    pool_.for_each(squares.size(),
                   [&](size_t i) { squares[i] = sum_of_squares(gradients_[0].tensors[i]); });
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  }

  void update(const Change& change) override {
    pool_.for_each(change.rates.size(), [&](size_t i) {
      if (const auto& rates = change.rates[i]) update_one(i, change, *rates);
    });
  }

  Metrics evaluate(std::span<const Examples> slices) const override {
    TrainingPlan averaged(graph_, setup_.config.arithmetic(), setup_.frozen);
    for (size_t i = 0; i < graph_.parameters().size(); ++i)
      averaged.load(i, tensor(Kept::Average, i).data());
    const auto runs = micro_batches(slices, setup_.config.micro_batch);
    std::vector<Metrics> parts(runs.size());
    pool_.for_each(runs.size(), [&](size_t i) {
      Tape& tape = started_tape(averaged);
      for (const Examples& slice : runs[i]) run_forward(tape, slice, {}, parts[i]);
    });
    Metrics metrics;
    for (const Metrics& part : parts) metrics.add(part);
    return metrics;
  }

  Tensor read(Kept kept, size_t i) const override {
    const std::span values = tensor(kept, i);
    return {resolve(graph_.parameters()[i].shape), {values.begin(), values.end()}};
  }

  void write(Kept kept, size_t i, const Tensor& given) override {
    std::ranges::copy(given.values, tensor(kept, i).begin());
    if (kept == Kept::Weight) plan_.load(i, tensor(kept, i).data());
  }

 private:
  std::span<float> tensor(Kept kept, size_t i) const {
    return kept_[static_cast<size_t>(kept)].tensors[i];
  }

  void update_one(size_t i, const Change& change, Rates rates) {
    const Update update = {tensor(Kept::Weight, i),
                           gradients_[0].starts[i],
                           tensor(Kept::Mean, i).data(),
                           tensor(Kept::Average, i).data(),
                           static_cast<float>(change.gradient_scale),
                           static_cast<float>(rates.learning),
                           static_cast<float>(rates.weight_decay),
                           static_cast<float>(change.average_rate)};
    const TrainConfig& config = setup_.config;
    if (const Optimizer optimizer = setup_.optimizer_of(i); optimizer == Optimizer::AdamW) {
      native_adamw_update(update, tensor(Kept::Variance, i).data(), change.step, config.adam_beta2);
    } else {
      native_muon_update(update, graph_.parameters()[i].shape[0].size, config.arithmetic(),
                         optimizer == Optimizer::Aurora);
    }
    plan_.load(i, update.weight.data());
  }

  /// This thread's own.
  static Tape& started_tape(const TrainingPlan& plan) {
    thread_local Tape tape;
    tape.start(plan);
    return tape;
  }

  void run_forward(Tape& tape, const Examples& slice, std::optional<uint64_t> dropout_seed,
                   Metrics& metrics) const {
    tape.forward(slice.batch, dropout_seed);
    add_slice_metrics(setup_.objective, slice, [&](size_t i) { return tape.output(i); }, metrics);
  }

  /// Leaves the sum so far in the first set of gradients.
  void add_wave(std::span<const std::span<const Examples>> runs, bool first, int64_t step,
                Metrics& metrics) {
    static constexpr float kOne = 1;
    std::vector<const float*> d_outputs(graph_.outputs().size());
    d_outputs[*graph_.find_output(kLossOutput)] = &kOne;

    const size_t offset = first ? 0 : 1;
    while (gradients_.size() < offset + runs.size()) gradients_.emplace_back(graph_);
    std::vector<Metrics> parts(runs.size());
    pool_.for_each(runs.size(), [&](size_t i) {
      TensorSet& own = gradients_[offset + i];
      std::ranges::fill(own.memory, 0.0F);
      Tape& tape = started_tape(plan_);
      for (const Examples& slice : runs[i]) {
        run_forward(tape, slice, setup_.dropout_seed(step, slice), parts[i]);
        tape.backward(d_outputs, own.starts);
      }
      tape.finish(own.starts);
    });
    for (const Metrics& part : parts) metrics.add(part);
    pool_.for_each(graph_.parameters().size(), [&](size_t i) {
      const std::span<float> all = gradients_[0].tensors[i];
      for (size_t part = 1; part < offset + runs.size(); ++part)
        default_kernels().add(all.data(), gradients_[part].starts[i], 1, all.size(), all.data());
    });
  }

  BackendSetup setup_;
  const Graph& graph_;
  ThreadPool& pool_;
  TrainingPlan plan_;
  std::array<TensorSet, kKeptNames.size()> kept_;
  std::deque<TensorSet> gradients_;
};

}  // namespace

std::unique_ptr<Backend> make_native_backend(const BackendSetup& setup, const Tensors& weights,
                                             ThreadPool& pool) {
  return std::make_unique<NativeBackend>(setup, weights, pool);
}

}  // namespace hunch
