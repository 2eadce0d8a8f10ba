// A small tree of the model's predictions, grown where its policy and values point (PUCT). Only
// reviews use it: play never looks ahead.
#include <algorithm>
#include <cmath>

#include "chess/movegen.h"
#include "review/grading.h"
#include "review/judge.h"
#include "util/error.h"

namespace hunch {
namespace {

/// How many predictions a search gets, by Effort.
constexpr std::array kVisits = {4, 16, 96, 240, 600};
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
  /// That side's score, once a mate by either side is proven.
  std::optional<Score> mate = {};
  std::vector<SearchNode> children = {};

  /// Far above or below all else for a proven mate, and the more so the sooner it comes.
  double proven_merit() const { return mate ? 1e9 / mate->value : 0; }
};

class Tree {
 public:
  Tree(const Predictor& model, const Search& search) : model_(model), game_(search.game) {
    expand(root_);
    std::erase_if(root_.children,
                  [&](const SearchNode& child) { return child.move == search.without; });
    prove(root_);
    const int visits = kVisits[static_cast<size_t>(search.effort)];
    for (root_.visits = 1; root_.visits < visits && !root_.mate; ++root_.visits) descend(root_);
  }

  ScoredLine best_line() const {
    const SearchNode& first = best_child(root_);
    const Score guess{static_cast<int>(kScoreScale * centipawns_for(first.chance))};
    ScoredLine line{first.mate.value_or(Score{guess.centipawns()})};
    for (const SearchNode* node = &root_; !node->children.empty();) {
      node = &best_child(*node);
      line.moves.push_back(node->move);
    }
    return line;
  }

 private:
  static const SearchNode& best_child(const SearchNode& node) {
    return *std::ranges::max_element(node.children, {}, [](const SearchNode& child) {
      return child.proven_merit() + child.visits + (child.visits > 0 ? child.chance : child.prior);
    });
  }

  static SearchNode& select(SearchNode& node) {
    const double reach = kExploration * std::sqrt(node.visits);
    return *std::ranges::max_element(node.children, {}, [&](const SearchNode& child) {
      return child.proven_merit() + child.chance + reach * child.prior / (1 + child.visits);
    });
  }

  /// The best child is a proven mate only if one of them mates, or all are mated.
  static void prove(SearchNode& node) {
    const auto& mate = best_child(node).mate;
    node.mate = mate ? std::optional(before_the_move(*mate)) : std::nullopt;
  }

  /// Adds the node's children, and returns the side to move's chance.
  double expand(SearchNode& node) {
    const Prediction prediction = model_.estimate(game_, {});
    node.children.reserve(prediction.moves.size());
    double chance = 0;
    for (const MovePrediction& move : prediction.moves) {
      if (!move.value) fail("the model {} gives no values, so it cannot judge", model_.name());
      SearchNode& child = node.children.emplace_back(SearchNode{move.move, move.p, *move.value});
      const Position after = game_.position().after(move.move);
      if (is_checkmate(after)) child.mate = Score{1, true};
      if (has_mate_in_one(after)) child.mate = Score{-1, true};
      chance += move.p * *move.value;
    }
    return chance;
  }

  /// Visits a child of a node that is not proven, and returns the chance of the side to move.
  double descend(SearchNode& node) {
    SearchNode& child = select(node);
    const Color mover = game_.position().turn();
    game_.play(child.move);
    double chance = 0.5;
    if (!game_.outcome(true)) {
      chance = 1 - (child.children.empty() ? expand(child) : descend(child));
      if (!has_winning_material(game_.position(), chance > 0.5 ? mover : ~mover)) chance = 0.5;
      prove(child);
      if (child.mate) chance = shown_chance(*child.mate);
    }
    game_.undo();
    child.chance += (chance - child.chance) / ++child.visits;
    prove(node);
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

  std::optional<ScoredLine> answer(const Search& search) const override {
    return Tree(model_, search).best_line();
  }

 private:
  const Predictor& model_;
};

}  // namespace

std::unique_ptr<Judge> make_model_judge(const Predictor& strong) {
  return std::make_unique<ModelJudge>(strong);
}

}  // namespace hunch
