// A network as a list of operations, each after the ones it reads. Every back end runs this one
// description. Shapes are checked as the graph is built, so a back end can take them on trust.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/shape.h"

namespace hunch {

enum class Op : uint8_t {
  Input,
  Parameter,
  Indices,
  Linear,
  MatMul,
  Norm,
  Attention,
  PieceAttention,
  Activate,
  Add,
  Multiply,
  Scale,
  Embed,
  Gather,
  Mean,
  Reshape,
  Concat,
  Slice,
  MoveLogSoftmax,
  Detach,
  Dropout,
  Neighbours,
  CausalConvolution,
  Scan,
  Exp,
  // The operations of losses.
  LogSoftmax,
  Sum,
  Clamp,
  LogBeta,
};

inline constexpr int kOpCount = static_cast<int>(Op::LogBeta) + 1;

enum class Activation : uint8_t { None, Relu, Gelu, Silu, Sigmoid, Tanh, Softplus };

inline constexpr std::array<std::string_view, 7> kActivationNames = {
    "none", "relu", "gelu", "silu", "sigmoid", "tanh", "softplus"};

enum class NormKind : uint8_t { Layer, Rms };

inline constexpr std::array<std::string_view, 2> kNormNames = {"layer", "rms"};

/// A node's place in its graph.
using Value = int;

struct InputSpec {
  std::string name;
  Shape shape;
  bool integer = false;
  int64_t vocabulary = 0;  ///< For inputs that are embedded: every index is below this.
};

/// A parameter's first values: `mean`, plus noise, plus `pattern(element)` if there is one.
struct Init {
  float deviation = 0;
  float mean = 0;
  std::function<float(int64_t)> pattern = {};
};

struct Parameter {
  std::string name;
  Shape shape;
  Init init = {};
  /// A matrix from one hidden layer to the next: what Muon is for.
  bool hidden_matrix = false;
};

struct Node {
  Op op;
  std::vector<Value> inputs = {};
  Shape shape = {};
  bool integer = false;
  bool constant = false;  ///< Does not depend on any Input.

  int index = 0;     ///< Input: the column. Parameter: which. Concat, Slice, Sum: the axis.
  int64_t size = 0;  ///< Attention: heads. Slice: the start.
  /// Norm: epsilon. Attention, Scale: the factor. Dropout: the rate. Clamp: the limit.
  float scalar = 0;
  Activation activation = Activation::None;
  NormKind norm = NormKind::Layer;
  bool causal = false;
  bool reversed = false;
  bool transposed = false;
  bool precise = false;    ///< Stays in fp32 whatever the rest runs in.
  bool in_policy = false;  ///< Linear: does so in play, but need not in training.
  std::vector<int32_t> indices = {};
};

struct Output {
  std::string name;
  Value value;
  bool training_only = false;
};

struct AttentionOptions {
  int heads = 1;
  /// Added to the scores: [heads, queries, keys], with or without a batch axis in front.
  std::optional<Value> bias = {};
  /// A query sees no later key. The last query lines up with the last key.
  bool causal = false;
  /// Multiplies the scores; by default one over the root of the head size.
  std::optional<float> scale = {};
};

/// Which pieces belong together, and how they stand to each other. Each position has a fixed number
/// of seats, which its pieces fill from the first on.
struct Seating {
  Value seats;   ///< [batch, seats]: the row of the piece in each seat, or -1. The rows count up by
                 ///< one.
  Value places;  ///< [pieces]: each piece's seat, numbered through the batch.
  /// [batch, seats, seats]: for a query and a key, a row of the table of biases. It is -1 if either
  /// seat is empty.
  Value relations;
};

/// The second operand of Add or Multiply, seen as [outer, 1, inner] against [outer, repeats,
/// inner]. The members are the axes at which the repeated run starts and ends.
struct Broadcast {
  size_t begin = 0;
  size_t end = 0;
};

/// Nothing if `operand` does not fit `shape` in that way.
std::optional<Broadcast> find_broadcast(const Shape& shape, const Shape& operand);

class Graph {
 public:
  /// Inputs are numbered as a Batch's columns, in this order.
  explicit Graph(std::vector<InputSpec> inputs = {});

  /// Adds an input, which is the next column of a Batch.
  Value add_input(InputSpec input);

  /// An Error if there is no such input. For those given to the constructor, it is also the column.
  Value input(std::string_view name) const;
  bool has_input(std::string_view name) const;
  /// Asking twice for one name gives the same parameter.
  Value parameter(Parameter parameter);
  Value indices(std::vector<int32_t> values, Shape shape);

  /// x [..., in], weight [out, in], bias [out].
  Value linear(Value x, Value weight, std::optional<Value> bias = {}, bool precise = false);
  /// a [batch, n, k] times b [batch, k, m], or b [batch, m, k] if it is `transposed`.
  Value matmul(Value a, Value b, bool transposed = false);
  /// Over the last axis, with an optional gain and then an optional bias.
  Value norm(Value x, NormKind kind, float epsilon, std::optional<Value> gain = {},
             std::optional<Value> bias = {});
  /// Each of the three is [batch, tokens, heads * head size].
  Value attention(Value queries, Value keys, Value values, const AttentionOptions& options);
  /// Attention among the pieces of each position. The first three are [pieces, heads * head size],
  /// and `biases` is a table [relations, heads] of what is added to the scores.
  Value piece_attention(Value queries, Value keys, Value values, Value biases,
                        const Seating& seating);
  Value activate(Value x, Activation activation);
  /// `b` may lack, or have size 1 along, one run of a's axes.
  Value add(Value a, Value b);
  Value multiply(Value a, Value b);
  Value scale(Value x, float factor);
  Value exp(Value x);
  /// The sum of the table's rows that the last axis of `slots` names. A slot of -1 is empty.
  /// The table may be computed, and its rows are numbered as in gather().
  Value embed(Value table, Value slots);
  /// Rows of `x`, numbered through all its leading axes, in the shape of `rows`.
  Value gather(Value x, Value rows);
  /// [batch, tokens, width] to [batch, width].
  Value mean(Value x);
  Value reshape(Value x, Shape shape);
  Value concat(std::vector<Value> parts, int axis);
  Value slice(Value x, int axis, int64_t start, int64_t length);
  /// logits [moves, 1], normalised within each position. `owners` [moves] never decreases.
  Value move_log_softmax(Value logits, Value owners);
  Value detach(Value x);
  /// The identity, except in training.
  Value dropout(Value x, float rate);
  /// [batch, 64, width] to [batch, 64, 9 * width]: the 3x3 squares around each, row by row, with
  /// zeros off the board. A linear layer on it is a convolution.
  Value neighbours(Value x);

  // These two go through x [batch, tokens, width] in order, or from the end if `reversed`.

  /// Each channel on its own. The last row of `taps` [count, width] weighs the token itself, and
  /// the others those before it.
  Value causal_convolution(Value x, Value taps, bool reversed);
  /// Mamba's selective scan. `steps` is like x, `rates` is [states, width], and `write` and `read`
  /// are [batch, tokens, states]. For each token, channel and state,
  ///   h = exp(-step * rate) * h + step * x * write,
  /// and the result is the sum of h * read over the states. No step or rate may be negative.
  Value scan(Value x, Value steps, Value rates, Value write, Value read, bool reversed);

  // Losses are made of these and of the operations above. They have no form in ONNX.

  /// Over the last axis.
  Value log_softmax(Value x);
  /// Over the axes from `axis` on, which become one axis of size 1.
  Value sum(Value x, int axis = 0);
  /// Holds each value between -limit and limit.
  Value clamp(Value x, float limit);
  /// [..., 2] to [..., 1]: the logarithm of Euler's Beta function of two positive numbers. It is
  /// worked out in double precision, since its terms are far larger than their sum.
  Value log_beta(Value pairs);

  /// Keeps all that has been built since `last` in fp32.
  void mark_precise_after(Value last);

  /// Says that what has been built since `last` is the policy head.
  void mark_policy_after(Value last);

  void output(std::string_view name, Value value, bool training_only = false);

  /// Without dropout, training-only outputs, and the nodes and parameters that only they need.
  Graph for_play() const;

  /// Gives the same outputs with less work where they read a single token: whatever no other token
  /// feeds is worked out for that one alone. That is most of a transformer's last block.
  Graph without_unread_tokens() const;

  std::span<const InputSpec> inputs() const { return inputs_; }
  std::span<const Parameter> parameters() const { return parameters_; }
  std::span<const Node> nodes() const { return nodes_; }
  std::span<const Output> outputs() const { return outputs_; }
  const Node& node(Value value) const { return nodes_[value]; }
  Shape shape(Value value) const { return nodes_[value].shape; }
  /// Of the input that is a Batch's column number `column`.
  Value input_at(size_t column) const { return input_values_[column]; }
  /// The size of the last axis.
  int64_t width(Value value) const { return nodes_[value].shape.back().size; }
  std::optional<size_t> find_output(std::string_view name) const;
  /// Fails if there is no such output.
  Value output_value(std::string_view name) const;
  /// Whether any operation or output reads `value`.
  bool is_read(Value value) const;

  int64_t parameter_count() const;
  /// Two for each multiply-add in the matrix products, convolutions and scans of one run.
  int64_t flops(const Sizes& sizes) const;

 private:
  Value append(Node node);
  Value elementwise(Op op, Value a, Value b);
  void require(bool condition, std::string_view rule, std::span<const Value> operands) const;

  std::vector<InputSpec> inputs_;
  std::vector<Value> input_values_;
  std::vector<Parameter> parameters_;
  std::vector<Node> nodes_;
  std::vector<Output> outputs_;
};

}  // namespace hunch
