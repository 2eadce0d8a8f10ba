#include "train/learning/mup.h"

#include <numeric>

#include "model/network.h"
#include "model/trunks/trunk.h"

namespace hunch {

RateFactors mup_factors(const RunConfig& config, const Graph& graph) {
  RateFactors factors = {.blocks = depth_factor(config.model)};
  if (config.train.base_width == 0) return factors;
  ModelSpec spec = config.model;
  spec.width = config.train.base_width;
  spec.heads = std::gcd(spec.heads, spec.width);
  const Graph base = build_network(spec, *make_encoder(spec));

  // Each of Adam's steps moves a layer's output in proportion to how many inputs it has.
  factors.adam.assign(graph.parameters().size(), 1);
  for (const Node& node : graph.nodes()) {
    if (node.op != Op::Linear || graph.node(node.inputs[1]).op != Op::Parameter) continue;
    const int index = graph.node(node.inputs[1]).index;
    const Parameter& own = graph.parameters()[index];
    const auto same = std::ranges::find(base.parameters(), own.name, &Parameter::name);
    if (same == base.parameters().end()) continue;
    factors.adam[index] =
        static_cast<double>(same->shape.back().size) / static_cast<double>(own.shape.back().size);
  }
  return factors;
}

}  // namespace hunch
