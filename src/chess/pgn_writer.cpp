#include <fmt/format.h>

#include <cmath>

#include "chess/notation.h"
#include "chess/pgn.h"
#include "util/text.h"

namespace hunch {

bool is_written_from_the_game(std::string_view tag) {
  const std::string name = to_lower(tag);
  return name == "result" || name == "fen" || name == "setup";
}

std::string write_commands(std::optional<Evaluation> eval, std::optional<double> clock) {
  std::string text;
  if (eval) {
    text = eval->mate ? fmt::format("[%eval #{}] ", eval->value)
                      : fmt::format("[%eval {:.2f}] ", eval->value / 100.0);
  }
  if (!clock) return text;
  const auto ticks = std::llround(*clock * 100);
  const std::string fraction = ticks % 100 == 0 ? "" : fmt::format(".{:02}", ticks % 100);
  return text + fmt::format("[%clk {}:{:02}:{:02}{}] ", ticks / 360'000, ticks / 6000 % 60,
                            ticks / 100 % 60, fraction);
}

std::string write_pgn(const Game& game, PgnTags tags, Result result,
                      std::span<const std::optional<double>> clocks,
                      std::span<const std::optional<Evaluation>> evals) {
  constexpr size_t kLineWidth = 79;
  tags.emplace_back("Result", to_string(result));
  if (game.start() != Position::start()) {
    tags.emplace_back("SetUp", "1");
    tags.emplace_back("FEN", game.start().fen());
  }
  std::string text;
  for (const auto& [name, value] : tags) {
    text += fmt::format("[{} \"", name);
    for (const char c : value) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += "\"]\n";
  }
  text += '\n';

  size_t line_start = text.size();
  const auto append = [&](std::string_view word) {
    if (text.size() + 1 + word.size() > line_start + kLineWidth) {
      text += '\n';
      line_start = text.size();
    }
    if (text.size() > line_start) text += ' ';
    text += word;
  };
  for (int ply = 0; ply < game.plies(); ++ply) {
    const Position& position = game.position(game.plies() - ply);
    const bool white = position.turn() == White;
    if (white || ply == 0) append(fmt::format("{}{}", position.move_number(), white ? "." : "..."));
    append(to_san(position, game.moves()[ply]));
    const std::string comment =
        write_commands(ply < std::ssize(evals) ? evals[ply] : std::nullopt,
                       ply < std::ssize(clocks) ? clocks[ply] : std::nullopt);
    if (!comment.empty()) append(fmt::format("{{{}}}", trim(comment)));
  }
  append(to_string(result));
  return text + '\n';
}

}  // namespace hunch
