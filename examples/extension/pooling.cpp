// The family of docs/adding.md: a setting, a trunk, a feature, and a head with its loss.
#include <cmath>

#include "model/family.h"
#include "model/layers.h"

namespace hunch {
namespace {

struct PoolingSettings {
  int pooling_width = 32;

  void fields(auto&& field) {
    field("pooling_width", pooling_width, "Of a pooling block's hidden layer", Range{1, 8192});
  }
};

// Tokens learn of each other only through their mean.
Stream pooling_block(Graph& graph, const ModelSpec& spec, const std::string& name, Stream stream) {
  const int width = spec.parts.get<PoolingSettings>().pooling_width;
  add_condition(graph, name, stream);
  const Value x = normalized_tokens(graph, spec, name + ".norm", stream);
  const Value own = dense(graph, name + ".own", x, width);
  const Value board = dense(graph, name + ".board", graph.mean(x), width);
  const Value hidden = graph.activate(graph.add(own, per_token(graph, board)), Activation::Gelu);
  add_branch(graph, spec, dense(graph, name + ".down", hidden, spec.width, Role::Residual), stream);
  return stream;
}

Stream pooling_trunk(Graph& graph, const ModelSpec& spec, Stream stream) {
  return run_blocks(graph, spec, stream, pooling_block);
}

void king_distance(const BoardView& view, Square square, FeatureWriter& out) {
  out.choice(distance(square, view.position.king(Black)), 8);
}

Value plies_left(Graph& graph, const ModelSpec&, HeadInput input) {
  return dense(graph, "plies_left", input.summary, 1, Role::Logits);
}

Loss plies_left_loss(Losses& losses, Value output) {
  const Value targets = losses.number_for_each("plies_left", [](const TrainingPosition& position) {
    return std::log1p(position.record.info.plies - position.ply);
  });
  return {squared_error(losses.graph(), output, targets)};
}

const bool kPooling = add_family({.settings = settings_of<PoolingSettings>(),
                                  .features = {{"king_distance", king_distance}},
                                  .trunks = {{"pooling", pooling_trunk}},
                                  .heads = {{"plies_left", {plies_left, plies_left_loss}}}});

}  // namespace
}  // namespace hunch
