// A trunk of 3x3 convolutions with squeeze-excitation.
#include "model/family.h"
#include "model/trunks/residual_block.h"

namespace hunch {
namespace {

Stream conditioned_block(Graph& graph, const ModelSpec& spec, const std::string& name,
                         Stream stream) {
  add_condition(graph, name, stream);
  stream.tokens = residual_block(graph, spec, name, stream.tokens);
  return stream;
}

Stream resnet_trunk(Graph& graph, const ModelSpec& spec, Stream stream) {
  return run_on_squares(graph, spec, stream, [](Graph& g, const ModelSpec& s, Stream squares) {
    return run_blocks(g, s, squares, conditioned_block);
  });
}

const bool kResnet = add_family({.trunks = {{"resnet", resnet_trunk}}});

}  // namespace
}  // namespace hunch
