#include "torch/inputs.h"

#include <ATen/ATen.h>
#include <ATen/record_function.h>

#include <bit>
#include <limits>

#include "util/sparse.h"

namespace hunch {
namespace {

/// A GPU records its work for each new shape, and a CPU compiles its bf16 products. So the lists
/// of moves and pieces are padded to one of a few lengths, with rows that nothing reads.
Sizes padded_sizes(const Graph& graph, Sizes sizes) {
  for (int64_t* rows : {&sizes.moves, &sizes.pieces}) {
    const auto unit =
        std::max<int64_t>(16, static_cast<int64_t>(std::bit_floor<uint64_t>(*rows) / 16));
    *rows = (*rows + unit - 1) / unit * unit;
  }
  // So are the tokens of a causal model, which no token before them sees. A cache cannot be.
  if (graph.has_input("tokens") && graph.shape(graph.input("tokens"))[1] == Axis::Sequence)
    sizes.sequence = (sizes.sequence + 15) / 16 * 16;
  return sizes;
}

at::Tensor pad_rows(const at::Tensor& x, int64_t rows) {
  return x.size(0) == rows ? x : at::constant_pad_nd(x, {0, rows - x.size(0)});
}

/// Still without the tensors of the nodes.
TorchInputs inputs_of_sizes(const Sizes& sizes, const Sizes& padded, at::Device device) {
  return {sizes, padded, {}, at::arange(padded.moves, at::device(device)) < sizes.moves};
}

/// As 64-bit integers, which is what LibTorch indexes with.
at::Tensor index_tensor(std::span<const int32_t> values) {
  at::Tensor tensor = at::empty({std::ssize(values)}, at::kLong);
  std::ranges::copy(values, tensor.mutable_data_ptr<int64_t>());
  return tensor;
}

/// The sections of a block, widest first, so that each is aligned.
enum SectionIndex : uint8_t { Floats, Longs, Shorts };
constexpr std::array kStoredTypes = {at::kFloat, at::kInt, at::kShort};

at::Tensor expand(const at::Tensor& values, const at::Tensor& bits) {
  const at::Tensor present = bits.unsqueeze(1)
                                 .bitwise_right_shift(at::arange(8, bits.options()))
                                 .bitwise_and_(1)
                                 .flatten();
  return values.index_select(0, present.cumsum(0, at::kLong).mul_(present));
}

}  // namespace

TorchInputs torch_inputs(const Graph& graph, const Batch& batch, at::ScalarType dtype) {
  const Sizes padded = dtype == at::kFloat ? batch.sizes : padded_sizes(graph, batch.sizes);
  TorchInputs inputs = inputs_of_sizes(batch.sizes, padded, at::kCPU);
  for (const Node& node : graph.nodes()) {
    at::Tensor& tensor = inputs.tensors.emplace_back();
    if (node.op == Op::Indices) tensor = index_tensor(node.indices);
    if (node.op != Op::Input) continue;
    const Column& column = batch.columns[node.index];
    tensor =
        pad_rows(node.integer ? index_tensor(column.ints)
                              : at::tensor(column.floats).to(node.precise ? at::kFloat : dtype),
                 element_count(node.shape, inputs.padded));
  }
  return inputs;
}

PackedInputs::PackedInputs(const Graph& graph, const Batch& batch, at::ScalarType dtype,
                           bool pinned)
    : graph_(graph), dtype_(dtype), sizes_(batch.sizes), padded_(padded_sizes(graph, batch.sizes)) {
  Sparse<float, float> floats(0);
  Sparse<int32_t, int32_t> longs(-1);
  Sparse<int32_t, int16_t> shorts(-1);
  for (size_t i = 0; i < graph.nodes().size(); ++i) {
    const Node& node = graph.nodes()[i];
    if ((node.op != Op::Input && node.op != Op::Indices) || !graph.is_read(static_cast<Value>(i)))
      continue;
    const int64_t count = element_count(node.shape, padded_);
    const auto add = [&](SectionIndex section, auto& sparse, const auto& given) {
      places_.push_back({i, section, sparse.add(std::span(given), count), count});
    };
    if (node.op == Op::Indices) {
      add(Longs, longs, node.indices);
      continue;
    }
    const Column& column = batch.columns[node.index];
    const int64_t vocabulary = graph.inputs()[node.index].vocabulary;
    if (!node.integer) {
      add(Floats, floats, column.floats);
    } else if (vocabulary > 0 && vocabulary <= std::numeric_limits<int16_t>::max()) {
      add(Shorts, shorts, column.ints);
    } else {
      add(Longs, longs, column.ints);
    }
  }

  const auto bytes_of = [](const auto& vector) { return std::as_bytes(std::span(vector)); };
  const std::array<std::span<const std::byte>, 6> parts = {
      bytes_of(floats.values), bytes_of(longs.values), bytes_of(shorts.values),
      bytes_of(floats.bits),   bytes_of(longs.bits),   bytes_of(shorts.bits)};
  std::array<int64_t, parts.size() + 1> starts{};
  for (size_t i = 0; i < parts.size(); ++i) starts[i + 1] = starts[i] + std::ssize(parts[i]);
  block_ = at::empty({starts.back()}, at::dtype(at::kByte).pinned_memory(pinned));
  for (size_t i = 0; i < parts.size(); ++i)
    std::ranges::copy(parts[i], static_cast<std::byte*>(block_.mutable_data_ptr()) + starts[i]);
  for (size_t i = 0; i < sections_.size(); ++i) {
    const size_t bits = sections_.size() + i;
    sections_[i] = {starts[i], std::ssize(parts[i]), starts[bits], std::ssize(parts[bits])};
  }
}

TorchInputs PackedInputs::unpack(at::Device device) const {
  const at::Tensor block = block_.to(device, at::kByte, true);
  std::array<at::Tensor, kStoredTypes.size()> expanded;
  for (size_t i = 0; i < expanded.size(); ++i) {
    const Section& section = sections_[i];
    const at::Tensor values =
        block.narrow(0, section.values, section.values_size).view(kStoredTypes[i]);
    expanded[i] = expand(i == Floats ? values : values.to(at::kLong),
                         block.narrow(0, section.bits, section.bits_size));
  }
  TorchInputs inputs = inputs_of_sizes(sizes_, padded_, device);
  inputs.tensors.resize(graph_.nodes().size());
  for (const Place& place : places_) {
    const at::Tensor tensor = expanded[place.section].narrow(0, place.first, place.count);
    const bool rounded = place.section == Floats && !graph_.nodes()[place.node].precise;
    inputs.tensors[place.node] = rounded ? tensor.to(dtype_) : tensor;
  }
  return inputs;
}

Outputs fetch(std::span<const at::Tensor> tensors) {
  RECORD_USER_SCOPE(kWaitName);
  if (tensors.empty()) return {};
  std::vector<at::Tensor> flat;
  flat.reserve(tensors.size());
  for (const at::Tensor& tensor : tensors) flat.push_back(tensor.detach().flatten());
  const at::Tensor all = at::cat(flat).to(at::kCPU);
  const auto* next = all.const_data_ptr<float>();
  Outputs outputs;
  for (const at::Tensor& tensor : tensors) {
    outputs.emplace_back(next, next + tensor.numel());
    next += tensor.numel();
  }
  return outputs;
}

}  // namespace hunch
