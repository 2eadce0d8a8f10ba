#include "predict/network_predictor.h"

#include <algorithm>
#include <cmath>

#include "chess/movegen.h"
#include "model/family.h"
#include "model/heads/move_heads.h"
#include "model/network.h"
#include "model/think_time.h"
#include "predict/caching_executor.h"
#include "predict/illegal_mass.h"
#include "runtime/runtime.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

/// Without a policy, a move is e times as likely as one whose chance to win is this much lower.
constexpr double kValueTemperature = 0.02;

Wdl to_wdl(const float* logits) {
  const double highest = *std::max_element(logits, logits + 3);
  const Wdl odds = {std::exp(logits[0] - highest), std::exp(logits[1] - highest),
                    std::exp(logits[2] - highest)};
  const double sum = odds.win + odds.draw + odds.loss;
  return {odds.win / sum, odds.draw / sum, odds.loss / sum};
}

/// One for each of the model's nets.
std::vector<std::unique_ptr<Executor>> make_executors(const Model& model, const Encoder& encoder,
                                                      const PredictorOptions& options) {
  std::vector<std::unique_ptr<Executor>> executors;
  for (size_t net = 0; net < model.net_count(); ++net) {
    const Tensors one_of_several = model.ratings.empty() ? Tensors() : model.net_weights(net);
    const Tensors& weights = model.ratings.empty() ? model.weights : one_of_several;
    const auto make = [&](Graph graph) {
      return options.make_executor
                 ? options.make_executor(std::move(graph), weights)
                 : make_runtime(std::move(graph), weights,
                                {options.precision.value_or(model.precision), options.threads});
    };
    auto executor = make(build_network(model.spec, encoder).for_play());
    if (encoder.reads_whole_game()) {
      executor =
          make_caching_executor(std::move(executor), make(build_step_network(model.spec, encoder)));
    }
    executors.push_back(std::move(executor));
  }
  return executors;
}

class NetworkPredictor : public Predictor {
 public:
  NetworkPredictor(const Model& model, const std::string& name, const PredictorOptions& options)
      : name_(fmt::format("{} ({})", name, model.identity().substr(0, 8))),
        encoder_(make_encoder(model.spec)),
        engine_trained_(model.spec.engine_trained),
        action_values_(make_action_values(model.spec)),
        sketches_(model.game_sketches),
        ratings_(model.ratings),
        told_(options.result),
        executors_(make_executors(model, *encoder_, options)),
        illegal_(model.spec, executors_[0]->graph()) {
    const Graph& graph = executors_[0]->graph();
    const bool alone =
        encoder_->row_per_move() || encoder_->reads_whole_game() || executors_.size() > 1;
    // A GPU wants far more at a time than fits a CPU's cache.
    constexpr size_t kPerRunOnDevice = 256;
    per_run_ = alone ? 1 : !options.device.empty() ? kPerRunOnDevice : positions_per_run(graph);
    if (options.threads > 1) pool_.emplace(options.threads);
    policy_ = graph.find_output(kPolicyOutput);
    result_ = graph.find_output(kResultOutput);
    time_ = graph.find_output(kTimeOutput);
    embedding_ = graph.find_output(kEmbeddingOutput);
    if (action_values_) move_values_ = graph.find_output(action_values_->output());
    for (const auto& [head_name, head] : heads_of(model.spec)) {
      if (head->chance_to_win == nullptr) continue;
      value_ = graph.find_output(head_name);
      chance_to_win_ = head->chance_to_win;
    }
  }

  std::string name() const override { return name_; }
  bool engine_trained() const override { return engine_trained_; }
  bool reads_result() const override { return encoder_->reads_result(); }
  std::span<const std::string> game_sketches() const override { return sketches_; }
  std::optional<MovePolicy> move_policy() const override { return MovePolicy{}; }

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    const size_t runs = (queries.size() + per_run_ - 1) / per_run_;
    const auto run_one = [&](size_t index) {
      const size_t first = index * per_run_;
      const size_t count = std::min(per_run_, queries.size() - first);
      run(queries.subspan(first, count), predictions.subspan(first, count), runs == 1);
    };
    // The pool serves one caller at a time, and the others work alone.
    std::unique_lock lock(pool_mutex_, std::defer_lock);
    if (runs > 1 && pool_ && lock.try_lock()) {
      pool_->for_each(runs, run_one);
    } else {
      for (size_t index = 0; index < runs; ++index) run_one(index);
    }
  }

 private:
  void run(std::span<const Query> queries, std::span<Prediction> predictions, bool shared) const {
    thread_local Batch batch;
    thread_local Outputs outputs;
    batch.clear();
    for (size_t i = 0; i < queries.size(); ++i) {
      const Game& game = *queries[i].game;
      const MoveList moves(game.position());
      predictions[i].moves.clear();
      for (const Move move : moves) predictions[i].moves.push_back({move});
      Context context = engine_trained_ ? Context{} : queries[i].context;
      context.pair_clocks();
      if (!context.result) context.result = told_;
      if (!moves.empty()) encoder_->append(game, context, moves, batch);
    }
    const Executor& executor = *executors_[net_for(ratings_, queries[0].context.elo)];
    if (batch.sizes.batch > 0)
      (shared ? executor.run_shared(batch, outputs) : executor.run(batch, outputs));

    size_t row = 0;
    size_t move_row = 0;
    for (size_t i = 0; i < queries.size(); ++i) {
      Prediction& prediction = predictions[i];
      prediction.wdl.reset();
      prediction.embedding.clear();
      prediction.illegal.reset();
      prediction.plays_first_move = false;
      if (!prediction.moves.empty()) {
        read_moves(outputs, move_row, queries[i], prediction.moves);
        prediction.illegal = illegal_.read(batch, outputs, row, move_row, prediction.moves.size());
        if (embedding_) {
          const auto values = row_of(outputs, *embedding_, row);
          prediction.embedding.assign(values.begin(), values.end());
        }
        if (const auto& value = prediction.moves[0].value) prediction.wdl = Wdl::of_chance(*value);
        prediction.wdl_from_first_move = prediction.wdl && !value_ && !result_;
        if (value_) prediction.wdl = Wdl::of_chance(chance_to_win_(row_of(outputs, *value_, row)));
        if (result_) prediction.wdl = to_wdl(outputs[*result_].data() + 3 * row);
        move_row += prediction.moves.size();
        ++row;
      }
      // Where the rules have decided, the network's opinion does not matter.
      if (const auto outcome = queries[i].game->outcome(false)) {
        prediction.wdl = outcome->result == Result::Draw ? Wdl{.draw = 1} : Wdl{.loss = 1};
        prediction.wdl_from_first_move = false;
      }
    }
  }

  std::span<const float> row_of(const Outputs& outputs, size_t output, size_t row) const {
    const Graph& graph = executors_[0]->graph();
    const size_t width = graph.width(graph.outputs()[output].value);
    return std::span(outputs[output]).subspan(row * width, width);
  }

  void read_moves(const Outputs& outputs, size_t first, const Query& query,
                  std::span<MovePrediction> moves) const {
    constexpr double kLeastLogit = -300;
    Context context = query.context;
    context.pair_clocks();
    const double longest_think = std::min(think_scale(context), context.clock.value_or(HUGE_VAL));
    for (size_t i = 0; i < moves.size(); ++i) {
      double logit = policy_ ? outputs[*policy_][first + i] : 0;
      if (action_values_) {
        const auto [chance, worth] =
            action_values_->read(row_of(outputs, *move_values_, first + i));
        moves[i].value = chance;
        if (!policy_) logit = worth / kValueTemperature;
      }
      if (!std::isfinite(logit)) fail("the model {} gives numbers that are not finite", name_);
      moves[i].p = std::exp(std::max(logit, kLeastLogit));
      if (!time_) continue;
      const float* head = outputs[*time_].data() + 2 * (first + i);
      moves[i].think.emplace(head[0], head[1], longest_think);
    }
    normalize_and_sort(moves);
    for (MovePrediction& move : moves) move.p_play = move.p;
  }

  std::string name_;
  std::unique_ptr<Encoder> encoder_;
  bool engine_trained_;
  std::unique_ptr<ActionValues> action_values_;
  std::vector<std::string> sketches_;
  std::vector<int> ratings_;
  std::optional<OwnResult> told_;
  std::vector<std::unique_ptr<Executor>> executors_;
  IllegalMassReader illegal_;
  size_t per_run_;
  mutable std::optional<ThreadPool> pool_;
  mutable std::mutex pool_mutex_;
  std::optional<size_t> policy_;
  std::optional<size_t> result_;
  std::optional<size_t> time_;
  std::optional<size_t> embedding_;
  std::optional<size_t> value_;
  decltype(Head::chance_to_win) chance_to_win_ = nullptr;
  std::optional<size_t> move_values_;
};

}  // namespace

std::unique_ptr<Predictor> make_network_predictor(const Model& model, const std::string& name,
                                                  const PredictorOptions& options) {
  return std::make_unique<NetworkPredictor>(model, name, options);
}

}  // namespace hunch
