// The calls that ask a model: what people play, what the player does, and whether it takes a draw.
#include <algorithm>

#include "chess/notation.h"
#include "model/model.h"
#include "play/player.h"
#include "play/policy_report.h"
#include "predict/fields.h"
#include "predict/question.h"
#include "review/insight_json.h"
#include "service/service.h"

namespace hunch {
namespace {

/// The ratings at which models/human.md finds that it errs about as people do.
constexpr std::array kVouchedRatings = {600, 2400};

/// Several questions for one model, which it gets in one batch.
struct ModelBatch {
  const Predictor* model;
  std::vector<Query> queries = {};
  std::vector<Prediction> predictions = {};
};

/// Leaves only the request's `searchmoves`, if it has any, with its `weights` for their chances.
Prediction held_to_list(Prediction prediction, const Json& request, const Position& position) {
  const Json* list = find_field(request, "searchmoves");
  const Json* weights = find_field(request, "weights");
  if (list != nullptr && (!list->is_array() || list->empty()))
    fail("searchmoves is a list of one or more legal moves");
  if (weights != nullptr &&
      (list == nullptr || !weights->is_array() || weights->size() != list->size()))
    fail("weights is a list with a number for each of searchmoves");
  if (list == nullptr) return prediction;

  std::vector<double> given(prediction.moves.size(), -1);
  for (size_t i = 0; i < list->size(); ++i) {
    const Move move = parse_move(position, as_text((*list)[i], "each of searchmoves"));
    const Json weight = {{"each weight", weights == nullptr ? Json() : (*weights)[i]}};
    given[std::ranges::find(prediction.moves, move, &MovePrediction::move) -
          prediction.moves.begin()] = number_field(weight, "each weight", {0, 1e12}).value_or(0);
  }
  if (weights != nullptr && std::ranges::max(given) == 0) fail("some weight must be above 0");
  std::vector<MovePrediction> kept;
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i] < 0) continue;
    kept.push_back(prediction.moves[i]);
    if (weights != nullptr) kept.back().p_play = given[i];
  }
  prediction.moves = std::move(kept);
  prediction.plays_first_move = prediction.plays_first_move && weights == nullptr;
  return prediction;
}

}  // namespace

const Predictor& Service::model_for(const Json& request) const {
  const auto name = text_field(request, "model");
  if (!name) return *served[0].predictor;
  std::vector<std::string_view> names;
  names.reserve(served.size());
  for (const ServedModel& model : served) names.emplace_back(model.name);
  return *served[index_of_name("model", *name, names)].predictor;
}

Json Service::models() const {
  Json list = Json::array();
  for (const ServedModel& model : served) {
    const bool has_card = model.built_in && model.name == kDefaultModel;
    list.push_back({{"name", model.name},
                    {"hash", write_identity(*model.predictor)["model_hash"]},
                    {"takes_rating", !model.predictor->engine_trained()},
                    {"move_policy", report_policy(model.predictor->move_policy()).summary},
                    {"vouched_ratings", has_card ? Json(kVouchedRatings) : Json()}});
  }
  Json guide = Json::array();
  for (const RatingRow& row : kRatingGuide) {
    guide.push_back({{"lichess_blitz", row.blitz.lichess},
                     {"chess_com_blitz", row.blitz.chess_com},
                     {"lichess_rapid", row.rapid.lichess},
                     {"chess_com_rapid", row.rapid.chess_com},
                     {"fide", or_null(row.fide)}});
  }
  return {{"models", std::move(list)},
          {"default", served[0].name},
          {"judge", write_judge(judge_for(Json::object()))},
          {"rating_guide", std::move(guide)}};
}

Json Service::predict(const Json& request) const {
  if (!request.is_array()) return Question(request, max_plies).ask(model_for(request));

  const auto check_size = [](size_t size) {
    if (size > kMostQueries) fail("a request may ask for at most {} predictions", kMostQueries);
  };
  check_size(request.size());
  struct Item {
    size_t index;
    Question question;
    ModelBatch* group;
    size_t first = 0;
    size_t count = 0;
  };
  std::vector<ModelBatch> groups;
  groups.reserve(served.size());
  for (const ServedModel& model : served) groups.push_back({model.predictor});
  std::vector<Item> items;
  Json answers = Json::array();
  for (size_t i = 0; i < request.size(); ++i) {
    answers.push_back(nullptr);
    try {
      items.push_back({i, Question(request[i], max_plies),
                       &*std::ranges::find(groups, &model_for(request[i]), &ModelBatch::model)});
    } catch (const Error& error) {
      answers[i] = write_refusal(request[i], error);
    }
  }
  size_t total = 0;
  for (Item& item : items) {
    item.first = item.group->queries.size();
    for (const Query& query : item.question.queries()) item.group->queries.push_back(query);
    item.count = item.group->queries.size() - item.first;
    check_size(total += item.count);
  }
  for (ModelBatch& group : groups) {
    group.predictions.resize(group.queries.size());
    if (!group.queries.empty()) group.model->predict(group.queries, group.predictions);
  }
  for (const Item& item : items) {
    answers[item.index] = item.question.answer(
        *item.group->model, std::span(item.group->predictions).subspan(item.first, item.count));
  }
  return answers;
}

Json Service::move(const Json& json) const {
  const auto [game, context] =
      read_request(json, max_plies,
                   {"model", "seed", "temperature", "top_p", "loses_on_time", "last_draw_offer",
                    "searchmoves", "weights"});
  const Predictor& model = model_for(json);
  const Sampling sampling{number_field(json, "temperature", {0, 100}),
                          number_field(json, "top_p", {0, 1}).value_or(1),
                          flag_field(json, "loses_on_time").value_or(false)};
  const auto last_offer = whole_field(json, "last_draw_offer", {});
  const auto seed = whole_field(json, "seed", {});
  if (const auto outcome = game.outcome(false))
    fail("the game is over: {} by {}", to_string(outcome->result), to_string(outcome->ending));

  // Each ply has a random stream of its own, so that one seed serves a whole game.
  Player player(seed ? Random(*seed, game.plies()).next() : fresh_seed());
  const Prediction prediction = model.predict(game, context);
  const Decision decision =
      player.choose(game, context, held_to_list(prediction, json, game.position()), sampling);
  Prediction chosen{{*std::ranges::find(prediction.moves, decision.move, &MovePrediction::move)},
                    prediction.wdl,
                    {}};
  Json written = write_prediction(game, chosen);
  Json answer = {{"move", std::move(written["moves"][0])},
                 {"wait_seconds", decision.seconds},
                 {"runs_out_of_time", decision.runs_out_of_time},
                 {"resigns", may_resign(model, game) && player.resigns(game, context, prediction)},
                 {"offers_draw", offers_draw(game, prediction, last_offer)},
                 {"wdl", std::move(written["wdl"])}};
  answer.update(write_identity(model));
  return with_id_of(json, std::move(answer));
}

Json Service::draw(const Json& json) const {
  const auto [game, context] = read_request(json, max_plies, {"model", "asked"});
  const auto name = text_field(json, "asked");
  const Color asked =
      name ? kColors[index_of_name("colour", *name, kColorKeys)] : game.position().turn();
  return with_id_of(json, {{"accepts", takes_draw(model_for(json), game, context, asked)}});
}

}  // namespace hunch
