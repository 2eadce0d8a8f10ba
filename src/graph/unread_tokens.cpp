// Graph::without_unread_tokens().
#include <algorithm>

#include "graph/graph.h"

namespace hunch {
namespace {

/// What is read of a value is one token, by its place, or one of these.
constexpr int64_t kNothing = -2;
constexpr int64_t kEverything = -1;

bool takes_one_token(const Graph& graph, const Node& node) {
  if (node.op != Op::Slice || node.index != 1 || node.shape.size() != 3) return false;
  const Node& tokens = graph.node(node.inputs[0]);
  return node.shape[1] == 1 && tokens.shape[1].fixed() && !tokens.constant;
}

/// How many of the first operands give the node's result token by token. It reads the others whole.
size_t operands_by_token(const Graph& graph, const Node& node) {
  switch (node.op) {
    case Op::Linear:
    case Op::Norm:
    case Op::Activate:
    case Op::Scale:
    case Op::Dropout: return 1;
    case Op::Add:
    case Op::Multiply: return graph.shape(node.inputs[1]) == node.shape ? 2 : 0;
    case Op::Attention: return node.inputs.size() == 3 && !node.causal ? 1 : 0;
    default: return 0;
  }
}

/// For each value, what the outputs need of it.
std::vector<int64_t> find_reads(const Graph& graph) {
  std::vector<int64_t> reads(graph.nodes().size(), kNothing);
  const auto read = [&](Value value, int64_t part) {
    reads[value] = reads[value] == kNothing || reads[value] == part ? part : kEverything;
  };
  for (const Output& output : graph.outputs()) read(output.value, kEverything);
  for (auto value = static_cast<Value>(reads.size()); value-- > 0;) {
    const Node& node = graph.node(value);
    if (reads[value] == kNothing) continue;
    const size_t by_token = operands_by_token(graph, node);
    if (by_token == 0) reads[value] = kEverything;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      read(node.inputs[i], takes_one_token(graph, node) ? node.size
                           : i < by_token               ? reads[value]
                                                        : kEverything);
    }
  }
  return reads;
}

}  // namespace

Graph Graph::without_unread_tokens() const {
  const std::vector<int64_t> reads = find_reads(*this);
  if (std::ranges::max(reads) < 0) return *this;

  Graph cut(inputs_);
  std::vector<Value> renumbered(nodes_.size());
  for (size_t value = 0; value < nodes_.size(); ++value) {
    Node copy = nodes_[value];
    if (copy.op == Op::Input) {
      renumbered[value] = cut.input_at(copy.index);
    } else if (copy.op == Op::Parameter) {
      renumbered[value] = cut.parameter(parameters_[copy.index]);
    } else if (takes_one_token(*this, copy) && reads[copy.inputs[0]] >= 0) {
      renumbered[value] = renumbered[copy.inputs[0]];
    } else if (reads[value] != kNothing) {
      const size_t narrowed = reads[value] >= 0 ? operands_by_token(*this, copy) : 0;
      for (size_t i = 0; i < copy.inputs.size(); ++i) {
        const Value operand = copy.inputs[i];
        copy.inputs[i] = i < narrowed && reads[operand] == kEverything
                             ? cut.slice(renumbered[operand], 1, reads[value], 1)
                             : renumbered[operand];
      }
      if (narrowed > 0) copy.shape[1] = 1;
      renumbered[value] = cut.append(std::move(copy));
    }
  }
  for (const Output& out : outputs_) cut.output(out.name, renumbered[out.value], out.training_only);
  return cut;
}

}  // namespace hunch
