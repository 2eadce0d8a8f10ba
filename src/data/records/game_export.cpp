// The inverse of to_record().
#include <fmt/ranges.h>

#include "data/records/game_record.h"

namespace hunch {

namespace {

/// PGN has room only for the score after each move.
std::vector<std::optional<Evaluation>> evals_of(const GameRecord& record) {
  if (!record.evals.empty()) return record.evals;
  std::vector<std::optional<Evaluation>> evals(record.moves.size());
  for (const Label& label : record.labels) {
    if (label.ply == 0 || !label.score) continue;
    const auto [centipawns, mate] = *label.score;
    const int value = mate != 0 ? mate : static_cast<int>(std::lround(centipawns));
    evals[label.ply - 1] = {record.mover(label.ply) == White ? value : -value, mate != 0};
  }
  return evals;
}

}  // namespace

std::string write_pgn(const GameRecord& record) {
  constexpr std::array kTerminations = {"?",         "Normal",           "Time forfeit",
                                        "Abandoned", "Rules infraction", "Unterminated"};
  const GameInfo& info = record.info;
  PgnTags tags = {{"Event", "?"}};
  if (info.kind == RecordKind::Game && !record.origin.id.empty())
    tags.emplace_back("Site", record.origin.id);
  for (const Color color : kColors) {
    const std::string side = color_name(color);
    tags.emplace_back(side, info.players[color].empty() ? "?" : info.players[color]);
    if (info.elo[color]) tags.emplace_back(side + "Elo", std::to_string(*info.elo[color]));
  }
  // A record does not say which of the players is the bot.
  if (info.has_bot) tags.emplace_back(kBotTag, "1");
  if (info.time) {
    std::string date = format_date(*info.time);
    std::ranges::replace(date, '-', '.');
    tags.emplace_back("UTCDate", date);
    tags.emplace_back("UTCTime", format_time(*info.time));
  }
  if (info.black_time_control) {
    tags.emplace_back("WhiteTimeControl", info.time_control->to_string());
    tags.emplace_back("BlackTimeControl", info.black_time_control->to_string());
  } else if (const auto& control = info.time_control) {
    tags.emplace_back("TimeControl", control->to_string());
  } else if (info.speed == Speed::Correspondence) {
    tags.emplace_back("TimeControl", "-");
  }
  if (info.termination != Termination::Unknown) {
    tags.emplace_back("Termination", kTerminations[static_cast<size_t>(info.termination)]);
  }
  if (record.marked_plies)
    tags.emplace_back(kPliesTag, fmt::to_string(fmt::join(*record.marked_plies, " ")));

  Game game(record.start);
  for (const Move move : record.moves) game.play(move);
  // A position that was never played on from is followed by its best move.
  if (const Label* last = record.label_at(info.plies); last != nullptr && last->best)
    game.play(*last->best);
  return write_pgn(game, std::move(tags), info.result, record.clocks, evals_of(record));
}

}  // namespace hunch
