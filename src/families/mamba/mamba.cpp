// A trunk of selective state spaces, which read the tokens forwards and backwards in turn.
#include <cmath>

#include "model/family.h"
#include "model/layers.h"
#include "model/trunks/transformer.h"

namespace hunch {
namespace {

struct MambaSettings {
  int states = 16;

  void fields(auto&& field) {
    field("states", states, "Mamba's states for each channel", Range{1, 64});
  }
};

float inverse_softplus(double value) { return static_cast<float>(std::log(std::expm1(value))); }

/// The state of each channel and what it is multiplied by, all chosen by the tokens.
Value state_space(Graph& graph, const ModelSpec& spec, const std::string& name, Value x,
                  bool reversed) {
  const int64_t width = graph.width(x);
  const int64_t states = spec.parts.get<MambaSettings>().states;
  // Steps start between 0.001 and 0.1, and the rates of decay at 1, 2, 3 and on.
  const auto first_step = [width](int64_t channel) {
    return inverse_softplus(
        0.001 * std::pow(100.0, static_cast<double>(channel) / static_cast<double>(width)));
  };
  const auto first_rate = [width](int64_t element) {
    const int64_t state = element / width;
    return inverse_softplus(static_cast<double>(1 + state));
  };
  const int64_t rank = (spec.width + 15) / 16;
  const Value code = dense(graph, name + ".step_code", x, rank, Role::Hidden, false);
  const Value steps =
      graph.linear(code, graph.parameter({name + ".step.weight", {width, rank}, {0.1F}}),
                   graph.parameter({name + ".step.bias", {width}, {.pattern = first_step}}));
  const Value rates = graph.parameter({name + ".rates", {states, width}, {.pattern = first_rate}});
  const Value scanned = graph.scan(
      x, graph.activate(steps, Activation::Softplus), graph.activate(rates, Activation::Softplus),
      dense(graph, name + ".write", x, states, Role::Hidden, false),
      dense(graph, name + ".read", x, states, Role::Hidden, false), reversed);
  return graph.add(scanned,
                   graph.multiply(x, graph.parameter({name + ".skip", {width}, {.mean = 1}})));
}

Stream mamba_block(Graph& graph, const ModelSpec& spec, const std::string& name, Stream stream,
                   bool reversed) {
  constexpr int kTaps = 4;
  if (!spec.film) add_condition(graph, name, stream);
  const int64_t width = inner_width(spec);
  const Value x = normalized_tokens(graph, spec, name + ".norm", stream);
  const Value convolved = graph.causal_convolution(
      dense(graph, name + ".up", x, width, Role::Hidden, false),
      graph.parameter({name + ".taps.weight", {kTaps, width}, {0.5F}}), reversed);
  const Value inner = graph.activate(
      graph.add(convolved, graph.parameter({name + ".taps.bias", {width}})), Activation::Silu);
  const Value gate =
      graph.activate(dense(graph, name + ".gate", x, width, Role::Hidden, false), Activation::Silu);
  const Value gated = graph.multiply(state_space(graph, spec, name, inner, reversed), gate);
  add_branch(graph, spec, dense(graph, name + ".down", gated, spec.width, Role::Residual, false),
             stream);
  return stream;
}

Stream mamba_trunk(Graph& graph, const ModelSpec& spec, Stream stream) {
  // A board has no order, so the direction alternates. The last block reads towards the token that
  // gives the answer.
  int left = spec.depth * spec.iterations + (spec.answers_from_first_token() ? 1 : 0);
  return run_blocks(graph, spec, stream,
                    [&](Graph& g, const ModelSpec& s, const std::string& name, Stream tokens) {
                      return mamba_block(g, s, name, tokens, left-- % 2 == 0);
                    });
}

const bool kMamba =
    add_family({.settings = settings_of<MambaSettings>(), .trunks = {{"mamba", mamba_trunk}}});

}  // namespace
}  // namespace hunch
