#include "predict/question.h"

#include "predict/fields.h"

namespace hunch {
namespace {

Json echo_of(const Json& request) {
  Json echo = Json::object();
  if (request.is_object() && request.contains("id")) echo["id"] = request["id"];
  return echo;
}

void move_into(Json& object, Json more) {
  for (auto& [key, value] : more.get_ref<Json::object_t&>()) object[key] = std::move(value);
}

}  // namespace

Question::Question(const Json& json, int max_plies) : echo_(echo_of(json)) {
  const std::initializer_list<std::string_view> more_keys = {"model", "top", "embedding"};
  model_ = text_field(json, "model");
  top_ = whole_field(json, "top", {1, 1000});
  embedding_ = flag_field(json, "embedding").value_or(false);
  const Json* ratings = find_field(json, "elo");
  listed_ = ratings != nullptr && ratings->is_array();
  if (!listed_) {
    Request request = read_request(json, max_plies, more_keys);
    game_ = std::move(request.game);
    contexts_.push_back(request.context);
    return;
  }
  if (ratings->empty() || ratings->size() > kMostRatings)
    fail("a list for elo must hold 1 to {} ratings, not {}", kMostRatings, ratings->size());
  game_ = read_game(json, max_plies);
  Json one = json;
  one.erase("moves");
  for (const Json& rating : *ratings) {
    if (rating.is_null()) fail("each elo must be a number, not null");
    one["elo"] = rating;
    contexts_.push_back(read_request(one, max_plies, more_keys).context);
  }
}

std::vector<Query> Question::queries() const {
  std::vector<Query> queries;
  queries.reserve(contexts_.size());
  for (const Context& context : contexts_) queries.push_back({&game_, context});
  return queries;
}

void Question::trim(Prediction& prediction) const {
  if (top_ && *top_ < std::ssize(prediction.moves)) prediction.moves.resize(*top_);
  if (!embedding_) prediction.embedding.clear();
}

Json Question::answer(const Predictor& predictor, std::span<Prediction> predictions) const {
  Json json = echo_;
  for (Prediction& prediction : predictions) trim(prediction);
  if (listed_) {
    json["fen"] = game_.position().fen();
    for (size_t i = 0; i < contexts_.size(); ++i) {
      Json one = {{"elo", *contexts_[i].elo}};
      move_into(one, write_prediction(game_, predictions[i]));
      json["by_elo"].push_back(std::move(one));
    }
  } else {
    move_into(json, write_prediction(game_, predictions[0]));
  }
  move_into(json, write_identity(predictor));
  return json;
}

Json Question::ask(const Predictor& predictor) const {
  std::vector<Prediction> predictions(contexts_.size());
  predictor.predict(queries(), predictions);
  return answer(predictor, predictions);
}

Json write_refusal(const Json& request, const Error& error) {
  Json json = echo_of(request);
  json["error"] = error.what();
  return json;
}

}  // namespace hunch
