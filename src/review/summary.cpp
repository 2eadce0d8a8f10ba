#include "review/summary.h"

#include <algorithm>
#include <map>

#include "predict/fields.h"
#include "review/insight_json.h"
#include "review/peer_comparison.h"

namespace hunch {
namespace {

Json write_counts(const std::array<int, 4>& counts) {
  return {{"moves", counts[0] + counts[1] + counts[2] + counts[3]},
          {"inaccuracies", counts[1]},
          {"mistakes", counts[2]},
          {"blunders", counts[3]}};
}

}  // namespace

void ErrorTally::add(const Json& move) {
  const size_t kind =
      index_of_name("judgement", text_field(move, "judgement").value_or(""), kJudgementNames);
  ++all_[kind];
  ++by_stage_[index_of_name("stage", *text_field(move, "stage"), kStageNames)][kind];
  const auto band = text_field(move, "clock_band");
  for (size_t i = 0; i < kClockBands.size(); ++i) {
    if (band == kClockBands[i].key) ++by_clock_[i][kind];
  }
}

Json ErrorTally::to_json() const {
  Json json = {{"errors", write_counts(all_)}, {"by_stage", nullptr}, {"by_clock", nullptr}};
  for (size_t i = 0; i < by_stage_.size(); ++i)
    json["by_stage"][kStageNames[i]] = write_counts(by_stage_[i]);
  if (by_clock_ == decltype(by_clock_){}) return json;
  for (size_t i = 0; i < by_clock_.size(); ++i)
    json["by_clock"][kClockBands[i].key] = write_counts(by_clock_[i]);
  return json;
}

std::string player_name(const PgnGame& game, Color color) {
  const std::string_view name = game.tag(color_name(color));
  return std::string(name.empty() || name == "?" ? color_name(color) : name);
}

std::optional<std::string> main_player(std::span<const PgnGame> games) {
  std::map<std::string, size_t> counts;
  for (const PgnGame& game : games) {
    for (const Color color : kColors) ++counts[player_name(game, color)];
  }
  std::optional<std::string> player;
  size_t most = games.size() / 2;
  for (const auto& [name, played] : counts) {
    if (played == most) player.reset();
    if (played > most) player = name;
    most = std::max(most, played);
  }
  return player;
}

Json summarize(const Json& reviews, const std::optional<std::string>& player) {
  ErrorTally tally;
  int games = 0;
  int sides = 0;
  double accuracy = 0;
  bool measured = true;
  Json tallies = Json::array();
  std::vector<int> tallied;
  for (const Json& review : reviews) {
    const int sides_before = sides;
    for (const std::string_view color : kColorKeys) {
      const Json& side = review[color];
      if (side["errors"]["moves"] == 0 ||
          (player && !same_name(*player, side["name"].get<std::string>())))
        continue;
      ++sides;
      if (player && !side["against_peers"].is_null()) {
        tallies.push_back(side["against_peers"]);
        tallied.push_back(review["game"]);
      }
      measured = measured && !side["accuracy"].is_null();
      if (measured) accuracy += side["accuracy"].get<double>();
      for (const Json& move : review["moves"]) {
        if (move["color"].get<std::string>() == color) tally.add(move);
      }
    }
    if (sides > sides_before) ++games;
  }
  Json json = {{"player", or_null(player)},
               {"games", games},
               {"accuracy", measured && sides > 0 ? Json(rounded(accuracy / sides)) : Json()}};
  json.update(tally.to_json());
  json["insights"] = nullptr;
  if (tallied.empty()) return json;
  json["insights"] = compare_with_peers(tallies);
  for (Json& finding : json["insights"]["findings"]) {
    for (Json& game : finding["games"]) game["game"] = tallied[game["index"]];
  }
  return json;
}

}  // namespace hunch
