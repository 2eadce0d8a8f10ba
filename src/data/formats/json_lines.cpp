#include "data/formats/json_lines.h"

#include "chess/notation.h"
#include "data/formats/format.h"
#include "data/formats/position_row.h"
#include "util/settings.h"

namespace hunch {
namespace {

/// The first of these keys, in any letter case, that is there and not null.
const Json* find(const Json& object, std::initializer_list<std::string_view> keys) {
  if (!object.is_object()) fail("expected a JSON object, not {}", quote(to_text(object)));
  for (const std::string_view key : keys) {
    for (auto item = object.begin(); item != object.end(); ++item) {
      if (equals_ignoring_case(item.key(), key) && !item->is_null()) return &*item;
    }
  }
  return nullptr;
}

std::string text_of(const Json* value, std::string_view key) {
  if (value == nullptr || !value->is_string()) fail("it has no text under \"{}\"", key);
  return value->get<std::string>();
}

std::optional<double> number_at(const Json& object, const char* key, Range range, bool whole) {
  const Json* value = find(object, {key});
  if (value == nullptr) return std::nullopt;
  detail::check_number(*value, key, range, whole);
  return value->get<double>();
}

const Json& list_at(const Json& object, const char* key) {
  static const Json empty = Json::array();
  const Json* value = find(object, {key});
  if (value != nullptr && !value->is_array()) fail("\"{}\" must be a list", key);
  return value == nullptr ? empty : *value;
}

/// `sign` is -1 if the score is from the other side's point of view.
std::optional<LabelScore> read_score(const Json& object, int sign) {
  const auto mate =
      number_at(object, "mate", {-LabelScore::kLongestMate, LabelScore::kLongestMate}, true);
  if (mate && *mate != 0) return LabelScore{.mate = sign * static_cast<int>(*mate)};
  if (const auto centipawns = number_at(object, "cp", {-1e9, 1e9}, false)) {
    constexpr double kMost = LabelScore::kMostCentipawns;
    return LabelScore{std::round(1000 * std::clamp(sign * *centipawns, -kMost, kMost)) / 1000};
  }
  const auto chance = number_at(object, "win_probability", {0, 1}, false);
  if (chance) return LabelScore::of_win_chance(sign > 0 ? *chance : 1 - *chance);
  return std::nullopt;
}

int read_depth(const Json& object) {
  return static_cast<int>(number_at(object, "depth", {0, 1000}, true).value_or(0));
}

void add_move(Label& label, Move move, const std::optional<LabelScore>& score) {
  if (!score) fail(R"(the move {} has neither "cp" nor "mate")", to_uci(move));
  if (label.score_of(move) == nullptr) label.moves.push_back({move, *score});
}

/// The deepest search gives the label. Its scores are from White's side.
Label read_lichess_label(const Position& position, const Json& searches) {
  if (searches.empty()) fail("it has no evaluation");
  const Json& deepest = *std::ranges::max_element(searches, {}, read_depth);
  Label label{.depth = read_depth(deepest)};
  for (const Json& variation : list_at(deepest, "pvs")) {
    const std::string line = text_of(find(variation, {"line"}), "line");
    add_move(label, read_move(position, line.substr(0, line.find(' '))),
             read_score(variation, position.turn() == White ? 1 : -1));
  }
  if (label.moves.empty()) fail("its evaluation has no line");
  label.best = label.moves[0].move;
  label.score = label.moves[0].score;
  return label;
}

Label read_label(const Position& position, const Json& json) {
  Label label{.depth = read_depth(json), .score = read_score(json, 1)};
  if (const Json* best = find(json, {"move", "best_move", "bestmove", "best", "uci"})) {
    label.best = read_move(position, text_of(best, "move"));
  }
  for (const Json& entry : list_at(json, "scores")) {
    add_move(label, read_move(position, text_of(find(entry, {"move", "uci"}), "move")),
             read_score(entry, 1));
  }
  if (label.best && label.score) add_move(label, *label.best, label.score);
  return label;
}

void write_score(const LabelScore& score, Json& json) {
  if (score.mate != 0) {
    json["mate"] = score.mate;
  } else if (score.centipawns == std::floor(score.centipawns)) {
    json["cp"] = std::llround(score.centipawns);
  } else {
    json["cp"] = score.centipawns;
  }
  json["win_probability"] = std::round(1e6 * score.win_chance()) / 1e6;
}

}  // namespace

GameRecord parse_json_line(std::string_view line) {
  const Json json = parse_json(line);
  const Position position = read_fen(text_of(find(json, {"fen"}), "fen"));
  return labelled_position(position, find(json, {"evals"}) != nullptr
                                         ? read_lichess_label(position, list_at(json, "evals"))
                                         : read_label(position, json));
}

Json write_json_line(const GameRecord& record, int ply, const Position& position) {
  Json json = position_row(record, ply, position);
  const Label* label = record.label_at(ply);
  if (label == nullptr) {
    json["move"] = to_uci(record.moves[ply]);
  } else {
    if (label->best) json["move"] = to_uci(*label->best);
    if (label->score) write_score(*label->score, json);
    if (label->depth > 0) json["depth"] = label->depth;
    for (const auto& [move, score] : label->moves) {
      Json entry = {{"move", to_uci(move)}};
      write_score(score, entry);
      json["scores"].push_back(std::move(entry));
    }
  }
  return json;
}

}  // namespace hunch
