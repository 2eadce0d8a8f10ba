#include "graph/graph.h"

#include <algorithm>
#include <cmath>

#include "util/error.h"

namespace hunch {
namespace {

std::string to_string(const Shape& shape) {
  std::string text;
  for (const Dim& dim : shape) text += (text.empty() ? "" : ", ") + hunch::to_string(dim);
  return "[" + text + "]";
}

Shape with_last(Shape shape, Dim last) {
  shape.back() = last;
  return shape;
}

Shape dynamic_dims(Shape shape) {
  std::erase_if(shape, [](const Dim& dim) { return dim.fixed(); });
  return shape;
}

bool takes_indices(Op op, size_t operand) {
  if (op == Op::PieceAttention) return operand >= 4;
  return operand == 1 && (op == Op::Embed || op == Op::Gather || op == Op::MoveLogSoftmax);
}

}  // namespace

std::optional<Broadcast> find_broadcast(const Shape& shape, const Shape& operand) {
  if (operand.size() > shape.size()) return std::nullopt;
  const size_t missing = shape.size() - operand.size();
  const auto padded = [&](size_t axis) {
    return axis < missing ? Dim(1) : operand[axis - missing];
  };
  Broadcast run{0, shape.size()};
  while (run.end > 0 && padded(run.end - 1) == shape[run.end - 1]) --run.end;
  while (run.begin < run.end && padded(run.begin) == shape[run.begin]) ++run.begin;
  for (size_t axis = run.begin; axis < run.end; ++axis) {
    if (padded(axis) != 1) return std::nullopt;
  }
  return run;
}

Graph::Graph(std::vector<InputSpec> inputs) {
  for (InputSpec& input : inputs) add_input(std::move(input));
}

Value Graph::add_input(InputSpec input) {
  if (has_input(input.name))
    fail("cannot build the network: two inputs are named '{}'", input.name);
  input_values_.push_back(append({.op = Op::Input,
                                  .shape = input.shape,
                                  .integer = input.integer,
                                  .index = static_cast<int>(inputs_.size())}));
  inputs_.push_back(std::move(input));
  return input_values_.back();
}

Value Graph::append(Node node) {
  node.constant = node.op != Op::Input;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    const Node& operand = nodes_[node.inputs[i]];
    require(operand.integer == takes_indices(node.op, i), "indices and numbers are mixed up",
            node.inputs);
    node.constant = node.constant && operand.constant;
  }
  nodes_.push_back(std::move(node));
  return static_cast<Value>(nodes_.size() - 1);
}

void Graph::require(bool condition, std::string_view rule, std::span<const Value> operands) const {
  if (condition) return;
  std::string shapes;
  for (const Value operand : operands) shapes += " " + to_string(shape(operand));
  fail("cannot build the network: {}; got{}", rule, shapes);
}

bool Graph::has_input(std::string_view name) const {
  return std::ranges::find(inputs_, name, &InputSpec::name) != inputs_.end();
}

Value Graph::input(std::string_view name) const {
  if (!has_input(name)) fail("cannot build the network: its encoder gives no input '{}'", name);
  return input_values_[std::ranges::find(inputs_, name, &InputSpec::name) - inputs_.begin()];
}

Value Graph::parameter(Parameter parameter) {
  for (Value value = 0; value < std::ssize(nodes_); ++value) {
    const Node& known = nodes_[value];
    if (known.op == Op::Parameter && parameters_[known.index].name == parameter.name) {
      require(known.shape == parameter.shape, parameter.name + " is shared in two shapes",
              {{value}});
      return value;
    }
  }
  parameters_.push_back(std::move(parameter));
  return append({.op = Op::Parameter,
                 .shape = parameters_.back().shape,
                 .index = static_cast<int>(parameters_.size() - 1)});
}

Value Graph::indices(std::vector<int32_t> values, Shape shape) {
  require(element_count(shape) == std::ssize(values), "indices do not fill their shape", {});
  return append({.op = Op::Indices,
                 .shape = std::move(shape),
                 .integer = true,
                 .indices = std::move(values)});
}

Value Graph::linear(Value x, Value weight, std::optional<Value> bias, bool precise) {
  std::vector<Value> operands = {x, weight};
  if (bias) operands.push_back(*bias);
  const Shape matrix = shape(weight);
  require(matrix.size() == 2 && matrix[1] == shape(x).back() && node(weight).constant &&
              (!bias || (shape(*bias) == Shape{matrix[0]} && node(*bias).constant)),
          "linear takes [..., in] and constants [out, in] and [out]", operands);
  return append({.op = Op::Linear,
                 .inputs = operands,
                 .shape = with_last(shape(x), matrix[0]),
                 .precise = precise});
}

Value Graph::matmul(Value a, Value b, bool transposed) {
  const Shape left = shape(a);
  const Shape right = shape(b);
  require(left.size() == 3 && right.size() == 3 && left[0] == right[0] &&
              left[2] == right[transposed ? 2 : 1],
          "matmul takes [batch, n, k] and [batch, k, m]", {{a, b}});
  return append({.op = Op::MatMul,
                 .inputs = {a, b},
                 .shape = with_last(left, right[transposed ? 1 : 2]),
                 .transposed = transposed});
}

Value Graph::norm(Value x, NormKind kind, float epsilon, std::optional<Value> gain,
                  std::optional<Value> bias) {
  std::vector<Value> operands = {x};
  require(gain || !bias, "a norm with a bias needs a gain", operands);
  for (const auto& vector : {gain, bias}) {
    if (!vector) continue;
    operands.push_back(*vector);
    require(shape(*vector) == Shape{shape(x).back()} && node(*vector).constant,
            "a norm's gain and bias are constants as wide as its input", operands);
  }
  return append(
      {.op = Op::Norm, .inputs = operands, .shape = shape(x), .scalar = epsilon, .norm = kind});
}

Value Graph::attention(Value queries, Value keys, Value values, const AttentionOptions& options) {
  std::vector<Value> operands = {queries, keys, values};
  const Shape q = shape(queries);
  const Shape k = shape(keys);
  require(q.size() == 3 && k.size() == 3 && k == shape(values) && q[0] == k[0] && q[2] == k[2] &&
              options.heads > 0 && q[2].size % options.heads == 0,
          "attention takes [batch, tokens, width], with a width that the heads divide", operands);
  if (options.bias) {
    operands.push_back(*options.bias);
    const Shape bias = shape(*options.bias);
    require(
        bias == Shape{options.heads, q[1], k[1]} || bias == Shape{q[0], options.heads, q[1], k[1]},
        "an attention bias is [heads, queries, keys]", operands);
  }
  const int64_t head_size = q[2].size / options.heads;
  return append({.op = Op::Attention,
                 .inputs = operands,
                 .shape = q,
                 .size = options.heads,
                 .scalar = options.scale.value_or(1 / std::sqrt(static_cast<float>(head_size))),
                 .causal = options.causal});
}

Value Graph::piece_attention(Value queries, Value keys, Value values, Value biases,
                             const Seating& seating) {
  const std::vector<Value> operands = {queries,       keys,           values,           biases,
                                       seating.seats, seating.places, seating.relations};
  const Shape rows = {Axis::Pieces, width(queries)};
  const int64_t heads = width(biases);
  const int64_t seats = width(seating.seats);
  require(shape(queries) == rows && shape(keys) == rows && shape(values) == rows &&
              shape(biases).size() == 2 && heads > 0 && width(queries) % heads == 0,
          "attention among pieces takes [pieces, width], with a width that the heads divide",
          operands);
  require(shape(seating.seats) == Shape{Axis::Batch, seats} &&
              shape(seating.places) == Shape{Axis::Pieces} &&
              shape(seating.relations) == Shape{Axis::Batch, seats, seats},
          "a seating is [batch, seats], [pieces] and [batch, seats, seats]", operands);
  const int64_t head_size = width(queries) / heads;
  return append({.op = Op::PieceAttention,
                 .inputs = operands,
                 .shape = rows,
                 .size = heads,
                 .scalar = 1 / std::sqrt(static_cast<float>(head_size))});
}

Value Graph::activate(Value x, Activation activation) {
  if (activation == Activation::None) return x;
  return append({.op = Op::Activate, .inputs = {x}, .shape = shape(x), .activation = activation});
}

Value Graph::elementwise(Op op, Value a, Value b) {
  require(find_broadcast(shape(a), shape(b)).has_value(),
          "the second operand must repeat along one run of axes", {{a, b}});
  return append({.op = op, .inputs = {a, b}, .shape = shape(a)});
}

Value Graph::add(Value a, Value b) { return elementwise(Op::Add, a, b); }
Value Graph::multiply(Value a, Value b) { return elementwise(Op::Multiply, a, b); }

Value Graph::scale(Value x, float factor) {
  return append({.op = Op::Scale, .inputs = {x}, .shape = shape(x), .scalar = factor});
}

Value Graph::embed(Value table, Value slots) {
  require(shape(table).size() >= 2, "embed takes [rows..., width]", {{table}});
  return append(
      {.op = Op::Embed, .inputs = {table, slots}, .shape = with_last(shape(slots), width(table))});
}

Value Graph::gather(Value x, Value rows) {
  Shape result = shape(rows);
  result.push_back(shape(x).back());
  return append({.op = Op::Gather, .inputs = {x, rows}, .shape = result});
}

Value Graph::mean(Value x) {
  const Shape tokens = shape(x);
  require(tokens.size() == 3, "mean takes [batch, tokens, width]", {{x}});
  return append({.op = Op::Mean, .inputs = {x}, .shape = {tokens[0], tokens[2]}});
}

Value Graph::reshape(Value x, Shape shape) {
  constexpr Sizes kOnes = {1, 1, 1, 1};
  require(dynamic_dims(shape) == dynamic_dims(node(x).shape) &&
              element_count(shape, kOnes) == element_count(node(x).shape, kOnes),
          "cannot reshape to " + to_string(shape), {{x}});
  return append({.op = Op::Reshape, .inputs = {x}, .shape = std::move(shape)});
}

Value Graph::concat(std::vector<Value> parts, int axis) {
  require(!parts.empty() && axis >= 0 && axis < std::ssize(shape(parts[0])),
          "concat needs parts and an axis", parts);
  Shape result = shape(parts[0]);
  result[axis] = 0;
  for (const Value part : parts) {
    Shape expected = result;
    if (expected.size() == shape(part).size()) expected[axis] = shape(part)[axis];
    require(shape(part) == expected && (result[axis].fixed() || expected[axis].fixed()),
            "concat's parts may differ only along its axis, where one may be dynamic", parts);
    result[axis] = {std::max(result[axis].axis, expected[axis].axis),
                    result[axis].size + expected[axis].size};
  }
  return append({.op = Op::Concat, .inputs = std::move(parts), .shape = result, .index = axis});
}

Value Graph::slice(Value x, int axis, int64_t start, int64_t length) {
  Shape result = shape(x);
  require(axis >= 0 && axis < std::ssize(result) && start >= 0 && length > 0 &&
              start + length <= result[axis].size,
          "a slice must lie within its axis", {{x}});
  result[axis] = length;
  return append({.op = Op::Slice, .inputs = {x}, .shape = result, .index = axis, .size = start});
}

Value Graph::move_log_softmax(Value logits, Value owners) {
  require(shape(logits) == Shape{Axis::Moves, 1} && shape(owners) == Shape{Axis::Moves},
          "move_log_softmax takes [moves, 1] and [moves]", {{logits, owners}});
  return append({.op = Op::MoveLogSoftmax, .inputs = {logits, owners}, .shape = shape(logits)});
}

Value Graph::detach(Value x) {
  return append({.op = Op::Detach, .inputs = {x}, .shape = shape(x)});
}

Value Graph::dropout(Value x, float rate) {
  if (rate == 0) return x;
  return append({.op = Op::Dropout, .inputs = {x}, .shape = shape(x), .scalar = rate});
}

Value Graph::neighbours(Value x) {
  require(shape(x).size() == 3 && shape(x)[1] == 64, "neighbours takes [batch, 64, width]", {{x}});
  return append({.op = Op::Neighbours, .inputs = {x}, .shape = with_last(shape(x), 9 * width(x))});
}

Value Graph::causal_convolution(Value x, Value taps, bool reversed) {
  require(shape(x).size() == 3 && shape(taps).size() == 2 && width(taps) == width(x),
          "a causal convolution takes [batch, tokens, width] and [count, width]", {{x, taps}});
  return append(
      {.op = Op::CausalConvolution, .inputs = {x, taps}, .shape = shape(x), .reversed = reversed});
}

Value Graph::scan(Value x, Value steps, Value rates, Value write, Value read, bool reversed) {
  const std::vector<Value> operands = {x, steps, rates, write, read};
  require(
      shape(x).size() == 3 && shape(steps) == shape(x) &&
          shape(rates) == Shape{width(write), width(x)} &&
          shape(write) == with_last(shape(x), width(write)) && shape(read) == shape(write),
      "a scan takes two [batch, tokens, width], [states, width] and two [batch, tokens, states]",
      operands);
  return append({.op = Op::Scan, .inputs = operands, .shape = shape(x), .reversed = reversed});
}

Value Graph::log_softmax(Value x) {
  return append({.op = Op::LogSoftmax, .inputs = {x}, .shape = shape(x)});
}

Value Graph::sum(Value x, int axis) {
  Shape result = shape(x);
  require(axis >= 0 && axis < std::ssize(result), "a sum starts at one of the axes", {{x}});
  result.erase(result.begin() + axis + 1, result.end());
  return append({.op = Op::Sum, .inputs = {x}, .shape = with_last(result, 1), .index = axis});
}

Value Graph::clamp(Value x, float limit) {
  return append({.op = Op::Clamp, .inputs = {x}, .shape = shape(x), .scalar = limit});
}

Value Graph::exp(Value x) { return append({.op = Op::Exp, .inputs = {x}, .shape = shape(x)}); }

Value Graph::log_beta(Value pairs) {
  require(shape(pairs).back() == 2, "log_beta takes [..., 2]", {{pairs}});
  return append({.op = Op::LogBeta, .inputs = {pairs}, .shape = with_last(shape(pairs), 1)});
}

void Graph::mark_precise_after(Value last) {
  for (Node& each : std::span(nodes_).subspan(last + 1)) each.precise = true;
}

void Graph::mark_policy_after(Value last) {
  for (Node& each : std::span(nodes_).subspan(last + 1)) each.in_policy = true;
}

void Graph::output(std::string_view name, Value value, bool training_only) {
  outputs_.push_back({std::string(name), value, training_only});
}

std::optional<size_t> Graph::find_output(std::string_view name) const {
  const auto found = std::ranges::find(outputs_, name, &Output::name);
  return found == outputs_.end() ? std::nullopt : std::optional<size_t>(found - outputs_.begin());
}

Value Graph::output_value(std::string_view name) const {
  const auto found = find_output(name);
  if (!found) fail("cannot build the network: it has no output '{}'", name);
  return outputs_[*found].value;
}

bool Graph::is_read(Value value) const {
  const auto reads = [&](const Node& each) { return std::ranges::count(each.inputs, value) > 0; };
  return std::ranges::any_of(nodes_, reads) ||
         std::ranges::count(outputs_, value, &Output::value) > 0;
}

Graph Graph::for_play() const {
  std::vector<bool> needed(nodes_.size());
  for (const Output& out : outputs_) needed[out.value] = needed[out.value] || !out.training_only;
  for (size_t value = nodes_.size(); value-- > 0;) {
    for (const Value operand : nodes_[value].inputs)
      needed[operand] = needed[operand] || needed[value];
  }

  Graph pruned(inputs_);
  std::vector<Value> renumbered(nodes_.size());
  for (size_t value = 0; value < nodes_.size(); ++value) {
    if (!needed[value]) continue;
    Node copy = nodes_[value];
    for (Value& operand : copy.inputs) operand = renumbered[operand];
    if (copy.op == Op::Detach || copy.op == Op::Dropout) {
      renumbered[value] = copy.inputs[0];
      continue;
    }
    renumbered[value] = copy.op == Op::Input       ? copy.index
                        : copy.op == Op::Parameter ? pruned.parameter(parameters_[copy.index])
                                                   : pruned.append(std::move(copy));
  }
  for (const Output& out : outputs_) {
    if (!out.training_only) pruned.output(out.name, renumbered[out.value]);
  }
  return pruned;
}

int64_t Graph::parameter_count() const {
  int64_t total = 0;
  for (const Parameter& each : parameters_) total += element_count(each.shape);
  return total;
}

int64_t Graph::flops(const Sizes& sizes) const {
  int64_t total = 0;
  for (const Node& each : nodes_) {
    if (each.constant) continue;
    const int64_t results = element_count(each.shape, sizes);
    if (each.op == Op::Linear || each.op == Op::MatMul) {
      total += 2 * results * node(each.inputs[0]).shape.back().at(sizes);
    } else if (each.op == Op::Attention) {
      total += 4 * results * node(each.inputs[1]).shape[1].at(sizes);
    } else if (each.op == Op::PieceAttention) {
      total += 4 * results * sizes.pieces / std::max<int64_t>(sizes.batch, 1);
    } else if (each.op == Op::CausalConvolution) {
      total += 2 * results * node(each.inputs[1]).shape[0].size;
    } else if (each.op == Op::Scan) {
      total += 4 * results * width(each.inputs[3]);
    }
  }
  return total;
}

}  // namespace hunch
