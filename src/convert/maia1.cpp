// lc0's weights file, for nets of Maia-1's kind. The numbers are the fields of its protocol buffer.
#include <cmath>

#include "convert/import.h"
#include "families/maia/encoders.h"
#include "util/io/bytes.h"
#include "util/io/protobuf.h"

namespace hunch {
namespace {

/// 16-bit steps between a least and a greatest value.
std::vector<float> read_layer(const ProtoMessage& layer) {
  const float least = layer.real(1);
  const float range = layer.real(2) - least;
  std::vector<float> values;
  for (ByteCursor in(layer.bytes(3)); !in.done();)
    values.push_back(least + range * static_cast<float>(in.number<uint16_t>()) / 65535);
  return values;
}

/// Each row of `values`, which is [rows, a, b], as [b, a].
std::vector<float> channels_last(const std::vector<float>& values, size_t a, size_t b) {
  std::vector<float> result(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    result[i / (a * b) * a * b + i % b * a + i / b % a] = values[i];
  return result;
}

class Lc0Reader {
 public:
  explicit Lc0Reader(Tensors& weights) : weights_(weights) {}

  /// Returns the number of outputs.
  int64_t dense(const std::string& name, std::vector<float> matrix, std::vector<float> bias,
                int64_t inputs) {
    const int64_t outputs = std::ssize(bias);
    if (outputs == 0 || std::ssize(matrix) != outputs * inputs)
      fail("its layer for {} is missing or of an unexpected size", name);
    weights_[name + ".weight"] = {{outputs, inputs}, std::move(matrix)};
    weights_[name + ".bias"] = {{outputs}, std::move(bias)};
    return outputs;
  }

  /// With its batch norm folded in. `taps` is 9 for 3x3, or 1.
  int64_t convolution(const std::string& name, const ProtoMessage& block, int64_t channels,
                      int64_t taps = 9) {
    constexpr float kEpsilon = 1e-5F;
    std::vector<float> matrix = read_layer(block.message(1));
    const size_t inputs = channels * taps;
    const size_t outputs = matrix.size() / inputs;
    const auto vector = [&](int field, float missing) {
      std::vector<float> values = read_layer(block.message(field));
      if (values.empty()) values.assign(outputs, missing);
      if (values.size() != outputs || matrix.size() != outputs * inputs)
        fail("its layer for {} is of an unexpected size", name);
      return values;
    };
    std::vector<float> bias = vector(2, 0);
    const auto means = vector(3, 0);
    const auto variances = vector(4, 1 - kEpsilon);
    const auto gammas = vector(5, 1);
    const auto betas = vector(6, 0);
    for (size_t row = 0; row < outputs; ++row) {
      const float scale = gammas[row] / std::sqrt(variances[row] + kEpsilon);
      for (size_t i = 0; i < inputs; ++i) matrix[row * inputs + i] *= scale;
      bias[row] = (bias[row] - means[row]) * scale + betas[row];
    }
    return dense(name, channels_last(matrix, channels, taps), bias, channels * taps);
  }

  /// Returns the width of its hidden layer.
  int64_t squeeze_excitation(const std::string& name, const ProtoMessage& unit, int64_t width) {
    const int64_t hidden =
        dense(name + ".squeeze", read_layer(unit.message(1)), read_layer(unit.message(2)), width);
    const auto half = [&](int field, bool second) {
      const std::vector<float> all = read_layer(unit.message(field));
      const auto middle = all.begin() + std::ssize(all) / 2;
      return second ? std::vector(middle, all.end()) : std::vector(all.begin(), middle);
    };
    dense(name + ".gate", half(3, false), half(4, false), hidden);
    dense(name + ".shift", half(3, true), half(4, true), hidden);
    return hidden;
  }

 private:
  Tensors& weights_;
};

void check_kind(const ProtoMessage& net) {
  const ProtoMessage format = net.message(4).message(2);
  const ProtoMessage weights = net.message(10);
  const auto refuse = [](bool found, std::string_view what) {
    if (found) fail("it is an lc0 net {}, not one of Maia-1's kind", what);
  };
  refuse(!net.has(10), "without weights of lc0's own format");
  refuse(format.integer(3) > 4, "with an attention body or several heads");
  refuse(format.integer(1) > 1, fmt::format("with the input format {}", format.integer(1)));
  refuse(format.integer(4) > 2 || !weights.has(11), "without a convolutional policy");
  refuse(read_layer(weights.message(10)).size() != 3, "without a win-draw-loss head");
  refuse(format.integer(7) != 0, "with an activation other than ReLU");
}

}  // namespace

Model read_maia1(std::string_view bytes) {
  const ProtoMessage net(bytes);
  check_kind(net);
  const ProtoMessage weights = net.message(10);
  Model model;
  Lc0Reader reader(model.weights);
  const int64_t width = reader.convolution("embed.planes", weights.message(1), kLc0Planes);
  int64_t squeeze_width = 0;
  const auto blocks = weights.all(2);
  for (size_t i = 0; i < blocks.size(); ++i) {
    const ProtoMessage block(blocks[i]);
    const std::string name = fmt::format("blocks.{}", i);
    reader.convolution(name + ".first", block.message(1), width);
    reader.convolution(name + ".second", block.message(2), width);
    if (block.has(3)) squeeze_width = reader.squeeze_excitation(name, block.message(3), width);
  }
  const int64_t policy_width = reader.convolution("policy.hidden", weights.message(11), width);
  reader.convolution("policy.planes", weights.message(3), policy_width);

  const auto layer = [&](int field) { return read_layer(weights.message(field)); };
  const int64_t planes = reader.convolution("result.squares", weights.message(6), width, 1);
  const int64_t hidden = reader.dense("result.hidden", layer(7), layer(8), 64 * planes);
  std::vector<float>& matrix = model.weights["result.hidden.weight"].values;
  matrix = channels_last(matrix, planes, 64);
  reader.dense("result.logits", layer(9), layer(10), hidden);

  read_settings({{"encoder", "maia1"},
                 {"width", width},
                 {"depth", blocks.size()},
                 {"squeeze_width", squeeze_width},
                 {"policy_width", policy_width}},
                model.spec, "model.");
  return model;
}

}  // namespace hunch
