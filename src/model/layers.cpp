#include "model/layers.h"

#include <cmath>

namespace hunch {

Value dense(Graph& graph, const std::string& name, Value x, int64_t width, Role role, bool bias,
            float first_bias) {
  const int64_t in = graph.width(x);
  const bool zero = role == Role::Residual || role == Role::Logits;
  const Value weight = graph.parameter({
      .name = name + ".weight",
      .shape = {width, in},
      .init = {.deviation = zero ? 0 : 1 / std::sqrt(2 * static_cast<float>(in))},
      .hidden_matrix = role == Role::Hidden || role == Role::Residual,
  });
  const auto offset =
      bias ? std::optional(graph.parameter({name + ".bias", {width}, {.mean = first_bias}}))
           : std::nullopt;
  return graph.linear(x, weight, offset, role == Role::Logits || role == Role::Input);
}

Value normalize(Graph& graph, const std::string& name, Value x, NormKind kind) {
  const Shape shape = {graph.width(x)};
  const Value gain = graph.parameter({name + ".weight", shape, {.mean = 1}});
  if (kind == NormKind::Rms) return graph.norm(x, kind, kNormEpsilon, gain);
  return graph.norm(x, kind, kNormEpsilon, gain, graph.parameter({name + ".bias", shape}));
}

Value embedding(Graph& graph, const std::string& name, std::string_view input, int64_t width,
                float deviation) {
  const Value slots = graph.input(input);
  const int64_t rows = graph.inputs()[graph.node(slots).index].vocabulary;
  return graph.embed(graph.parameter({name + ".weight", {rows, width}, {deviation}}), slots);
}

Value per_token(Graph& graph, Value x) {
  return graph.reshape(x, {Axis::Batch, 1, graph.width(x)});
}

}  // namespace hunch
