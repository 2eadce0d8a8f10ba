#include "graph/tensor.h"

#include <fmt/ranges.h>

#include "util/error.h"
#include "util/hash.h"
#include "util/random.h"
#include "util/text.h"

namespace hunch {

Tensors initial_weights(const Graph& graph, uint64_t seed) {
  constexpr int64_t kMostParameters = 4'000'000'000;
  if (graph.parameter_count() > kMostParameters) {
    fail("the model would have {} parameters, over the limit of {}",
         with_commas(graph.parameter_count()), with_commas(kMostParameters));
  }
  Tensors weights;
  for (const Parameter& parameter : graph.parameters()) {
    const Init& init = parameter.init;
    Random random(seed, hash_bytes(parameter.name));
    std::vector<float> values(element_count(parameter.shape), init.mean);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      if (init.deviation != 0) values[i] += init.deviation * static_cast<float>(random.normal());
      if (init.pattern) values[i] += init.pattern(i);
    }
    weights[parameter.name] = {resolve(parameter.shape), std::move(values)};
  }
  return weights;
}

const Tensor& weight_for(const Tensors& weights, const Parameter& parameter) {
  const auto found = weights.find(parameter.name);
  if (found == weights.end()) fail("the tensor {} is missing", parameter.name);
  if (found->second.shape != resolve(parameter.shape)) {
    fail("the tensor {} has the shape {}, not {}", parameter.name, found->second.shape,
         resolve(parameter.shape));
  }
  return found->second;
}

}  // namespace hunch
