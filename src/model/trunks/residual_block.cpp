#include "model/trunks/residual_block.h"

#include "model/layers.h"

namespace hunch {
namespace {

/// The board's mean gives each channel a gate and a shift.
Value squeeze_and_excite(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const Value squeezed = graph.activate(
      dense(graph, name + ".squeeze", graph.mean(x), spec.squeeze_width), Activation::Relu);
  const auto excite = [&](const char* part) {
    return dense(graph, name + part, squeezed, spec.width, Role::Residual);
  };
  const Value gate = graph.activate(excite(".gate"), Activation::Sigmoid);
  return graph.add(graph.multiply(x, per_token(graph, gate)), per_token(graph, excite(".shift")));
}

}  // namespace

Value residual_block(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const Value hidden =
      graph.activate(convolve(graph, name + ".first", x, spec.width), Activation::Relu);
  Value branch = convolve(graph, name + ".second", hidden, spec.width, Role::Residual);
  if (spec.squeeze_width > 0) branch = squeeze_and_excite(graph, spec, name, branch);
  Stream stream = {x, {}};
  add_branch(graph, spec, branch, stream);
  return graph.activate(stream.tokens, Activation::Relu);
}

}  // namespace hunch
