#include "predict/network_predictor.h"

#include <algorithm>
#include <cmath>

#include "model/network.h"
#include "runtime/runtime.h"

namespace hunch {
namespace {

/// Few enough positions at a time that a small model's activations stay in the cache.
constexpr size_t kPositionsPerRun = 4;

Wdl to_wdl(const float* logits) {
  const double highest = *std::max_element(logits, logits + 3);
  const Wdl odds = {std::exp(logits[0] - highest), std::exp(logits[1] - highest),
                    std::exp(logits[2] - highest)};
  const double sum = odds.win + odds.draw + odds.loss;
  return {odds.win / sum, odds.draw / sum, odds.loss / sum};
}

class NetworkPredictor : public Predictor {
 public:
  NetworkPredictor(const Model& model, const std::string& name, const ExecutorMaker& make_executor)
      : name_(fmt::format("{} ({})", name, model.identity().substr(0, 8))),
        encoder_(make_encoder(model.spec)) {
    Graph graph = build_network(model.spec, *encoder_).for_play();
    policy_ = graph.find_output(kPolicyOutput).value();
    result_ = graph.find_output(kResultOutput);
    executor_ = make_executor ? make_executor(std::move(graph), model.weights)
                              : make_runtime(std::move(graph), model.weights);
  }

  std::string name() const override { return name_; }

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    for (size_t first = 0; first < queries.size(); first += kPositionsPerRun) {
      const size_t count = std::min(kPositionsPerRun, queries.size() - first);
      run(queries.subspan(first, count), predictions.subspan(first, count));
    }
  }

 private:
  void run(std::span<const Query> queries, std::span<Prediction> predictions) const {
    thread_local Batch batch;
    thread_local Outputs outputs;
    batch.clear();
    for (size_t i = 0; i < queries.size(); ++i) {
      const Game& game = *queries[i].game;
      const MoveList moves(game.position());
      predictions[i].moves.clear();
      for (const Move move : moves) predictions[i].moves.push_back({move});
      if (!moves.empty()) encoder_->append(game, queries[i].context, moves, batch);
    }
    if (batch.sizes.batch > 0) executor_->run(batch, outputs);

    size_t row = 0;
    size_t move_row = 0;
    for (size_t i = 0; i < queries.size(); ++i) {
      Prediction& prediction = predictions[i];
      prediction.wdl.reset();
      if (!prediction.moves.empty()) {
        read_policy(outputs[policy_].data() + move_row, prediction.moves);
        if (result_) prediction.wdl = to_wdl(outputs[*result_].data() + 3 * row);
        move_row += prediction.moves.size();
        ++row;
      }
      // Where the rules have decided, the network's opinion does not matter.
      if (const auto outcome = queries[i].game->outcome(false)) {
        prediction.wdl = outcome->result == Result::Draw ? Wdl{.draw = 1} : Wdl{.loss = 1};
      }
    }
  }

  void read_policy(const float* log_probabilities, std::vector<MovePrediction>& moves) const {
    double sum = 0;
    for (MovePrediction& move : moves)
      sum += move.p = std::exp(static_cast<double>(*log_probabilities++));
    if (!(sum > 0 && std::isfinite(sum)))
      fail("the model {} gives numbers that are not finite", name_);
    for (MovePrediction& move : moves) move.p /= sum;
    std::ranges::sort(moves, [](const MovePrediction& a, const MovePrediction& b) {
      return a.p != b.p ? a.p > b.p : a.move.bits() < b.move.bits();
    });
  }

  std::string name_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Executor> executor_;
  size_t policy_ = 0;
  std::optional<size_t> result_;
};

}  // namespace

std::unique_ptr<Predictor> make_predictor(const Model& model, const std::string& name,
                                          const ExecutorMaker& make_executor) {
  return std::make_unique<NetworkPredictor>(model, name, make_executor);
}

std::unique_ptr<Predictor> open_predictor(const ModelChoice& choice) {
  if (choice.precision != "fp32")
    fail("the runtime has no {} kernels; use --precision fp32", choice.precision);
  return make_predictor(load_model(choice.model), choice.model);
}

}  // namespace hunch
