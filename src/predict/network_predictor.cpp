#include "predict/network_predictor.h"

#include <algorithm>
#include <cmath>

#include "model/network.h"
#include "model/think_time.h"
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
        encoder_(make_encoder(model.spec)),
        calibration_(model.calibration),
        sketches_(model.game_sketches) {
    Graph graph = build_network(model.spec, *encoder_).for_play();
    policy_ = graph.find_output(kPolicyOutput).value();
    result_ = graph.find_output(kResultOutput);
    time_ = graph.find_output(kTimeOutput);
    embedding_ = graph.find_output(kEmbeddingOutput);
    executor_ = make_executor ? make_executor(std::move(graph), model.weights)
                              : make_runtime(std::move(graph), model.weights);
  }

  std::string name() const override { return name_; }
  std::span<const std::string> game_sketches() const override { return sketches_; }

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
      prediction.embedding.clear();
      if (!prediction.moves.empty()) {
        read_moves(outputs, move_row, queries[i].context, prediction.moves);
        if (embedding_) {
          const size_t width = outputs[*embedding_].size() / batch.sizes.batch;
          const float* values = outputs[*embedding_].data() + row * width;
          prediction.embedding.assign(values, values + width);
        }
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

  void read_moves(const Outputs& outputs, size_t first, const Context& context,
                  std::vector<MovePrediction>& moves) const {
    std::array<double, MoveList::kCapacity> storage;
    const std::span chances(storage.data(), moves.size());
    double sum = 0;
    for (size_t i = 0; i < moves.size(); ++i)
      sum += chances[i] = std::exp(double{outputs[policy_][first + i]});
    if (!std::isfinite(sum) || sum <= 0)
      fail("the model {} gives numbers that are not finite", name_);
    for (size_t i = 0; i < moves.size(); ++i) moves[i].p = chances[i] /= sum;
    if (calibration_) calibration_->apply(context, chances);
    for (size_t i = 0; i < moves.size(); ++i) {
      moves[i].p_play = chances[i];
      if (!time_) continue;
      const float* head = outputs[*time_].data() + 2 * (first + i);
      moves[i].think.emplace(head[0], head[1], think_scale(context));
    }
    std::ranges::sort(moves, [](const MovePrediction& a, const MovePrediction& b) {
      return a.p != b.p ? a.p > b.p : a.move.bits() < b.move.bits();
    });
  }

  std::string name_;
  std::unique_ptr<Encoder> encoder_;
  std::optional<Calibration> calibration_;
  std::vector<std::string> sketches_;
  std::unique_ptr<Executor> executor_;
  size_t policy_ = 0;
  std::optional<size_t> result_;
  std::optional<size_t> time_;
  std::optional<size_t> embedding_;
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
