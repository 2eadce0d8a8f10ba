#include "runtime/runtime.h"

#include <algorithm>

#include "runtime/plan.h"
#include "util/error.h"

namespace hunch {
namespace {

struct Workspace {
  AlignedFloats memory;
  std::vector<size_t> offsets;  ///< Of each buffer, then of the scratch space.
  std::vector<Slot> values;
};

class Runtime : public Executor {
 public:
  Runtime(Graph graph, const Tensors& weights, const Kernels& kernels)
      : graph_(std::move(graph)), kernels_(kernels), plan_(graph_, weights, kernels) {
    for (size_t value = 0; value < graph_.nodes().size(); ++value) {
      constants_.push_back({plan_.constants[value].data(), graph_.nodes()[value].indices.data()});
    }
  }

  const Graph& graph() const override { return graph_; }

  void run(const Batch& batch, Outputs& outputs) const override {
    thread_local Workspace workspace;
    lay_out(batch.sizes, workspace);
    bind_inputs(batch, workspace.values);

    float* memory = workspace.memory.data();
    for (size_t i = 0; i < plan_.steps.size(); ++i) {
      float* out = memory + workspace.offsets[plan_.buffers[i]];
      run_step(graph_, plan_.steps[i], kernels_, batch.sizes, workspace.values, out,
               memory + workspace.offsets.back());
      workspace.values[plan_.steps[i].result].floats = out;
    }

    outputs.resize(plan_.outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      const float* data = workspace.values[plan_.outputs[i]].floats;
      outputs[i].assign(data,
                        data + element_count(graph_.node(plan_.outputs[i]).shape, batch.sizes));
    }
  }

 private:
  void lay_out(const Sizes& sizes, Workspace& workspace) const {
    constexpr size_t kLine = kCacheLine / sizeof(float);
    std::vector<size_t>& offsets = workspace.offsets;
    offsets.assign(plan_.buffer_count + 1, 0);
    for (size_t i = 0; i < plan_.steps.size(); ++i) {
      size_t& buffer = offsets[plan_.buffers[i]];
      buffer = std::max(buffer, result_size(graph_, plan_.steps[i], sizes));
      offsets.back() = std::max(offsets.back(), scratch_size(graph_, plan_.steps[i], sizes));
    }
    size_t total = 0;
    for (size_t& offset : offsets)
      total += (std::exchange(offset, total) + kLine - 1) / kLine * kLine;
    if (workspace.memory.size() < total) workspace.memory.resize(total);
  }

  void bind_inputs(const Batch& batch, std::vector<Slot>& values) const {
    values = constants_;
    if (batch.columns.size() != graph_.inputs().size())
      fail("the batch does not have the network's inputs");
    for (size_t i = 0; i < batch.columns.size(); ++i) {
      const InputSpec& input = graph_.inputs()[i];
      const Column& column = batch.columns[i];
      const int64_t given = input.integer ? std::ssize(column.ints) : std::ssize(column.floats);
      if (given != element_count(input.shape, batch.sizes))
        fail("the input '{}' has the wrong size", input.name);
      values[i] = {column.floats.data(), column.ints.data()};
    }
  }

  Graph graph_;
  const Kernels& kernels_;
  Plan plan_;
  std::vector<Slot> constants_;
};

}  // namespace

std::unique_ptr<Executor> make_runtime(Graph graph, const Tensors& weights,
                                       const Kernels& kernels) {
  return std::make_unique<Runtime>(std::move(graph), weights, kernels);
}

}  // namespace hunch
