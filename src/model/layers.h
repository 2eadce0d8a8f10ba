// Operations together with the parameters that they own, named `name`.weight and so on.
#pragma once

#include <string>

#include "graph/graph.h"

namespace hunch {

enum class Role : uint8_t {
  Hidden,    ///< Between hidden layers.
  Residual,  ///< The same, but added to the stream, and so started at zero.
  Input,     ///< Reads raw features, in fp32.
  Logits,    ///< Gives a head's answer: started at zero and run in fp32.
};

Value dense(Graph& graph, const std::string& name, Value x, int64_t width, Role role = Role::Hidden,
            bool bias = true, float first_bias = 0);

/// A 3x3 convolution over [batch, 64, channels]. Its weight is [width, 9 * channels].
inline Value convolve(Graph& graph, const std::string& name, Value x, int64_t width,
                      Role role = Role::Hidden) {
  return dense(graph, name, graph.neighbours(x), width, role);
}

inline constexpr float kNormEpsilon = 1e-5F;

Value normalize(Graph& graph, const std::string& name, Value x, NormKind kind);

/// Embeds the graph input called `input`.
Value embedding(Graph& graph, const std::string& name, std::string_view input, int64_t width,
                float deviation);

/// [batch, width] as [batch, 1, width], to be added to every token.
Value per_token(Graph& graph, Value x);

}  // namespace hunch
