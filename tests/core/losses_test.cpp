// Each loss against its definition, worked out in double precision from the heads' outputs and from
// the game. None of it reads the targets that training makes.
#include <cmath>
#include <numeric>

#include "chess/notation.h"
#include "model/tokens/move_tokens.h"
#include "runtime/runtime.h"
#include "samples/loss_trial.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

/// Runs one of specs_with_every_loss() on a LossTrial's batch.
class LossRun : public LossTrial {
 public:
  explicit LossRun(const std::string& policy, const Json& changes = Json::object(),
                   const std::function<void(Tensors&)>& adjust = {})
      : LossTrial(spec_for(policy), settings_for(changes)) {
    if (adjust) adjust(weights);
    make_runtime(objective.graph, weights)->run(batch, outputs_);
  }

  std::vector<double> row(std::string_view output, size_t index) const {
    const size_t found = objective.graph.find_output(output).value();
    const size_t width = objective.graph.width(objective.graph.outputs()[found].value);
    const auto values = std::span(outputs_[found]).subspan(index * width, width);
    return {values.begin(), values.end()};
  }

  Move move(int position, const char* san) const {
    return parse_move(game_at(position).position(), san);
  }

  /// In the batch's list of moves.
  size_t row_of(int position, Move legal) const {
    size_t first = 0;
    for (int earlier = 0; earlier < position; ++earlier)
      first += MoveList(game_at(earlier).position()).size();
    return first + MoveList(game_at(position).position()).index_of(legal);
  }

  /// The played or best move of each position.
  std::array<Move, 4> moves_to_learn() const {
    return {move(0, "e4"), move(1, "Nc6"), move(2, "e5"), move(3, "Nf3")};
  }

  /// Adds up the cross-entropy of an output over the four positions.
  double entropy_of(std::string_view output,
                    const std::function<int(int position, Move)>& class_of) const {
    double sum = 0;
    for (int i = 0; i < 4; ++i)
      sum += cross_entropy(row(output, i), class_of(i, moves_to_learn()[i]));
    return sum;
  }

  double log_p(int position, Move legal) const { return row("policy", row_of(position, legal))[0]; }

  double hard_policy_loss() const {
    double sum = 0;
    for (int i = 0; i < 4; ++i) sum -= log_p(i, moves_to_learn()[i]);
    return sum;
  }

  void expect_loss(const std::string& name, double sum, double count) const {
    const size_t i = std::ranges::find(objective.losses, name + "_loss") - objective.losses.begin();
    ASSERT_LT(i, objective.losses.size()) << name;
    EXPECT_NEAR(row(kTotalsOutput, 0)[2 * i], sum, rounding_of(sum)) << name;
    EXPECT_NEAR(row(kTotalsOutput, 0)[2 * i + 1], count, rounding_of(count)) << name;
  }

  void expect_total(double sum) const {
    EXPECT_NEAR(row(kLossOutput, 0)[0], sum, rounding_of(sum));
  }

  static double cross_entropy(const std::vector<double>& logits, int right) {
    double sum = 0;
    for (const double logit : logits) sum += std::exp(logit);
    return -std::log(std::exp(logits.at(right)) / sum);
  }

 private:
  /// A loss takes a dozen steps in fp32, each good to 1e-7 of terms that are up to ten times as
  /// large as the result, or as 1.
  static double rounding_of(double value) { return 1e-5 * std::max(1.0, std::abs(value)); }

  static ModelSpec spec_for(const std::string& policy) {
    const std::vector<ModelSpec> specs = specs_with_every_loss();
    if (policy == "foresight") return specs[1];
    return *std::ranges::find(specs, policy, &ModelSpec::policy);
  }

  static LossSettings settings_for(const Json& changes) {
    LossSettings settings;
    read_settings(changes, settings);
    return settings;
  }

  Outputs outputs_;
};

double binary_entropy(double logit, double chance) {
  const double p = 1 / (1 + std::exp(-logit));
  return -chance * std::log(p) - (1 - chance) * std::log(1 - p);
}

/// Lichess's curve.
double chance_at(double centipawns) { return 1 / (1 + std::exp(-0.00368208 * centipawns)); }

/// Minus the logarithm of the density of a Beta distribution with that mean and that alpha.
double beta_surprise(long double mean, long double alpha, long double x) {
  const long double beta = alpha * (1 - mean) / mean;
  return static_cast<double>(-(std::lgamma(alpha + beta) - std::lgamma(alpha) - std::lgamma(beta) +
                               (alpha - 1) * std::log(x) + (beta - 1) * std::log(1 - x)));
}

double time_surprise(const LossRun& run) {
  const std::vector head = run.row("time", run.row_of(1, run.move(1, "Nc6")));
  return beta_surprise(1 / (1 + std::exp(-head[0])), std::exp(head[1]), LossTrial::kThinkShare);
}

/// White won, and the positions are at plies 0, 3, 1 and 2.
std::array<double, 4> result_surprises(const LossRun& run) {
  std::array<double, 4> each{};
  for (int i = 0; i < 4; ++i)
    each[i] = LossRun::cross_entropy(run.row("result", i), i == 0 || i == 3 ? 0 : 2);
  return each;
}

double direct_value_loss(const LossRun& run) {
  const auto error = [&](int position, Move move, double chance, double nearness) {
    const std::vector head = run.row("action_values", run.row_of(position, move));
    return binary_entropy(head[0], chance) + std::pow(head[1] - nearness, 2);
  };
  double sum =
      (error(2, run.move(2, "e5"), chance_at(30), 0) +
       error(2, run.move(2, "c5"), chance_at(-20), 0) + error(2, run.move(2, "f6"), 0, -0.5)) /
      3;
  const std::vector<ScoredMove>& all = run.record.labels[1].moves;
  for (const auto& [move, score] : all)
    sum += error(3, move, chance_at(score.centipawns), 0) / static_cast<double>(all.size());
  return sum;
}

double engine_head_loss(const LossRun& run) {
  return binary_entropy(run.row("engine", 2)[0], chance_at(30)) +
         binary_entropy(run.row("engine", 3)[0], chance_at(100));
}

TEST(Loss, OfThePolicyIsTheSurpriseAtTheMove) {
  const LossRun run("moves");
  run.expect_loss("policy", run.hard_policy_loss(), 4);
}

TEST(Loss, OfASoftPolicyFollowsTheScoresWhereEveryMoveHasOne) {
  const LossRun run("moves", {{"policy_temperature", 50}});
  // A score counts as 400 asinh(centipawns / 400). All but d4 are too far behind Nf3 to count.
  const double second = 1 / (1 + std::exp(400 * (std::asinh(0.25) - std::asinh(0.125)) / 50));
  const double moved =
      second * (run.log_p(3, run.move(3, "Nf3")) - run.log_p(3, run.move(3, "d4")));
  run.expect_loss("policy", run.hard_policy_loss() + moved, 4);
}

TEST(Loss, OfTheResultIsFromTheMoversSide) {
  const LossRun run("moves");
  const std::array each = result_surprises(run);
  run.expect_loss("result", std::accumulate(each.begin(), each.end(), 0.0), 4);
}

TEST(Loss, OfTheTimeIsABetaDistributions) {
  // Beta(2, 3) has the density 12 x (1 - x)^2.
  ASSERT_NEAR(beta_surprise(0.4, 2, 0.25), -std::log(12 * 0.25 * 0.75 * 0.75), 1e-12);
  const LossRun run("moves");
  run.expect_loss("time", time_surprise(run), 1);
}

TEST(Loss, OfTheTimeHoldsWhereBetaIsInTheThousands) {
  const LossRun run("moves", Json::object(),
                    [](Tensors& weights) { weights.at("time.mean.bias").values[0] = -6; });
  const std::vector head = run.row("time", run.row_of(1, run.move(1, "Nc6")));
  ASSERT_GT(std::exp(head[1] - head[0]), 3000);
  run.expect_loss("time", time_surprise(run), 1);
}

TEST(Loss, OfDirectValuesCountsEachPositionOnce) {
  const LossRun run("moves");
  run.expect_loss("action_value", direct_value_loss(run), 2);
}

TEST(Loss, OfDirectValuesTakesThePlayedMoveWhereOnlyTheBestIsScored) {
  LossRun run("moves");
  // After 1. e4 the label has c5 alone, but e5 was played, after which White is at +100.
  run.record.labels[0].moves = {{run.move(2, "c5"), {30}}};
  run.record.labels[0].choose_best();
  const Game game = run.game_at(2);
  const MoveList moves(game.position());
  const auto target = [&](std::string_view name) {
    Column column;
    std::ranges::find(run.objective.targets, name, &Target::name)
        ->append({run.record, 1, game, moves, Black, run.record.label_at(1), {}, {}, 0, 0}, column);
    return column.floats;
  };
  const auto expect_only = [&](const char* san, double centipawns) {
    const size_t index = moves.index_of(run.move(2, san));
    std::vector<float> weights(moves.size());
    weights[index] = 1;
    EXPECT_EQ(target("action_values.weights"), weights);
    EXPECT_NEAR(target("action_values")[2 * index], chance_at(centipawns), 1e-6);
  };
  expect_only("e5", -100);
  run.record.labels.pop_back();
  expect_only("c5", 30);
}

TEST(Loss, OfTheEngineHeadIsOverTheScoredPositions) {
  const LossRun run("moves");
  run.expect_loss("engine", engine_head_loss(run), 2);
}

TEST(Loss, InAllIsTheWeightedSum) {
  const LossRun run("moves", {{"policy_weight", 0.7},
                              {"result_weight", 0.3},
                              {"result_ramp_plies", 2},
                              {"time_weight", 0.4},
                              {"action_value_weight", 2},
                              {"side_weights", {5}}});
  const std::array result = result_surprises(run);
  const double ramped = result[0] / 3 + result[1] + 2 * result[2] / 3 + result[3];
  run.expect_total(0.7 * run.hard_policy_loss() + 0.3 * ramped + 0.4 * time_surprise(run) +
                   2 * direct_value_loss(run) + 5 * engine_head_loss(run));
}

TEST(Loss, OfThePlanIsOfTheLaterMovesThatAreLegalNow) {
  const LossRun run(
      "foresight",
      {{"policy_weight", 0}, {"result_weight", 0}, {"line_weight", 0}, {"plan_weight", 3}});
  // At the start, 2. Nf3 is legal already and 3. Bb5 is not. Black has no move after 2... Nc6.
  const double surprise = -run.row("plan", run.row_of(0, run.move(0, "Nf3")))[0];
  run.expect_loss("plan", surprise, 1);
  run.expect_total(3 * surprise);
}

TEST(Loss, OfTheLineIsOneForEachOfItsSquares) {
  const LossRun run(
      "foresight",
      {{"policy_weight", 0}, {"result_weight", 0}, {"plan_weight", 0}, {"line_weight", 3}});
  const std::vector<float>& matrix = run.weights.at("policy.line.weight").values;
  const std::vector<float>& bias = run.weights.at("policy.line.bias").values;
  const auto surprise = [&](int position, size_t slot, Square square) {
    const auto move = run.row("line.moves", run.row_of(position, run.moves_to_learn()[position]));
    std::vector<double> logits(64);
    for (size_t each = 0; each < logits.size(); ++each) {
      const auto token = run.row("line.squares", size_t{64} * position + each);
      for (size_t i = 0; i < token.size(); ++i) {
        const size_t row = slot * token.size() + i;
        const double query = std::inner_product(move.begin(), move.end(),
                                                &matrix[row * move.size()], double{bias[row]});
        logits[each] += query * token[i] / 4;
      }
    }
    return LossRun::cross_entropy(logits, square);
  };
  // 1. e4 is followed by e7e5 and g1f3. Black sees 3. Bb5 as f8b4, and the game ends there. A
  // label has no line.
  const double replies =
      surprise(0, 0, 52) + surprise(0, 1, 36) + surprise(1, 0, 61) + surprise(1, 1, 25);
  const double later = surprise(0, 2, 6) + surprise(0, 3, 21);
  run.expect_loss("line", replies + later, 6);
  run.expect_total(3 * (replies + 0.7 * later));
}

TEST(Loss, OfChessbooksLaterPliesHalvesWithEach) {
  const LossRun run("squares", {{"policy_weight", 0}, {"result_weight", 0}, {"future_weight", 3}});
  const auto surprise = [&](int position, int slot, Square from, Square to) {
    return LossRun::cross_entropy(run.row("future", 3 * position + slot), 64 * from + to);
  };
  // After 1. e4 come e7e5, g1f3 and b8c6. Black sees 3. Bb5 as f8b4, and then the game is over.
  const std::array each = {surprise(0, 0, 52, 36), surprise(0, 1, 6, 21), surprise(0, 2, 57, 42),
                           surprise(1, 0, 61, 25)};
  run.expect_loss("future", each[0] + each[1] + each[2] + each[3], 4);
  run.expect_total(3 * (each[0] + each[1] / 2 + each[2] / 4 + each[3]));
}

TEST(Loss, OfTheRecurrentModelIsOneForEachSquare) {
  const LossRun run("from_to", {{"policy_weight", 0}});
  const double from =
      run.entropy_of("from", [](int i, Move) { return std::array{12, 57, 52, 6}[i]; });
  const double to = run.entropy_of("to", [](int i, Move) { return std::array{28, 42, 36, 21}[i]; });
  run.expect_loss("from", from, 4);
  run.expect_loss("to", to, 4);
  run.expect_total(from + to);
}

TEST(Loss, OfTheScalingStudyHasAPairAPromotionAndAValue) {
  const LossRun run("pooled", {{"policy_weight", 0}, {"value_weight", 2}});
  const double pair =
      run.entropy_of("pair", [](int, Move move) { return 64 * move.from() + move.to(); });
  const double promotion = run.entropy_of("promotion", [](int, Move) { return 0; });
  const double value = std::pow(run.row("value", 2)[0] - std::tanh(0.03), 2) +
                       std::pow(run.row("value", 3)[0] - std::tanh(0.1), 2);
  run.expect_loss("pair", pair, 4);
  run.expect_loss("promotion", promotion, 4);
  run.expect_loss("value", value, 2);
  run.expect_total(pair + 0.1 * promotion + 2 * value);
}

TEST(Loss, OfChessGptIsOverEveryMoveThatChessAllows) {
  const LossRun run("vocabulary", {{"policy_weight", 0}, {"side_weights", {10}}});
  const auto token = [&](int i, Move move) {
    return move_token(move.relative_to(run.game_at(i).position().turn()));
  };
  double legal = 0;
  for (int i = 0; i < 4; ++i) {
    std::vector<double> truth(kMoveTokens);
    for (const Move move : MoveList(run.game_at(i).position())) truth[token(i, move)] = 1;
    const std::vector logits = run.row("legal", i);
    for (int each = 0; each < kMoveTokens; ++each)
      legal += binary_entropy(logits[each], truth[each]) / kMoveTokens;
  }
  run.expect_loss("vocabulary", run.entropy_of("vocabulary", token), 4);
  run.expect_loss("legal", legal, 4);
  run.expect_total(run.entropy_of("vocabulary", token) + 10 * legal);
}

TEST(Loss, OfAthenaIsOverItsBins) {
  // Five bins for being mated come first. Then +30 and -20 both fall into the middle one of eleven.
  const auto surprise = [](const LossRun& run, int row, int bin) {
    return LossRun::cross_entropy(run.row("value_bins", row), bin);
  };
  const LossRun sharp("none");
  sharp.expect_loss("action_value",
                    surprise(sharp, 0, 10) + surprise(sharp, 1, 10) + surprise(sharp, 2, 3), 3);

  // HL-Gauss gives each bin the mass of a normal distribution round the chance, and a mate stays
  // sharp.
  const LossRun smooth("none", {{"hl_gauss", 0.75}});
  double sum = surprise(smooth, 2, 3);
  for (const int row : {0, 1}) {
    const auto below = [&](double edge) {
      return std::erfc((10 * chance_at(row == 0 ? 30 : -20) - edge) /
                       (0.75 * std::numbers::sqrt2)) /
             2;
    };
    for (int bin = 0; bin < 11; ++bin)
      sum += (below(bin + 0.5) - below(bin - 0.5)) / (below(10.5) - below(-0.5)) *
             surprise(smooth, row, 5 + bin);
  }
  smooth.expect_loss("action_value", sum, 3);
}

}  // namespace
}  // namespace hunch
