// A small tree of the model's predictions, grown where its policy and values point (PUCT). Only
// reviews use it: play never looks ahead.
#include <algorithm>
#include <cmath>

#include "chess/movegen.h"
#include "review/judge.h"
#include "util/error.h"

namespace hunch {
namespace {

/// How many predictions a position gets. They take most of a review's time, and twice as many find
/// hardly more of the blunders that Stockfish finds.
constexpr int kVisits = 12;
constexpr double kExploration = 0.5;
/// The model's scores stay closer to equal than Stockfish's do. Fitted to Lichess's own analysis.
constexpr double kScoreScale = 1.65;

struct SearchNode {
  Move move{};
  double prior = 0;
  /// The chance to win of the side that played `move`: the model's guess until it is visited, and
  /// then the mean of what was found below.
  double chance = 0;
  int visits = 0;
  std::vector<SearchNode> children = {};
};

class Tree {
 public:
  Tree(const Predictor& model, Game game) : model_(model), game_(std::move(game)) {
    expand(root_);
    root_.visits = 1;
  }

  void grow() { descend(root_, select(root_)); }

  const SearchNode& best() const { return most_visited(root_); }

  const SearchNode& look_at(Move move) {
    SearchNode& node = *std::ranges::find(root_.children, move, &SearchNode::move);
    if (node.visits == 0) descend(root_, node);
    return node;
  }

  ScoredLine line_of(const SearchNode& first) const {
    const bool mates = is_checkmate(game_.position().after(first.move));
    const Score score{static_cast<int>(kScoreScale * centipawns_for(first.chance))};
    ScoredLine line{mates ? Score{1, true} : Score{score.centipawns()}, {first.move}};
    for (const SearchNode* node = &first; !node->children.empty();) {
      node = &most_visited(*node);
      line.moves.push_back(node->move);
    }
    return line;
  }

 private:
  static const SearchNode& most_visited(const SearchNode& node) {
    return *std::ranges::max_element(node.children, {}, [](const SearchNode& child) {
      return child.visits + (child.visits > 0 ? child.chance : child.prior);
    });
  }

  static SearchNode& select(SearchNode& node) {
    const double reach = kExploration * std::sqrt(node.visits);
    return *std::ranges::max_element(node.children, {}, [&](const SearchNode& child) {
      return child.chance + reach * child.prior / (1 + child.visits);
    });
  }

  /// Adds the node's children, and returns the side to move's chance.
  double expand(SearchNode& node) {
    const Prediction prediction = model_.predict(game_, {});
    node.children.reserve(prediction.moves.size());
    double chance = 0;
    for (const MovePrediction& move : prediction.moves) {
      if (!move.value) fail("the model {} gives no values, so it cannot judge", model_.name());
      if (is_checkmate(game_.position().after(move.move))) {
        node.children.insert(node.children.begin(), SearchNode{move.move, kVisits, 1});
      } else {
        node.children.push_back({move.move, move.p, *move.value});
      }
      chance += move.p * *move.value;
    }
    return node.children[0].prior > 1 ? 1 : chance;
  }

  /// Visits `child`, and returns the chance of the side that chooses it.
  double descend(SearchNode& parent, SearchNode& child) {
    game_.play(child.move);
    double chance = 0.5;
    if (const auto outcome = game_.outcome(true)) {
      if (outcome->result != Result::Draw) chance = 1;
    } else {
      chance = 1 - (child.children.empty() ? expand(child) : descend(child, select(child)));
    }
    game_.undo();
    child.chance += (chance - child.chance) / ++child.visits;
    if (&parent == &root_) ++root_.visits;
    return chance;
  }

  const Predictor& model_;
  Game game_;
  SearchNode root_;
};

class ModelJudge : public Judge {
 public:
  explicit ModelJudge(const Predictor& model) : model_(model) {}

  std::string name() const override { return model_.name(); }
  bool is_engine() const override { return false; }

  std::vector<ScoredLine> assess(const Game& game, std::span<const Move> others) const override {
    Tree tree(model_, game);
    for (int visit = 0; visit < kVisits; ++visit) tree.grow();
    std::vector<ScoredLine> lines = {tree.line_of(tree.best())};
    for (const Move move : others) {
      if (move != lines[0].moves[0]) lines.push_back(tree.line_of(tree.look_at(move)));
    }
    return lines;
  }

 private:
  const Predictor& model_;
};

}  // namespace

std::unique_ptr<Judge> make_model_judge(const Predictor& strong) {
  return std::make_unique<ModelJudge>(strong);
}

}  // namespace hunch
