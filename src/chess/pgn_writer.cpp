#include <fmt/format.h>

#include <cmath>

#include "chess/notation.h"
#include "chess/pgn.h"
#include "util/text.h"

namespace hunch {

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
    std::string comment;
    if (ply < std::ssize(evals) && evals[ply]) {
      comment = evals[ply]->mate ? fmt::format("[%eval #{}] ", evals[ply]->value)
                                 : fmt::format("[%eval {:.2f}] ", evals[ply]->value / 100.0);
    }
    if (ply < std::ssize(clocks) && clocks[ply]) {
      const auto ticks = std::llround(*clocks[ply] * 100);
      const std::string fraction = ticks % 100 == 0 ? "" : fmt::format(".{:02}", ticks % 100);
      comment += fmt::format("[%clk {}:{:02}:{:02}{}]", ticks / 360'000, ticks / 6000 % 60,
                             ticks / 100 % 60, fraction);
    }
    if (!comment.empty()) append(fmt::format("{{{}}}", trim(comment)));
  }
  append(to_string(result));
  return text + '\n';
}

}  // namespace hunch
