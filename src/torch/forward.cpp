#include "torch/forward.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <limits>
#include <mutex>

#include "torch/kernels/sum_rows.h"

namespace hunch {
namespace {

constexpr double kMinusInfinity = -std::numeric_limits<double>::infinity();

at::Tensor activate(const at::Tensor& x, Activation activation) {
  switch (activation) {
    case Activation::Relu: return at::relu(x);
    case Activation::Gelu: return at::gelu(x);
    case Activation::Silu: return at::silu(x);
    case Activation::Sigmoid: return at::sigmoid(x);
    case Activation::Tanh: return at::tanh(x);
    case Activation::Softplus: return at::softplus(x);
    default: return x;
  }
}

at::Tensor gather_rows(const at::Tensor& x, const at::Tensor& rows) {
  if (x.is_cuda() && x.is_floating_point())
    return sum_rows(x.reshape({-1, x.size(-1)}), rows.reshape({-1, 1}), x.scalar_type());
  // Single numbers take a far faster path as a flat vector.
  const at::Tensor table = x.size(-1) == 1 ? x.reshape({-1}) : x.reshape({-1, x.size(-1)});
  return table.index_select(0, rows.reshape({-1}));
}

at::Tensor embed(const at::Tensor& x, const at::Tensor& all_slots, at::ScalarType dtype) {
  const at::Tensor table = x.reshape({-1, x.size(-1)});
  const at::Tensor slots = all_slots.reshape({-1, all_slots.size(-1)});
  constexpr int64_t kRowsPerSlotWorthAProduct = 32;
  if (table.size(0) > kRowsPerSlotWorthAProduct * slots.size(1))
    return sum_rows(table, slots, dtype);
  // Many slots from a small table: a product with their counts is much faster, most of all
  // backwards. The empty ones are counted in a last column, which is left out. A GPU's fastest
  // products want widths in eights.
  const int64_t width = (table.size(0) + 7) / 8 * 8;
  const at::Tensor counts = at::zeros({slots.size(0), width + 8}, table.options().dtype(dtype));
  counts.scatter_add_(1, slots.remainder(width + 8), counts.new_ones({}).expand_as(slots));
  return at::mm(counts.narrow(1, 0, width),
                at::constant_pad_nd(table.to(dtype), {0, 0, 0, width - table.size(0)}));
}

at::Tensor attention(const Node& node, std::span<const at::Tensor> in, bool fused) {
  const auto by_head = [&](const at::Tensor& x) {
    return x.reshape({x.size(0), x.size(1), node.size, -1}).transpose(1, 2);
  };
  // LibTorch's causal mask lines the first query up with the first key, and takes no bias.
  if (fused && (!node.causal || (in.size() == 3 && in[0].size(1) == in[1].size(1)))) {
    std::optional<at::Tensor> bias;
    if (in.size() > 3)
      bias = (in[3].dim() == 3 ? in[3].unsqueeze(0) : in[3]).to(in[0].scalar_type());
    const auto like_queries = [&](size_t i) { return by_head(in[i].to(in[0].scalar_type())); };
    return at::scaled_dot_product_attention(by_head(in[0]), like_queries(1), like_queries(2), bias,
                                            0, node.causal, node.scalar)
        .transpose(1, 2);
  }
  at::Tensor scores = at::matmul(by_head(in[0] * node.scalar), by_head(in[1]).transpose(2, 3));
  if (in.size() > 3) scores = scores + in[3].to(scores.scalar_type());
  if (node.causal) {
    const int64_t queries = scores.size(2);
    const int64_t keys = scores.size(3);
    scores = scores.masked_fill(
        at::ones({queries, keys}, scores.options().dtype(at::kBool)).triu(keys - queries + 1),
        kMinusInfinity);
  }
  return at::matmul(at::softmax(scores, -1), by_head(in[2])).transpose(1, 2);
}

/// Each position's pieces take their seats, and an empty seat's score is too low to count.
at::Tensor piece_attention(const Node& node, std::span<const at::Tensor> in, bool fused) {
  constexpr double kEmptySeat = -1e4;
  const at::Tensor& relations = in[6];
  const at::Tensor& seats = in[4];
  const auto seated = [&](const at::Tensor& x) {
    return sum_rows(x, seats.reshape({-1, 1}), x.scalar_type())
        .view({seats.size(0), seats.size(1), -1});
  };
  const at::Tensor bias = sum_rows(in[3], relations.reshape({-1, 1}), in[0].scalar_type())
                              .view({seats.size(0), seats.size(1), seats.size(1), -1})
                              .permute({0, 3, 1, 2})
                              .masked_fill(relations.unsqueeze(1) < 0, kEmptySeat);
  const std::array operands = {seated(in[0]), seated(in[1]), seated(in[2]), bias.contiguous()};
  return gather_rows(attention(node, operands, fused).flatten(2), in[5]);
}

at::Tensor norm(const Node& node, std::span<const at::Tensor> in) {
  const at::Tensor& x = in[0];
  // On the CPU, LayerNorm takes fp32 parameters beside a bf16 input, and then sums their gradients
  // in fp32. CUDA's wants them alike.
  const auto operand = [&](size_t i) {
    if (i >= in.size()) return std::optional<at::Tensor>();
    return std::optional(x.is_cpu() ? in[i] : in[i].to(x.scalar_type()));
  };
  if (node.norm == NormKind::Layer)
    return at::layer_norm(x, {x.size(-1)}, operand(1), operand(2), node.scalar);
  at::Tensor y = at::rms_norm(x, {x.size(-1)}, std::nullopt, node.scalar);
  if (in.size() > 1) y = y * in[1].to(y.scalar_type());
  return in.size() > 2 ? y + in[2].to(y.scalar_type()) : y;
}

at::Tensor neighbours(const at::Tensor& x) {
  const at::Tensor padded =
      at::constant_pad_nd(x.reshape({x.size(0), 8, 8, -1}), {0, 0, 1, 1, 1, 1});
  std::vector<at::Tensor> shifted;
  shifted.reserve(9);
  for (int tap = 0; tap < 9; ++tap)
    shifted.push_back(padded.narrow(1, tap / 3, 8).narrow(2, tap % 3, 8));
  return at::cat(shifted, 3);
}

at::Tensor causal_convolution(const at::Tensor& x, const at::Tensor& taps, bool reversed) {
  const int64_t reach = taps.size(0) - 1;
  const at::Tensor padded = at::constant_pad_nd(x, {0, 0, reach, reach});
  at::Tensor sum = at::zeros_like(x);
  for (int64_t tap = 0; tap <= reach; ++tap)
    sum =
        at::addcmul(sum, padded.narrow(1, reversed ? 2 * reach - tap : tap, x.size(1)), taps[tap]);
  return sum;
}

/// In fp32, since errors in the state add up.
at::Tensor scan(std::span<const at::Tensor> in, bool reversed) {
  const auto by_token = [](const at::Tensor& x, int axis) {
    return x.to(at::kFloat).unsqueeze(axis).unbind(1);
  };
  const auto steps = by_token(in[1], 2);
  const auto drives = by_token(in[0] * in[1], 2);
  const auto writes = by_token(in[3], 3);
  const auto reads = by_token(in[4], 3);
  const at::Tensor rates = -in[2];
  at::Tensor state = steps[0].new_zeros({});
  std::vector<at::Tensor> results(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    const size_t t = reversed ? steps.size() - 1 - i : i;
    state = at::addcmul((steps[t] * rates).exp() * state, writes[t], drives[t]);
    results[t] = (state * reads[t]).sum(1);
  }
  return at::stack(results, 1).to(in[0].scalar_type());
}

at::Tensor log_beta(const at::Tensor& pairs) {
  const at::Tensor exact = pairs.to(at::kDouble);
  return (exact.lgamma().sum(-1) - exact.sum(-1).lgamma()).to(at::kFloat);
}

at::Tensor move_log_softmax(const at::Tensor& logits, const at::Tensor& owners,
                            const TorchInputs& inputs) {
  const int64_t positions = inputs.sizes.batch;
  const at::Tensor& real = inputs.real_moves;
  const at::Tensor x = at::where(real, logits.reshape({-1}).to(at::kFloat), kMinusInfinity);
  const at::Tensor highest =
      x.new_full({positions}, kMinusInfinity).scatter_reduce(0, owners, x.detach(), "amax");
  const at::Tensor shifted = x - highest.index_select(0, owners);
  const at::Tensor sums = x.new_zeros({positions}).index_add(0, owners, shifted.exp());
  return at::where(real, shifted - sums.index_select(0, owners).log(), 0);
}

class Evaluator {
 public:
  Evaluator(std::span<const at::Tensor> parameters, const TorchInputs& inputs,
            const ForwardOptions& options)
      : parameters_(parameters), inputs_(inputs), options_(options) {}

  /// The result may have any shape with the right elements in the right order.
  at::Tensor evaluate(const Node& node, size_t value, std::span<const at::Tensor> in) const {
    const auto like_first = [&](size_t i) { return in[i].to(in[0].scalar_type()); };
    switch (node.op) {
      case Op::Input:
      case Op::Indices: return inputs_.tensors[value];
      case Op::Parameter: return parameters_[node.index];
      case Op::Linear: {
        const at::ScalarType dtype = node.precise ? at::kFloat : options_.dtype;
        return at::linear(in[0].to(dtype), in[1].to(dtype),
                          in.size() > 2 ? in[2].to(dtype) : at::Tensor());
      }
      case Op::MatMul:
        return at::bmm(in[0], node.transposed ? like_first(1).transpose(1, 2) : like_first(1));
      case Op::Norm: return norm(node, in);
      case Op::Attention: return attention(node, in, options_.fused_attention);
      case Op::PieceAttention: return piece_attention(node, in, options_.fused_attention);
      case Op::Activate: return activate(in[0], node.activation);
      case Op::Add: return in[0] + like_first(1);
      case Op::Multiply: return in[0] * like_first(1);
      case Op::Scale: return in[0] * node.scalar;
      case Op::Embed: return embed(in[0], in[1], options_.dtype);
      case Op::Gather: return gather_rows(in[0], in[1]);
      case Op::Mean: return in[0].mean(1);
      case Op::Reshape: return in[0];
      case Op::Concat: return at::cat(at::TensorList(in.data(), in.size()), node.index);
      case Op::Slice: return in[0].narrow(node.index, node.size, node.shape[node.index].size);
      case Op::MoveLogSoftmax: return move_log_softmax(in[0], in[1], inputs_);
      case Op::Neighbours: return neighbours(in[0]);
      case Op::CausalConvolution: return causal_convolution(in[0], like_first(1), node.reversed);
      case Op::Scan: return scan(in, node.reversed);
      case Op::LogSoftmax: return at::log_softmax(in[0], -1);
      case Op::Sum: return in[0].flatten(node.index).sum(-1);
      case Op::Clamp: return in[0].clamp(-node.scalar, node.scalar);
      case Op::Exp: return in[0].exp();
      case Op::LogBeta: return log_beta(in[0]);
      case Op::Detach: return in[0].detach();
      case Op::Dropout: {
        if (!options_.dropout) return in[0];
        const double kept = 1 - node.scalar;
        return in[0] * at::empty_like(in[0]).bernoulli_(kept, options_.dropout) / kept;
      }
    }
    return {};
  }

 private:
  std::span<const at::Tensor> parameters_;
  const TorchInputs& inputs_;
  const ForwardOptions& options_;
};

}  // namespace

std::vector<at::Tensor> forward(const Graph& graph, std::span<const at::Tensor> parameters,
                                const Batch& batch, const ForwardOptions& options) {
  if (parameters.empty() || parameters[0].is_cpu())
    return forward(graph, parameters, torch_inputs(graph, batch, options.dtype), options);
  const PackedInputs packed(graph, batch, options.dtype);
  return forward(graph, parameters, packed.unpack(parameters[0].device()), options);
}

std::vector<at::Tensor> forward(const Graph& graph, std::span<const at::Tensor> parameters,
                                const TorchInputs& inputs, const ForwardOptions& options) {
  // Each value is let go after its last use, so that its memory is reused while still in cache.
  std::vector<int> uses(graph.nodes().size());
  for (const Node& node : graph.nodes()) {
    for (const Value operand : node.inputs) ++uses[operand];
  }
  for (const Output& output : graph.outputs()) ++uses[output.value];

  const Evaluator evaluator(parameters, inputs, options);
  std::vector<at::Tensor> values;
  std::vector<at::Tensor> operands;
  for (const Node& node : graph.nodes()) {
    if (uses[values.size()] == 0) {
      values.emplace_back();
      continue;
    }
    operands.clear();
    for (const Value operand : node.inputs) {
      operands.push_back(--uses[operand] == 0 ? std::move(values[operand]) : values[operand]);
      if (node.precise && !graph.node(operand).integer)
        operands.back() = operands.back().to(at::kFloat);
    }
    const at::Tensor value = evaluator.evaluate(node, values.size(), operands);
    const std::vector<int64_t> shape = resolve(node.shape, inputs.padded);
    values.push_back(value.sizes() == shape ? value : value.reshape(shape));
  }
  std::vector<at::Tensor> outputs;
  for (const Output& output : graph.outputs()) {
    outputs.push_back(without_padding(values[output.value], graph.shape(output.value), inputs.sizes)
                          .to(at::kFloat));
  }
  return outputs;
}

at::Tensor without_padding(at::Tensor value, const Shape& shape, const Sizes& sizes) {
  const std::vector<int64_t> lengths = resolve(shape, sizes);
  for (int64_t axis = 0; axis < value.dim(); ++axis) {
    if (value.size(axis) != lengths[axis]) value = value.narrow(axis, 0, lengths[axis]);
  }
  return value;
}

at::Tensor to_torch(const Tensor& tensor) {
  return at::tensor(tensor.values).reshape(tensor.shape);
}

Tensor from_torch(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  const auto* data = plain.const_data_ptr<float>();
  return {plain.sizes().vec(), {data, data + plain.numel()}};
}

std::vector<at::Tensor> torch_parameters(const Graph& graph, const Tensors& weights,
                                         at::Device device) {
  std::vector<at::Tensor> tensors;
  for (const Parameter& parameter : graph.parameters()) {
    tensors.push_back(to_torch(weight_for(weights, parameter)).clone().to(device));
  }
  return tensors;
}

std::vector<at::Tensor> play_parameters(const Graph& graph, const Tensors& weights,
                                        at::ScalarType dtype, at::Device device) {
  std::vector<at::Tensor> tensors = torch_parameters(graph, weights, device);
  for (const Node& node : graph.nodes()) {
    if (node.op != Op::Linear || node.precise) continue;
    if (const Node& weight = graph.node(node.inputs[1]); weight.op == Op::Parameter)
      tensors[weight.index] = tensors[weight.index].to(dtype);
  }
  return tensors;
}

void use_one_torch_thread() {
  static std::once_flag once;
  std::call_once(once, [] { at::set_num_threads(1); });
  at::internal::lazy_init_num_threads();
}

}  // namespace hunch
