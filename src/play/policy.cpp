#include "play/policy.h"

#include <algorithm>
#include <mutex>

#include "play/finishing.h"
#include "play/helper.h"
#include "play/successors.h"

namespace hunch {
namespace {

void apply_calibration(const Calibration& calibration, const Query& query,
                       std::span<MovePrediction> moves) {
  std::array<double, MoveList::kCapacity> storage;
  const std::span chances(storage.data(), moves.size());
  std::ranges::transform(moves, chances.begin(), &MovePrediction::p_play);
  calibration.apply(query.context, novelty_of(query.game->position()), chances);
  for (size_t i = 0; i < moves.size(); ++i) moves[i].p_play = chances[i];
}

void keep_only_first_move(Prediction& prediction) {
  prediction.plays_first_move = true;
  for (MovePrediction& move : prediction.moves)
    move.p_play = &move == prediction.moves.data() ? 1 : 0;
}

class PolicyPredictor : public Predictor {
 public:
  PolicyPredictor(const Model& model, const std::string& name, const PredictorOptions& options)
      : network_(make_network_predictor(model, name, options)),
        policy_(model.move_policy()),
        folder_(model.path.parent_path()),
        options_(options) {
    policy_.check(model.spec.engine_trained);
  }

  std::string name() const override { return network_->name(); }
  bool engine_trained() const override { return network_->engine_trained(); }
  bool reads_result() const override { return network_->reads_result(); }
  std::span<const std::string> game_sketches() const override { return network_->game_sketches(); }

  std::optional<MovePolicy> move_policy() const override {
    MovePolicy used = policy_;
    if (used.helper) used.use_helper(helper().id);
    return used;
  }

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    network_->predict(queries, predictions);
    for (size_t i = 0; i < queries.size(); ++i) apply_own_steps(queries[i], predictions[i]);
    apply_helper_steps(queries, predictions);
    if (policy_.first_move) std::ranges::for_each(predictions, keep_only_first_move);
    if (policy_.successors) choose_by_successors(*network_, policy_, queries, predictions);
  }

 private:
  struct OpenHelper {
    HelperId id;
    std::unique_ptr<Predictor> predictor;
  };

  /// Most games never need it, so they do not wait for it to load.
  const OpenHelper& helper() const {
    std::call_once(helper_opened_, [&] {
      const Helper found = find_helper(*policy_.helper, folder_);
      helper_ = {found.id, make_predictor(found.model, found.id.name, options_)};
    });
    return helper_;
  }

  void apply_own_steps(const Query& query, Prediction& prediction) const {
    if (prediction.moves.empty()) return;
    if (policy_.draw_rule == DrawRule::RankLast) rank_draws_last(*query.game, prediction);
    if (!query.for_play) return;
    if (policy_.calibration) apply_calibration(*policy_.calibration, query, prediction.moves);
    if (policy_.draw_rule == DrawRule::ByRating)
      avoid_draws_by_rating(*query.game, query.context, prediction.moves);
    if (policy_.takes_mates) favour_mates(query.game->position(), query.context, prediction.moves);
  }

  /// The helper gets the positions that need it in one batch.
  void apply_helper_steps(std::span<const Query> queries, std::span<Prediction> predictions) const {
    std::vector<size_t> advised;
    std::vector<Query> questions;
    for (size_t i = 0; i < queries.size(); ++i) {
      if (!queries[i].for_play || predictions[i].moves.size() < 2 ||
          !needs_advice(policy_, queries[i]))
        continue;
      advised.push_back(i);
      questions.push_back({queries[i].game, {}, false});
    }
    if (advised.empty()) return;
    std::vector<Prediction> advice(advised.size());
    helper().predictor->predict(questions, advice);
    for (size_t i = 0; i < advised.size(); ++i)
      follow_advice(policy_, queries[advised[i]], advice[i], predictions[advised[i]].moves);
  }

  std::unique_ptr<Predictor> network_;
  MovePolicy policy_;
  fs::path folder_;  ///< Where the helper is looked for.
  PredictorOptions options_;
  mutable std::once_flag helper_opened_;
  mutable OpenHelper helper_;
};

}  // namespace

std::unique_ptr<Predictor> make_predictor(const Model& model, const std::string& name,
                                          const PredictorOptions& options) {
  return std::make_unique<PolicyPredictor>(model, name, options);
}

std::unique_ptr<Predictor> open_predictor(const ModelChoice& choice, const std::string& name) {
  return make_predictor(load_model(choice.model), name.empty() ? choice.model : name,
                        choice.options);
}

}  // namespace hunch
