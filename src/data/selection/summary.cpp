#include "data/selection/summary.h"

#include <fmt/format.h>

#include <algorithm>

namespace hunch {

void GameSummary::add(const GameRecord& record) {
  const GameInfo& game = record.info;
  labels += game.labels;
  for (const Label& label : record.labels) {
    if (label.depth > 0) ++depths[label.depth];
  }
  ++kinds[std::string(kRecordKindNames[static_cast<size_t>(game.kind)])];
  ++games;
  plies += game.plies;
  with_clocks += game.has_clocks ? 1 : 0;
  ++speeds[std::string(kSpeedNames[static_cast<size_t>(game.speed)])];
  ++results[std::string(to_string(game.result))];
  ++terminations[std::string(kTerminationNames[static_cast<size_t>(game.termination)])];
  const auto [white, black] = game.elo;
  ++ratings[rating_band(white && black ? std::optional((*white + *black) / 2) : std::nullopt)];
  if (game.time) {
    first_time = std::min(first_time, *game.time);
    last_time = std::max(last_time, *game.time);
  }
}

GameConsumer GameSummary::consumer() {
  return [this](std::vector<GameRecord>& batch) -> Commit {
    return [this, all = std::move(batch)] {
      for (const GameRecord& game : all) add(game);
    };
  };
}

Json GameSummary::details() const {
  Json bands = Json::object();
  for (size_t band = 0; band < ratings.size(); ++band) {
    if (ratings[band] > 0) bands[kBandNames[band]] = ratings[band];
  }
  Json json = {{"games_with_clocks", with_clocks},
               {"ratings", bands},
               {"speeds", speeds},
               {"results", results},
               {"terminations", terminations}};
  json["labels"] = labels;
  if (labels > 0) json["kinds"] = kinds;
  for (const auto& [depth, count] : depths)
    json["label_depths"][depth == Label::kExact ? "exact" : std::to_string(depth)] = count;
  if (first_time <= last_time) {
    json["first_date"] = format_date(first_time);
    json["last_date"] = format_date(last_time);
  }
  return json;
}

}  // namespace hunch
