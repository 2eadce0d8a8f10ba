// Each operation in the form that runtimes recognise and fuse.
#include "convert/onnx.h"

#include <map>

#include "convert/onnx_builder.h"
#include "model/model.h"

namespace hunch {
namespace {

using Ints = OnnxBuilder::Ints;
using Names = OnnxBuilder::Names;

constexpr float kVeryLow = -1e30F;

class Exporter {
 public:
  Exporter(const Graph& graph, const Tensors& weights, const OnnxOptions& options)
      : graph_(graph),
        weights_(weights),
        options_(options),
        plain_(graph.nodes().size()),
        planar_(graph.nodes().size()) {}

  std::string run() {
    for (Value value = 0; value < std::ssize(graph_.nodes()); ++value) {
      const Node& node = graph_.node(value);
      if (node.op == Op::Input && graph_.is_read(value)) {
        const InputSpec& input = graph_.inputs()[node.index];
        out_.input(plain_[value] = input.name, input.shape, input.integer);
      } else if (node.op != Op::Input && node.op != Op::Parameter && node.op != Op::Neighbours) {
        planar_[value] = convert_planar(node);
        if (planar_[value].empty()) plain(value);
      }
    }
    for (const Output& output : graph_.outputs())
      out_.output(output.name, plain(output.value), graph_.shape(output.value));
    return out_.model(options_.metadata);
  }

 private:
  // A convolution wants [batch, channels, 8, 8]. Values stay in that planar layout for as long as
  // they can, and each layout is written only if something reads it.

  const std::string& plain(Value value) {
    if (plain_[value].empty()) {
      plain_[value] = planar_[value].empty()
                          ? convert(graph_.node(value))
                          : transpose(reshape(planar_[value], {0, 0, 64}), {0, 2, 1});
    }
    return plain_[value];
  }

  const std::string& planar(Value value) {
    if (planar_[value].empty())
      planar_[value] = reshape(transpose(plain(value), {0, 2, 1}), {0, 0, 8, 8});
    return planar_[value];
  }

  /// Empty if the node is better off in the plain layout.
  std::string convert_planar(const Node& node) {
    if (node.inputs.empty()) return "";
    const Node& first = graph_.node(node.inputs[0]);
    if (node.op == Op::Linear && first.op == Op::Neighbours) {
      const int64_t channels = graph_.width(first.inputs[0]);
      Names inputs = {planar(first.inputs[0]),
                      transpose(reshape(plain(node.inputs[1]), {0, 3, 3, channels}), {0, 3, 1, 2})};
      if (node.inputs.size() > 2) inputs.push_back(plain(node.inputs[2]));
      return out_.node("Conv", inputs, {{"kernel_shape", Ints{3, 3}}, {"pads", Ints{1, 1, 1, 1}}});
    }
    const std::string& x = planar_[node.inputs[0]];
    if (x.empty()) return "";
    if (node.op == Op::Activate) return activate(x, node.activation);
    if (node.op != Op::Add && node.op != Op::Multiply) return "";
    const char* op = node.op == Op::Add ? "Add" : "Mul";
    const Value other = node.inputs[1];
    if (graph_.shape(other) == node.shape) return out_.node(op, {x, planar(other)});
    if (graph_.shape(other) != Shape{node.shape[0], 1, node.shape[2]}) return "";
    return out_.node(op, {x, reshape(plain(other), {0, node.shape[2].size, 1, 1})});
  }

  std::string convert(const Node& node) {
    const auto in = [&](size_t operand) { return plain(node.inputs[operand]); };
    switch (node.op) {
      case Op::Input: break;
      case Op::Parameter: {
        const Parameter& parameter = graph_.parameters()[node.index];
        const Tensor& tensor = weight_for(weights_, parameter);
        return out_.floats(tensor.values, tensor.shape, "weights." + parameter.name);
      }
      case Op::Indices: return out_.indices(node.indices, resolve(node.shape));
      case Op::Linear: {
        const std::string product = out_.node("MatMul", {in(0), transposed_weight(node.inputs[1])});
        return node.inputs.size() > 2 ? out_.node("Add", {product, in(2)}) : product;
      }
      case Op::MatMul:
        return out_.node("MatMul", {in(0), node.transposed ? transpose(in(1), {0, 2, 1}) : in(1)});
      case Op::Norm: return norm(node);
      case Op::Attention: {
        Names operands;
        for (const Value operand : node.inputs) operands.push_back(plain(operand));
        return attention(node, operands);
      }
      case Op::PieceAttention: return piece_attention(node);
      case Op::Activate: return activate(in(0), node.activation);
      case Op::Add: return out_.node("Add", {in(0), in(1)});
      case Op::Multiply: return out_.node("Mul", {in(0), in(1)});
      case Op::Scale: return out_.node("Mul", {in(0), out_.scalar(node.scalar)});
      case Op::Embed: return embed(node);
      case Op::Gather:
        return out_.node("Gather", {reshape(in(0), {-1, node.shape.back().size}), in(1)});
      case Op::Mean:
        if (const std::string& x = planar_[node.inputs[0]]; !x.empty())
          return out_.node("Flatten", {out_.node("GlobalAveragePool", {x})});
        return out_.node("ReduceMean", {in(0), out_.list({1})}, {{"keepdims", int64_t{0}}});
      case Op::Reshape: return reshape(in(0), target_shape(node));
      case Op::Concat: {
        Names parts;
        for (const Value part : node.inputs) parts.push_back(plain(part));
        return concat(parts, node.index);
      }
      case Op::Slice: return slice(in(0), node.index, node.size, node.shape[node.index].size);
      case Op::MoveLogSoftmax: return move_log_softmax(in(0), in(1));
      case Op::Detach:
      case Op::Dropout: return in(0);
      case Op::Neighbours: return neighbours(node);
      case Op::CausalConvolution: return causal_convolution(node);
      case Op::Scan: return scan(node);
      case Op::Exp: return out_.node("Exp", {in(0)});
      case Op::LogSoftmax:
      case Op::Sum:
      case Op::Clamp:
      case Op::LogBeta: fail("the operations of losses cannot be exported as ONNX");
    }
    return "";
  }

  std::string reshape(const std::string& x, const Ints& shape) {
    return out_.node("Reshape", {x, out_.list(shape)});
  }
  std::string transpose(const std::string& x, const Ints& order) {
    return out_.node("Transpose", {x}, {{"perm", order}});
  }
  std::string concat(const Names& parts, int64_t axis) {
    return out_.node("Concat", parts, {{"axis", axis}});
  }
  std::string slice(const std::string& x, int64_t axis, int64_t start, int64_t length) {
    return out_.node("Slice",
                     {x, out_.list({start}), out_.list({start + length}), out_.list({axis})});
  }
  std::string filled(float value, const std::string& shape) {
    return out_.node("Expand", {out_.scalar(value), shape});
  }

  /// 0 keeps an axis as it is, and -1 takes what is left.
  Ints target_shape(const Node& node) const {
    const Shape before = graph_.shape(node.inputs[0]);
    Ints target;
    for (const Dim& dim : node.shape) {
      const bool kept = target.size() < before.size() && before[target.size()] == dim;
      target.push_back(dim.fixed() ? dim.size : kept ? 0 : -1);
    }
    return target;
  }

  /// Stored that way round, since quantisers look for a product with a stored matrix.
  std::string transposed_weight(Value weight) {
    const Node& node = graph_.node(weight);
    if (node.op != Op::Parameter) return transpose(plain(weight), {1, 0});
    std::string& name = transposed_[weight];
    if (name.empty()) {
      const Parameter& parameter = graph_.parameters()[node.index];
      const Tensor tensor = transposed(weight_for(weights_, parameter));
      name = out_.floats(tensor.values, tensor.shape, "transposed." + parameter.name);
    }
    return name;
  }

  std::string activate(const std::string& x, Activation activation) {
    constexpr std::array kOps = {"Identity", "Relu", "Gelu",    "Sigmoid",
                                 "Sigmoid",  "Tanh", "Softplus"};
    const std::string y = out_.node(kOps[static_cast<size_t>(activation)], {x});
    return activation == Activation::Silu ? out_.node("Mul", {x, y}) : y;
  }

  std::string norm(const Node& node) {
    const int64_t width = node.shape.back().size;
    Names inputs;
    for (const Value operand : node.inputs) inputs.push_back(plain(operand));
    if (inputs.size() == 1) inputs.push_back(out_.floats(std::vector<float>(width, 1), {width}));
    if (node.norm == NormKind::Layer)
      return out_.node("LayerNormalization", inputs, {{"epsilon", node.scalar}});
    std::string y = out_.node("Pow", {inputs[0], out_.scalar(2)});
    y = out_.node("ReduceMean", {y, out_.list({-1})});
    y = out_.node("Sqrt", {out_.node("Add", {y, out_.scalar(node.scalar)})});
    y = out_.node("Mul", {out_.node("Div", {inputs[0], y}), inputs[1]});
    return inputs.size() > 2 ? out_.node("Add", {y, inputs[2]}) : y;
  }

  /// An empty seat's -1 picks the last piece, and the row of very low biases that is put at the
  /// end.
  std::string piece_attention(const Node& node) {
    const auto in = [&](size_t operand) { return plain(node.inputs[operand]); };
    const auto seated = [&](size_t operand) { return out_.node("Gather", {in(operand), in(4)}); };
    const std::string table =
        out_.node("Pad", {in(3), out_.list({0, 0, 1, 0}), out_.scalar(kVeryLow)});
    const std::string bias = transpose(out_.node("Gather", {table, in(6)}), {0, 3, 1, 2});
    const std::string mixed = attention(node, {seated(0), seated(1), seated(2), bias});
    return out_.node("Gather", {reshape(mixed, {-1, node.shape.back().size}), in(5)});
  }

  /// `operands` are the queries, keys and values, and any bias.
  std::string attention(const Node& node, const Names& operands) {
    const auto in = [&](size_t operand) { return operands[operand]; };
    const bool biased = operands.size() > 3;
    if (options_.fused && !node.causal) {
      Names inputs = {in(0), in(1), in(2)};
      if (biased) {
        const bool shared = graph_.shape(node.inputs[3]).size() == 3;
        inputs.resize(5);
        inputs.push_back(shared ? out_.node("Unsqueeze", {in(3), out_.list({0})}) : in(3));
      }
      return out_.node("com.microsoft.MultiHeadAttention", inputs,
                       {{"num_heads", node.size}, {"scale", node.scalar}});
    }
    const auto by_head = [&](size_t operand, const Ints& order) {
      return transpose(reshape(in(operand), {0, 0, node.size, -1}), order);
    };
    std::string scores = out_.node("MatMul", {by_head(0, {0, 2, 1, 3}), by_head(1, {0, 2, 3, 1})});
    scores = out_.node("Mul", {scores, out_.scalar(node.scalar)});
    if (biased) scores = out_.node("Add", {scores, in(3)});
    if (node.causal) {
      const std::string size = out_.node("Shape", {scores}, {{"start", int64_t{2}}});
      const std::string past = out_.node("Sub", {slice(size, 0, 1, 1), slice(size, 0, 0, 1)});
      const std::string first = out_.node("Squeeze", {out_.node("Add", {past, out_.list({1})})});
      scores = out_.node("Add", {scores, out_.node("Trilu", {filled(kVeryLow, size), first})});
    }
    const std::string mixed =
        out_.node("MatMul", {out_.node("Softmax", {scores}), by_head(2, {0, 2, 1, 3})});
    return reshape(transpose(mixed, {0, 2, 1, 3}), {0, 0, -1});
  }

  std::string embed(const Node& node) {
    std::string table = plain(node.inputs[0]);
    if (graph_.shape(node.inputs[0]).size() > 2)
      table = reshape(table, {-1, graph_.width(node.inputs[0])});
    // An empty slot's -1 picks the row of zeros that is put at the end.
    table = out_.node("Pad", {table, out_.list({0, 0, 1, 0})});
    const std::string rows = out_.node("Gather", {table, plain(node.inputs[1])});
    if (graph_.width(node.inputs[1]) == 1) return out_.node("Squeeze", {rows, out_.list({-2})});
    return out_.node("ReduceSum", {rows, out_.list({-2})}, {{"keepdims", int64_t{0}}});
  }

  std::string move_log_softmax(const std::string& logits, const std::string& owners) {
    // There are at least as many moves as positions.
    const std::string size = out_.node("Shape", {owners});
    const auto by_position = [&](const std::string& x, const char* reduction, float start) {
      const std::string all = out_.node("ScatterElements", {filled(start, size), owners, x},
                                        {{"reduction", std::string(reduction)}});
      return out_.node("Gather", {all, owners});
    };
    std::string x = reshape(logits, {-1});
    x = out_.node("Sub", {x, by_position(x, "max", kVeryLow)});
    const std::string sums = by_position(out_.node("Exp", {x}), "add", 0);
    return reshape(out_.node("Sub", {x, out_.node("Log", {sums})}), {-1, 1});
  }

  std::string neighbours(const Node& node) {
    const std::string padded = out_.node("Pad", {reshape(plain(node.inputs[0]), {0, 8, 8, -1}),
                                                 out_.list({0, 1, 1, 0, 0, 1, 1, 0})});
    Names shifted;
    for (int tap = 0; tap < 9; ++tap)
      shifted.push_back(slice(slice(padded, 1, tap / 3, 8), 2, tap % 3, 8));
    return reshape(concat(shifted, 3), {0, 64, -1});
  }

  std::string causal_convolution(const Node& node) {
    const int64_t count = graph_.shape(node.inputs[1])[0].size;
    std::string taps = plain(node.inputs[1]);
    if (node.reversed) {
      std::vector<int32_t> order(count);
      std::ranges::generate(order,
                            [left = static_cast<int32_t>(count)]() mutable { return --left; });
      taps = out_.node("Gather", {taps, out_.indices(order, {count})});
    }
    const Ints pads = node.reversed ? Ints{0, count - 1} : Ints{count - 1, 0};
    const std::string y = out_.node(
        "Conv",
        {transpose(plain(node.inputs[0]), {0, 2, 1}), reshape(transpose(taps, {1, 0}), {0, 1, -1})},
        {{"group", node.shape.back().size}, {"pads", pads}});
    return transpose(y, {0, 2, 1});
  }

  std::string scan(const Node& node) {
    const auto widened = [&](size_t operand, int64_t axis) {
      return out_.node("Unsqueeze", {plain(node.inputs[operand]), out_.list({axis})});
    };
    // These two are [batch, tokens, states, width].
    const std::string steps = widened(1, 2);
    const std::string kept =
        out_.node("Exp", {out_.node("Mul", {steps, out_.node("Neg", {plain(node.inputs[2])})})});
    const std::string added =
        out_.node("Mul", {out_.node("Mul", {steps, widened(0, 2)}), widened(3, 3)});

    const std::string prefix = "scan_" + steps + "_";
    OnnxBuilder body(prefix);
    for (const char* name : {"state", "kept", "added"}) body.input(prefix + name, {});
    const std::string next =
        body.node("Add", {body.node("Mul", {prefix + "state", prefix + "kept"}), prefix + "added"});
    for (const char* name : {"next", "result"}) body.output(prefix + name, next, {});

    const std::string first = out_.node("Squeeze", {slice(added, 1, 0, 1), out_.list({1})});
    const int64_t direction = node.reversed ? 1 : 0;
    const std::string states =
        out_.node("Scan", {filled(0, out_.node("Shape", {first})), kept, added},
                  {{"body", body.graph()},
                   {"num_scan_inputs", int64_t{2}},
                   {"scan_input_axes", Ints{1, 1}},
                   {"scan_input_directions", Ints{direction, direction}},
                   {"scan_output_axes", Ints{1}},
                   {"scan_output_directions", Ints{direction}}},
                  2);
    return out_.node("Squeeze", {out_.node("MatMul", {widened(4, 2), states}), out_.list({2})});
  }

  const Graph& graph_;
  const Tensors& weights_;
  const OnnxOptions& options_;
  OnnxBuilder out_;
  Names plain_;
  Names planar_;
  std::map<Value, std::string> transposed_;
};

}  // namespace

std::string to_onnx(const Graph& graph, const Tensors& weights, const OnnxOptions& options) {
  return Exporter(graph, weights, options).run();
}

}  // namespace hunch
