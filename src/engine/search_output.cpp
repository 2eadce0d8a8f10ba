#include "engine/search_output.h"

#include <fmt/format.h>

#include "chess/notation.h"
#include "util/text.h"

namespace hunch {
namespace {

std::vector<Move> read_variation(Position position, UciWords words) {
  std::vector<Move> moves;
  MoveProblem problem{};
  while (const auto move = try_parse_move(
             position, word_after(words, "pv", static_cast<int>(moves.size()) + 1), problem)) {
    moves.push_back(*move);
    position.play(*move);
  }
  return moves;
}

}  // namespace

std::string_view word_after(UciWords words, std::string_view keyword, int skip) {
  const auto found = std::ranges::find(words, keyword);
  return words.end() - found > skip ? found[skip] : "";
}

std::string search_commands(const Game& game, std::string_view limit) {
  std::string moves = game.plies() > 0 ? " moves" : "";
  for (const Move move : game.moves()) moves += ' ' + to_uci(move);
  return fmt::format("position fen {}{}\ngo {}", game.start().fen(), moves, limit);
}

bool SearchResult::read(const Position& position, UciWords words) {
  if (words.empty()) return true;
  MoveProblem problem{};
  const auto move =
      try_parse_move(position, word_after(words, words[0] == "info" ? "pv" : "bestmove"), problem);
  if (words[0] == "bestmove") {
    best = move.value_or(best);
    return move.has_value();
  }
  const auto value = parse_number<int>(word_after(words, "score", 2));
  const bool bound =
      std::ranges::any_of(words, [](std::string_view word) { return word.ends_with("bound"); });
  if (!move || !value || bound) return true;
  constexpr int kLargest = 1'000'000;
  lines[to_uci(*move)] = {
      {std::clamp(*value, -kLargest, kLargest), word_after(words, "score") == "mate"},
      std::clamp(parse_number<int>(word_after(words, "depth")).value_or(0), 0, 254),
      read_variation(position, words)};
  ranked[parse_number<int>(word_after(words, "multipv")).value_or(1)] = *move;
  return true;
}

std::optional<SearchResult::Line> SearchResult::main_line() const {
  if (ranked.empty()) return std::nullopt;
  const Line& last = lines.at(to_uci(ranked.begin()->second));
  const auto own = lines.find(to_uci(best));
  return own != lines.end() && own->second.depth >= last.depth ? own->second : last;
}

}  // namespace hunch
