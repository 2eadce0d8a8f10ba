#include "predict/tutor.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "predict/finishing.h"

namespace hunch {
namespace {

const MovePrediction& advice_on(const Prediction& advice, Move move) {
  return *std::ranges::find(advice.moves, move, &MovePrediction::move);
}

double trust_in_technique(const Query& query) {
  // Some of the pupil's own play always stays, so that it never becomes an engine.
  constexpr double kMostTrust = 0.95;
  return faces_lone_king(query.game->position()) ? kMostTrust * finishing_skill(query.context) : 0;
}

/// The tutor says which moves make progress, and the pupil which of those look natural.
void take_technique(const Prediction& advice, double trust, std::span<MovePrediction> moves) {
  std::vector<double> agreed(moves.size());
  double sum = 0;
  for (size_t i = 0; i < moves.size(); ++i)
    sum += agreed[i] = std::pow(advice_on(advice, moves[i].move).p, 2) * std::sqrt(moves[i].p_play);
  for (size_t i = 0; i < moves.size() && sum > 0; ++i)
    moves[i].p_play = std::lerp(moves[i].p_play, agreed[i] / sum, trust);
}

class TutoredPredictor : public Predictor {
 public:
  TutoredPredictor(std::unique_ptr<Predictor> pupil, Calibration calibration,
                   std::function<std::unique_ptr<Predictor>()> open_tutor)
      : pupil_(std::move(pupil)),
        calibration_(std::move(calibration)),
        open_tutor_(std::move(open_tutor)) {}

  std::string name() const override { return pupil_->name(); }
  bool reads_result() const override { return pupil_->reads_result(); }
  std::span<const std::string> game_sketches() const override { return pupil_->game_sketches(); }

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    pupil_->predict(queries, predictions);
    std::vector<size_t> advised;
    std::vector<Query> questions;
    for (size_t i = 0; i < queries.size(); ++i) {
      if (predictions[i].moves.size() < 2 || !needs_advice(queries[i])) continue;
      advised.push_back(i);
      questions.push_back({queries[i].game, {}});
    }
    if (advised.empty()) return;
    std::call_once(opened_, [&] { tutor_ = open_tutor_(); });
    std::vector<Prediction> advice(advised.size());
    tutor_->predict(questions, advice);
    for (size_t i = 0; i < advised.size(); ++i)
      follow(advice[i], queries[advised[i]], predictions[advised[i]].moves);
  }

 private:
  bool needs_advice(const Query& query) const {
    return query.for_play &&
           (calibration_.lean_at(query.context) > 0 || trust_in_technique(query) > 0);
  }

  void follow(const Prediction& advice, const Query& query, std::span<MovePrediction> moves) const {
    std::vector<double> chances(moves.size());
    std::ranges::transform(moves, chances.begin(), &MovePrediction::p_play);
    calibration_.apply_lean(query.context, approval_of(advice, moves), chances);
    for (size_t i = 0; i < moves.size(); ++i) moves[i].p_play = chances[i];
    if (const double trust = trust_in_technique(query); trust > 0)
      take_technique(advice, trust, moves);
  }

  std::unique_ptr<Predictor> pupil_;
  Calibration calibration_;
  std::function<std::unique_ptr<Predictor>()> open_tutor_;
  mutable std::once_flag opened_;
  mutable std::unique_ptr<Predictor> tutor_;
};

}  // namespace

std::vector<double> approval_of(const Prediction& advice, std::span<const MovePrediction> moves) {
  // Below this share of its favourite's probability, the tutor has nothing more to say.
  constexpr double kLeast = 1e-3;
  std::vector<double> approval(moves.size());
  for (size_t i = 0; i < moves.size(); ++i)
    approval[i] = std::lerp(advice_on(advice, moves[i].move).p / advice.moves[0].p, 1.0, kLeast);
  return approval;
}

std::unique_ptr<Predictor> with_tutor(std::unique_ptr<Predictor> pupil,
                                      std::optional<Calibration> calibration,
                                      std::function<std::unique_ptr<Predictor>()> open_tutor) {
  return std::make_unique<TutoredPredictor>(
      std::move(pupil), std::move(calibration).value_or(Calibration{}), std::move(open_tutor));
}

}  // namespace hunch
