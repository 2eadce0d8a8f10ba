#include "runtime/runtime.h"

#include <algorithm>
#include <utility>

#include "runtime/plan.h"
#include "util/threads/lockstep_pool.h"

namespace hunch {
namespace {

constexpr Sizes kOnePosition = {.batch = 1, .moves = 32, .sequence = 64, .pieces = 32};

/// Below this many operations in a step, threads spend more on meeting than they save.
constexpr int64_t kLeastSharedWork = 2'000'000;

struct Workspace {
  AlignedFloats memory;
  std::vector<size_t> offsets;  ///< Of each buffer, then of the scratch space.
  size_t scratch = 0;           ///< For each thread.
  std::vector<Slot> values;
  // What it is laid out for.
  uint64_t runtime = 0;
  Sizes sizes;
};

class Runtime : public Executor {
 public:
  Runtime(Graph graph, const Tensors& weights, const RuntimeOptions& options)
      : graph_(std::move(graph)),
        kernels_(*options.kernels),
        plan_(graph_, weights, kernels_, options.precision),
        steps_(plan_.program.steps) {
    if (options.threads > 1 && graph_.flops(kOnePosition) >= kLeastSharedWork * std::ssize(steps_))
      lockstep_.emplace(options.threads);
  }

  const Graph& graph() const override { return graph_; }

  void run(const Batch& batch, Outputs& outputs) const override { run(batch, outputs, false); }
  void run_shared(const Batch& batch, Outputs& outputs) const override {
    run(batch, outputs, lockstep_.has_value());
  }

 private:
  void run(const Batch& batch, Outputs& outputs, bool shared) const {
    thread_local Workspace own;
    Workspace& workspace = own;
    lay_out(batch.sizes, workspace);
    bind_inputs(graph_, batch, workspace.values);

    const auto work = [&](size_t member, size_t members) {
      float* memory = workspace.memory.data();
      float* scratch = memory + workspace.offsets.back() + member * workspace.scratch;
      for (size_t i = 0; i < steps_.size(); ++i) {
        run_step({graph_, steps_[i], batch.sizes, workspace.values}, kernels_,
                 memory + workspace.offsets[plan_.buffers[i]], scratch, {member, members});
        if (members > 1) lockstep_->meet();
      }
    };
    if (!shared || !lockstep_->try_run(std::cref(work))) work(0, 1);

    outputs.resize(graph_.outputs().size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Value value = plan_.program.holders[graph_.outputs()[i].value];
      const float* data = workspace.values[value].floats;
      outputs[i].assign(data, data + element_count(graph_.node(value).shape, batch.sizes));
    }
  }

  /// A layout also serves a batch of the same size with fewer moves or pieces, or a shorter
  /// sequence.
  void lay_out(const Sizes& wanted, Workspace& workspace) const {
    Sizes& sizes = workspace.sizes;
    if (std::exchange(workspace.runtime, id_) != id_) {
      sizes = {};
    } else if (wanted.batch == sizes.batch && wanted.moves <= sizes.moves &&
               wanted.sequence <= sizes.sequence && wanted.pieces <= sizes.pieces) {
      return;
    }
    if (wanted.batch != sizes.batch) sizes = {};
    sizes = {wanted.batch, std::max(wanted.moves, sizes.moves), wanted.sequence,
             std::max(wanted.pieces, sizes.pieces)};
    workspace.runtime = 0;
    std::vector<size_t>& offsets = workspace.offsets;
    offsets.assign(plan_.buffer_count + 1, 0);
    workspace.scratch = 0;
    for (size_t i = 0; i < steps_.size(); ++i) {
      const StepView step(graph_, steps_[i], sizes, {});
      size_t& buffer = offsets[plan_.buffers[i]];
      buffer = std::max(buffer, step.result_size());
      workspace.scratch = std::max(workspace.scratch, padded(step.scratch_size()));
    }
    size_t total = 0;
    for (size_t& offset : offsets) total += padded(std::exchange(offset, total));
    total += workspace.scratch * (lockstep_ ? lockstep_->size() : 1);
    if (workspace.memory.size() < total) workspace.memory.resize(total);
    workspace.values = plan_.slots;
    for (size_t i = 0; i < steps_.size(); ++i)
      workspace.values[steps_[i].result].floats =
          workspace.memory.data() + offsets[plan_.buffers[i]];
    workspace.runtime = id_;
  }

  /// Not an address, which a later runtime could have too.
  static uint64_t next_id() {
    static std::atomic<uint64_t> count;
    return ++count;
  }

  uint64_t id_ = next_id();
  Graph graph_;
  const Kernels& kernels_;
  Plan plan_;
  const std::vector<Step>& steps_;
  mutable std::optional<LockstepPool> lockstep_;
};

}  // namespace

std::unique_ptr<Executor> make_runtime(Graph graph, const Tensors& weights,
                                       const RuntimeOptions& options) {
  return std::make_unique<Runtime>(std::move(graph), weights, options);
}

size_t positions_per_run(const Graph& graph) {
  constexpr int64_t kFloatsInCache = 40'000;
  constexpr int64_t kMost = 8;
  int64_t largest = 1;
  for (const Node& node : graph.nodes()) {
    if (!node.constant) largest = std::max(largest, element_count(node.shape, kOnePosition));
  }
  return std::clamp<int64_t>(kFloatsInCache / largest, 1, kMost);
}

}  // namespace hunch
