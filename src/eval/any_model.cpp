#include "eval/any_model.h"

#include "predict/outside_predictor.h"

namespace hunch {
namespace {

class MisledPredictor : public Predictor {
 public:
  MisledPredictor(std::shared_ptr<const Predictor> model, Pretence pretence)
      : model_(std::move(model)), pretence_(pretence) {}

  std::string name() const override {
    return model_->name() + (pretence_.elo ? " told " + std::to_string(*pretence_.elo) : "") +
           (pretence_.hides_time_control ? ", without time control or clocks"
            : pretence_.hides_clocks     ? ", without clocks"
                                         : "");
  }
  bool engine_trained() const override { return model_->engine_trained(); }
  bool reads_result() const override { return model_->reads_result(); }
  std::span<const std::string> game_sketches() const override { return model_->game_sketches(); }
  std::optional<MovePolicy> move_policy() const override { return model_->move_policy(); }

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    std::vector<Query> told(queries.begin(), queries.end());
    for (Query& query : told) {
      Context& context = query.context;
      if (pretence_.elo) context.elo = context.opponent_elo = pretence_.elo;
      if (pretence_.hides_time_control) context.time_control.reset();
      if (pretence_.hides_time_control || pretence_.hides_clocks)
        context.clock = context.opponent_clock = std::nullopt;
    }
    model_->predict(told, predictions);
  }

 private:
  std::shared_ptr<const Predictor> model_;
  Pretence pretence_;
};

}  // namespace

std::unique_ptr<Predictor> with_pretence(std::shared_ptr<const Predictor> model,
                                         Pretence pretence) {
  return std::make_unique<MisledPredictor>(std::move(model), pretence);
}

std::unique_ptr<Predictor> open_any_predictor(const ModelChoice& choice) {
  constexpr std::string_view kPrefix = "exec:";
  return choice.model.starts_with(kPrefix)
             ? make_outside_predictor(choice.model.substr(kPrefix.size()))
             : open_predictor(choice);
}

}  // namespace hunch
