#include "cli/common/display.h"

#include <fmt/format.h>

#include <cmath>

#include "chess/notation.h"

namespace hunch {
namespace {

std::string draw_square(const Game& game, Square square, bool colour) {
  const Position& position = game.position();
  const PieceType type = position.type_at(square);
  const Color owner = position.color_at(square);
  if (!colour) return {' ', type == NoPiece ? '.' : piece_letter(owner, type)};

  // The variation selector stops terminals from drawing the pawn as an emoji.
  constexpr std::array kFigurines = {"♟\uFE0E", "♞", "♝", "♜", "♛", "♚", " "};
  const bool light = (file_of(square) + rank_of(square)) % 2 == 1;
  const bool moved =
      game.plies() > 0 && (game.last_move().from() == square || game.last_move().to() == square);
  const bool checked = square == position.king(position.turn()) && position.in_check();
  const int background = checked ? 167 : moved ? (light ? 143 : 101) : (light ? 180 : 137);
  return fmt::format("\033[48;5;{};38;5;{}m {} \033[0m", background, owner == White ? 231 : 16,
                     kFigurines[type]);
}

std::string bar(double share) {
  constexpr int kWidth = 40;
  constexpr std::array kEighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = std::lround(share * kWidth * 8);
  std::string text = eighths > 0 ? "  " : "";
  for (int i = 0; i < eighths / 8; ++i) text += "█";
  return text + kEighths[eighths % 8];
}

}  // namespace

std::string draw_board(const Game& game, Color viewer, bool colour) {
  const auto seen = [&](int index) { return viewer == White ? index : 7 - index; };
  std::string text = "\n";
  for (int row = 7; row >= 0; --row) {
    text += fmt::format(" {} ", seen(row) + 1);
    for (int column = 0; column < 8; ++column)
      text += draw_square(game, square_at(seen(column), seen(row)), colour);
    text += '\n';
  }
  text += "   ";
  for (int column = 0; column < 8; ++column) {
    text += fmt::format(" {}{}", static_cast<char>('a' + seen(column)), colour ? " " : "");
  }
  return text + "\n\n";
}

std::string draw_prediction(const Position& position, const Prediction& prediction) {
  std::string text;
  if (const auto& wdl = prediction.wdl; wdl && !prediction.moves.empty()) {
    text = fmt::format("win {:.0f}%, draw {:.0f}%, loss {:.0f}%\n\n", 100 * wdl->win,
                       100 * wdl->draw, 100 * wdl->loss);
  }
  for (const MovePrediction& move : prediction.moves) {
    text += fmt::format("  {:<8}{:<6}{:>5.1f}%", to_san(position, move.move), to_uci(move.move),
                        100 * move.p);
    if (move.think) text += fmt::format("{:>7.1f} s", move.think->median());
    if (move.value) text += fmt::format("  wins {:>3.0f}%", 100 * *move.value);
    text += bar(move.p) + '\n';
  }
  return text;
}

std::string describe_outcome(const Outcome& outcome) {
  const std::string_view who = outcome.result == Result::Draw        ? "Draw"
                               : outcome.result == Result::WhiteWins ? "White wins"
                                                                     : "Black wins";
  return fmt::format("{} by {}.", who, to_string(outcome.ending));
}

}  // namespace hunch
