#include "data/formats/position_row.h"

#include <fmt/format.h>

#include "chess/notation.h"
#include "util/text.h"

namespace hunch {

Json position_row(const GameRecord& record, int ply, const Position& position) {
  const auto known = [](const auto& value) { return value ? Json(*value) : Json(); };
  const auto text = [](std::string_view value) { return value.empty() ? Json() : Json(value); };
  const GameInfo& info = record.info;
  const Color mover = position.turn();
  const Context context = record.context(ply);
  const bool puzzle = info.kind == RecordKind::Puzzle;
  const bool has_move = ply < info.plies;
  const std::string time = info.time ? format_time(*info.time) : "";
  return {{"file", record.origin.file},
          {"game", record.origin.number},
          {"site", text(puzzle ? "" : record.origin.id)},
          {"puzzle_id", text(puzzle ? record.origin.id : "")},
          {"ply", ply},
          {"color", to_lower(color_name(mover))},
          {"player", text(info.players[mover])},
          {"opponent", text(info.players[~mover])},
          {"elo", known(context.elo)},
          {"opponent_elo", known(context.opponent_elo)},
          {"date", text(info.time ? format_date(*info.time) : "")},
          // A record cannot tell midnight from a game that gave no time.
          {"time", text(time == format_time(0) ? "" : time)},
          {"time_control", text(context.time_control ? context.time_control->to_string() : "")},
          {"speed", kSpeedNames[static_cast<size_t>(info.speed)]},
          {"clock", known(context.clock)},
          {"opponent_clock", known(context.opponent_clock)},
          {"seconds_spent", has_move ? known(record.think_seconds(ply)) : Json()},
          {"result", text(info.kind == RecordKind::Game ? to_string(info.result) : "")},
          {"themes", text(record.themes)},
          {"fen", position.fen()},
          {"played", text(has_move ? to_uci(record.moves[ply]) : "")}};
}

}  // namespace hunch
