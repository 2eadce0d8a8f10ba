#include "predict/protocol.h"

#include "chess/movegen.h"
#include "chess/notation.h"
#include "predict/fields.h"

namespace hunch {

Game read_game(const Json& request, int max_plies) {
  const auto start = text_field(request, "fen");
  Game game(start ? Position::from_fen(*start) : Position::start());
  if (const Json* moves = find_field(request, "moves")) {
    if (!moves->is_array() && !moves->is_string())
      fail("moves must be a list, not {}", quote(to_text(*moves)));
    // A lone string iterates as a list of one.
    for (const Json& move : *moves) {
      const std::string text = as_text(move, "each of the moves");
      // So that a text far over the limit is not played out first.
      constexpr size_t kMostBytesInAPly = 64;
      check_length(static_cast<int>(text.size() / kMostBytesInAPly), max_plies);
      game.play_text(text);
      check_length(game.plies(), max_plies);
    }
  }
  return game;
}

void check_length(int plies, int max_plies) {
  if (plies > max_plies) fail("the game is longer than the limit of {} plies", max_plies);
}

Request read_request(const Json& json, int max_plies,
                     std::initializer_list<std::string_view> more_keys) {
  std::vector<std::string_view> keys = {
      "fen",    "moves", "elo", "opponent_elo", "time_control", "clock", "opponent_clock",
      "result", "id"};
  for (const std::string_view key : more_keys) keys.push_back(key);
  check_request(json, keys);

  Request request{read_game(json, max_plies), {}};
  Context& context = request.context;
  context.elo = rating_field(json, "elo").value_or(kDefaultElo);
  context.opponent_elo = rating_field(json, "opponent_elo").value_or(*context.elo);
  context.clock = number_field(json, "clock", {0, kLongestClock});
  context.opponent_clock = number_field(json, "opponent_clock", {0, kLongestClock});
  context.pair_clocks();
  if (const Json* control = find_field(json, "time_control")) {
    const std::string text =
        control->is_number() ? to_text(*control) : as_text(*control, "time_control");
    if (text != "-") context.time_control = TimeControl::parse_or_fail(text);
  }
  if (const Json* result = find_field(json, "result")) {
    context.result = static_cast<OwnResult>(
        index_of_name("result", as_text(*result, "result"), kOwnResultNames));
  }
  return request;
}

Json write_request(const Game& game, const Context& context) {
  Json json = {{"fen", game.start().fen()}, {"moves", Json::array()}};
  for (const Move move : game.moves()) json["moves"].push_back(to_uci(move));
  if (context.elo) json["elo"] = *context.elo;
  if (context.opponent_elo) json["opponent_elo"] = *context.opponent_elo;
  if (context.time_control) json["time_control"] = context.time_control->to_string();
  if (context.clock) json["clock"] = *context.clock;
  if (context.opponent_clock) json["opponent_clock"] = *context.opponent_clock;
  if (context.result) json["result"] = kOwnResultNames[static_cast<size_t>(*context.result)];
  return json;
}

Prediction read_prediction(const Position& position, const Json& json) {
  constexpr Range kWeight = {0, 1e30};
  if (const Json* error = find_field(json, "error"))
    fail("it answered with the error {}", to_text(*error));
  const Json* given = find_field(json, "moves");
  if (given == nullptr || !given->is_array()) fail("its answer has no list of moves");

  const MoveList legal(position);
  Prediction prediction;
  for (const Move move : legal) prediction.moves.push_back({move});
  for (const Json& entry : *given) {
    const Json* name = find_field(entry, "uci");
    const auto p = number_field(entry, "p", kWeight);
    if (name == nullptr || !p) fail("each of its moves needs uci and p");
    MovePrediction& move =
        prediction.moves[legal.index_of(parse_move(position, as_text(*name, "uci")))];
    move.p = *p;
    move.p_play = number_field(entry, "p_play", kWeight).value_or(*p);
    move.value = number_field(entry, "value", {0, 1});
    if (const auto median = number_field(entry, "think_seconds", kWeight)) {
      move.think.emplace(*median,
                         number_field(entry, "mean_think_seconds", kWeight).value_or(*median));
    }
  }
  for (const auto chance : {&MovePrediction::p, &MovePrediction::p_play}) {
    double sum = 0;
    for (const MovePrediction& move : prediction.moves) sum += move.*chance;
    if (sum == 0 && !legal.empty()) fail("it gives no move any probability");
    for (MovePrediction& move : prediction.moves) move.*chance /= sum;
  }
  std::ranges::stable_sort(prediction.moves, std::greater(), &MovePrediction::p);
  if (const Json* wdl = find_field(json, "wdl")) {
    const auto part = [&](const char* key) { return number_field(*wdl, key, {0, 1}).value_or(0); };
    prediction.wdl = {part("win"), part("draw"), part("loss")};
  }
  if (const auto mass = number_field(json, "illegal_mass", {0, 1})) {
    const Json* on_top = find_field(json, "top_is_illegal");
    prediction.illegal = {*mass, on_top != nullptr && *on_top == true};
  }
  return prediction;
}

Json write_prediction(const Game& game, const Prediction& prediction) {
  Json moves = Json::array();
  for (const MovePrediction& move : prediction.moves) {
    moves.push_back({{"uci", to_uci(move.move)},
                     {"san", to_san(game.position(), move.move)},
                     {"p", move.p},
                     {"p_play", move.p_play},
                     {"think_seconds", move.think ? Json(move.think->median()) : Json()},
                     {"mean_think_seconds", move.think ? Json(move.think->mean()) : Json()}});
    if (move.think && move.think->has_spread()) {
      moves.back()["think_quantiles"] = {{"p10", move.think->quantile(0.1)},
                                         {"p50", moves.back()["think_seconds"]},
                                         {"p90", move.think->quantile(0.9)}};
    }
    if (move.value) moves.back()["value"] = *move.value;
  }
  Json json = {{"fen", game.position().fen()}, {"moves", std::move(moves)}, {"wdl", nullptr}};
  if (const auto& wdl = prediction.wdl)
    json["wdl"] = {{"win", wdl->win}, {"draw", wdl->draw}, {"loss", wdl->loss}};
  if (const auto& illegal = prediction.illegal)
    json.update({{"illegal_mass", illegal->mass}, {"top_is_illegal", illegal->on_top}});
  if (!prediction.embedding.empty()) json["embedding"] = prediction.embedding;
  if (const auto outcome = game.outcome(true)) json["outcome"] = write_outcome(*outcome);
  return json;
}

Json with_id_of(const Json& request, Json answer) {
  if (request.contains("id")) answer["id"] = request["id"];
  return answer;
}

Json write_outcome(const Outcome& outcome) {
  return {{"result", to_string(outcome.result)}, {"reason", to_string(outcome.ending)}};
}

Json write_identity(const Predictor& predictor) {
  const std::string name = predictor.name();
  const size_t open = name.ends_with(')') ? name.rfind(" (") : std::string::npos;
  return {
      {"model", name},
      {"model_name", name.substr(0, open)},
      {"model_hash",
       open == std::string::npos ? Json() : Json(name.substr(open + 2, name.size() - open - 3))}};
}

}  // namespace hunch
