#include "samples/operations.h"

#include "model/layers.h"
#include "samples/games.h"

namespace hunch {
namespace {

constexpr int kTokens = 7;
constexpr int kWidth = 12;
constexpr int kRelations = 11;

Graph blank_graph() {
  return Graph({{"x", {Axis::Batch, kTokens, kWidth}},
                {"global", {Axis::Batch, kWidth}},
                {"cache", {Axis::Batch, Axis::Sequence, kWidth}},
                {"tokens", {Axis::Batch, kTokens, 1}, true, 100},
                {"bag", {Axis::Moves, 3}, true, 9},
                {"owners", {Axis::Moves}, true},
                {"piece_rows", {Axis::Pieces}, true},
                {"seats", {Axis::Batch, kTokens}, true},
                {"places", {Axis::Pieces}, true},
                {"relations", {Axis::Batch, kTokens, kTokens}, true}});
}

Value self_attention(Graph& g, const std::string& name, Value x, const AttentionOptions& options) {
  const Value all = dense(g, name, x, 3 * kWidth);
  const auto part = [&](int i) { return g.slice(all, 2, i * kWidth, kWidth); };
  return g.add(x, dense(g, name + ".out", g.attention(part(0), part(1), part(2), options), kWidth));
}

Value token(Graph& g, Value x, int index) {
  return g.reshape(g.slice(x, 1, index, 1), {Axis::Batch, kWidth});
}

using Case = Value (*)(Graph&, Value);

const std::map<std::string, Case>& cases() {
  static const std::map<std::string, Case> table = {
      {"activations",
       [](Graph& g, Value x) {
         std::vector<Value> all;
         for (size_t kind = 0; kind < kActivationNames.size(); ++kind) {
           all.push_back(g.activate(x, static_cast<Activation>(kind)));
           all.push_back(
               g.add(x, g.activate(dense(g, "w", x, kWidth), static_cast<Activation>(kind))));
         }
         return g.concat(all, 1);
       }},
      {"norms, alone and folded",
       [](Graph& g, Value x) {
         const Value shifted = g.add(x, g.parameter({"shift", {1}, {.mean = 3}}));
         return g.concat(
             {normalize(g, "a", shifted, NormKind::Layer),
              normalize(g, "b", shifted, NormKind::Rms),
              dense(g, "c", normalize(g, "a", shifted, NormKind::Layer), 5),
              dense(g, "d", normalize(g, "b", shifted, NormKind::Rms), 5, Role::Hidden, false),
              dense(g, "e", g.norm(shifted, NormKind::Layer, 0.1F), 5)},
             2);
       }},
      {"broadcasts",
       [](Graph& g, Value x) {
         x = g.multiply(g.add(x, g.parameter({"a", {kTokens, kWidth}})),
                        per_token(g, g.input("global")));
         return g.scale(g.dropout(g.multiply(x, dense(g, "gate", x, 1)), 0.5F), 0.3F);
       }},
      {"a sum whose other term comes later",
       [](Graph& g, Value x) {
         const Value first = dense(g, "a", x, kWidth);
         const Value second = dense(g, "b", g.scale(x, 2), kWidth);
         const Value twice = dense(g, "c", g.add(first, second), kWidth);
         return g.add(twice, twice);
       }},
      {"constants",
       [](Graph& g, Value x) {
         const Value rows =
             g.gather(g.parameter({"rows", {3, 4}}), g.indices({2, 0, 1, 1, 0, 2, 2}, {kTokens}));
         return g.add(x, g.activate(dense(g, "w", normalize(g, "n", rows, NormKind::Layer), kWidth),
                                    Activation::Tanh));
       }},
      {"a policy over a list of moves",
       [](Graph& g, Value x) {
         const Value moves =
             g.add(embedding(g, "bag", "bag", kWidth, 1), g.gather(g.mean(x), g.input("owners")));
         return g.move_log_softmax(dense(g, "score", moves, 1, Role::Logits), g.input("owners"));
       }},
      {"Chess GPT: learned positions, and an answer from the first token",
       [](Graph& g, Value) {
         const Value x = g.add(embedding(g, "tokens", "tokens", kWidth, 1),
                               g.parameter({"places", {kTokens, kWidth}}));
         return dense(g, "moves", token(g, self_attention(g, "a", x, {.heads = 2}), 0), 40);
       }},
      {"causal GPT: new tokens against a key-value cache",
       [](Graph& g, Value x) {
         const Value keys = g.concat({g.input("cache"), x}, 1);
         g.output("keys", keys);
         return g.attention(x, keys, dense(g, "v", keys, kWidth), {.heads = 3, .causal = true});
       }},
      {"convolutions, and the squares around each on their own",
       [](Graph& g, Value x) {
         const Value board = g.reshape(dense(g, "board", g.mean(x), 64 * 3), {Axis::Batch, 64, 3});
         const Value gate = per_token(g, dense(g, "gate", g.input("global"), 5));
         const Value y = g.multiply(g.activate(convolve(g, "a", board, 5), Activation::Tanh), gate);
         g.output("mean", g.mean(y));
         return g.neighbours(g.add(convolve(g, "b", y, 3), board));
       }},
      {"Mamba: a causal convolution and a scan, each way",
       [](Graph& g, Value x) {
         for (const bool reversed : {false, true}) {
           x = g.causal_convolution(x, g.parameter({"taps", {3, kWidth}, {0.5F}}), reversed);
           x = g.scan(x, g.activate(dense(g, "step", x, kWidth), Activation::Softplus),
                      g.activate(g.parameter({"rates", {3, kWidth}}), Activation::Softplus),
                      dense(g, "write", x, 3), dense(g, "read", x, 3), reversed);
         }
         return x;
       }},
      {"attention over more queries than one block holds",
       [](Graph& g, Value x) {
         const Value many = g.reshape(dense(g, "many", x, 15 * 4), {Axis::Batch, 15 * kTokens, 4});
         const Value bias = g.parameter({"bias", {2, 15 * kTokens, 15 * kTokens}});
         return g.attention(many, dense(g, "k", many, 4), dense(g, "v", many, 4), {2, bias});
       }},
      {"attention among pieces, with heads that do and do not come in fours",
       [](Graph& g, Value x) {
         x = g.gather(x, g.input("piece_rows"));
         for (const int heads : {3, 4, 6}) {
           const Value biases = g.parameter({fmt::format("biases {}", heads), {kRelations, heads}});
           x = g.piece_attention(x, dense(g, "k", x, kWidth), dense(g, "v", x, kWidth), biases,
                                 {g.input("seats"), g.input("places"), g.input("relations")});
         }
         return x;
       }},
      {"recurrent: one block, run again with an embedding for each turn",
       [](Graph& g, Value x) {
         for (const char* turn : {"first", "second", "third"}) {
           x = self_attention(
               g, "shared",
               normalize(g, "n", g.add(x, g.parameter({turn, {kWidth}})), NormKind::Layer), {});
         }
         return x;
       }},
      {"Athena and the scaling study: SwiGLU, a muP attention scale and pooling",
       [](Graph& g, Value x) {
         x = normalize(g, "n", self_attention(g, "a", x, {.heads = 4, .scale = 1.0F / 3}),
                       NormKind::Rms);
         const Value gated = g.multiply(g.activate(dense(g, "gate", x, 20), Activation::Silu),
                                        dense(g, "up", x, 20));
         return g.mean(dense(g, "down", gated, kWidth));
       }},
      {"Chessbook: FiLM, a generated bias, from x to, and a detached head",
       [](Graph& g, Value x) {
         const Value global = g.input("global");
         x = g.multiply(g.norm(x, NormKind::Rms, 1e-5F),
                        per_token(g, dense(g, "gamma", global, kWidth)));
         const Value bias = g.reshape(dense(g, "bias", global, 2 * kTokens * kTokens),
                                      {Axis::Batch, 2, kTokens, kTokens});
         x = self_attention(g, "a", x, {.heads = 2, .bias = bias});
         g.output("time", g.activate(dense(g, "time", g.detach(x), 2), Activation::Softplus));
         return g.matmul(g.matmul(dense(g, "from", x, 5), dense(g, "to", x, 5), true), x);
       }},
  };
  return table;
}

Graph operations_of_losses() {
  Graph graph = blank_graph();
  const Value x = dense(graph, "first", graph.input("x"), kWidth);
  const Value pairs = graph.exp(graph.clamp(graph.slice(x, 2, 0, 2), 0.8F));
  graph.output("beta", graph.log_beta(pairs));
  graph.output("logs", graph.log_softmax(x));
  for (const int axis : {0, 1, 2}) graph.output(fmt::format("sum {}", axis), graph.sum(x, axis));
  return graph;
}

}  // namespace

std::map<std::string, Graph> graphs_with_every_operation(bool training) {
  std::map<std::string, Graph> graphs;
  for (const auto& [name, build] : cases()) {
    Graph& graph = graphs[name] = blank_graph();
    const Value x = graph.input("x");
    graph.output("result", build(graph, training ? dense(graph, "first", x, kWidth) : x));
  }
  if (training) graphs["the operations of losses"] = operations_of_losses();
  return graphs;
}

Batch batch_for_operations() {
  Random random(9);
  Batch batch{{.batch = 2, .moves = 5, .sequence = 4, .pieces = 9}, std::vector<Column>(10)};
  batch.columns[0].floats = random_floats(random, 2 * kTokens * kWidth);
  batch.columns[1].floats = random_floats(random, 2 * kWidth);
  batch.columns[2].floats = random_floats(random, 2 * 4 * kWidth);
  for (int i = 0; i < 2 * kTokens; ++i) batch.columns[3].ints.push_back(random.below(100));
  for (int i = 0; i < 5 * 3; ++i) batch.columns[4].ints.push_back(random.below(10) - 1);
  batch.columns[5].ints = {0, 0, 0, 1, 1};
  // One position has two pieces, and the other fills every seat.
  batch.columns[6].ints = batch.columns[8].ints = {0, 1, 7, 8, 9, 10, 11, 12, 13};
  batch.columns[7].ints = {0, 1, -1, -1, -1, -1, -1, 2, 3, 4, 5, 6, 7, 8};
  for (const int pieces : {2, kTokens}) {
    for (int pair = 0; pair < kTokens * kTokens; ++pair) {
      const bool seated = pair / kTokens < pieces && pair % kTokens < pieces;
      batch.columns[9].ints.push_back(seated ? random.below(kRelations) : -1);
    }
  }
  return batch;
}

}  // namespace hunch
