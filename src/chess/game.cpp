#include "chess/game.h"

#include <algorithm>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "chess/pgn_lexer.h"
#include "util/error.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

void require_legal(const Position& position, Move move) {
  if (!position.is_legal(move)) fail("illegal move in the position {}", position.fen());
}

}  // namespace

std::string_view to_string(Result result) {
  constexpr std::array<std::string_view, 4> kNames = {"*", "1-0", "0-1", "1/2-1/2"};
  return kNames[static_cast<size_t>(result)];
}

std::optional<Result> parse_result(std::string_view text) {
  constexpr size_t kLongest = 16;
  const auto spelt = [](std::string_view plain) -> std::optional<Result> {
    if (plain == "1-0") return Result::WhiteWins;
    if (plain == "0-1") return Result::BlackWins;
    if (plain == "1/2-1/2" || plain == "1/2" || plain == "½-½" || plain == "½" ||
        plain == "0.5-0.5" || plain == "0,5-0,5") {
      return Result::Draw;
    }
    return std::nullopt;
  };
  if (text == "*") return Result::Unknown;
  if (const auto result = spelt(text)) return result;
  if (text.size() > kLongest) return std::nullopt;
  // It may end a sentence or a quotation, and word processors turn the hyphen into a dash.
  text = text.substr(0, text.find_last_not_of(".,!?'\"") + 1);
  if (text.size() < 2) return std::nullopt;
  std::string plain = with_plain_dashes(text);
  std::ranges::replace(plain, ':', '-');
  return spelt(plain);
}

std::string_view to_string(Ending ending) {
  constexpr std::array<std::string_view, 7> kNames = {"checkmate",
                                                      "stalemate",
                                                      "insufficient material",
                                                      "fivefold repetition",
                                                      "the seventy-five-move rule",
                                                      "threefold repetition",
                                                      "the fifty-move rule"};
  return kNames[static_cast<size_t>(ending)];
}

void Game::reset(const Position& start) {
  // A copy, since `start` may be one of this game's own positions.
  positions_.assign(1, Position(start));
  moves_.clear();
}

void Game::play(Move move) {
  require_legal(position(), move);
  positions_.push_back(position().after(move));
  moves_.push_back(move);
}

void Game::play_written(std::string_view move) {
  if (moves_.size() >= kMaxGamePlies)
    fail("the game is longer than the limit of {} plies", kMaxGamePlies);
  play(parse_move(position(), move));
}

void Game::follow(std::span<const Move> line, int length) {
  while (plies() < length) play(line[plies()]);
  if (length < std::ssize(line)) require_legal(position(), line[length]);
}

void Game::play_text(std::string_view moves) {
  std::string spaced = with_plain_spaces(moves);
  std::ranges::replace(spaced, ',', ' ');
  PgnLexer lexer(spaced);
  const int before = plies();
  int depth = 0;
  for (PgnToken token; (token = lexer.next()).kind != PgnToken::Kind::End;) {
    if (token.kind == PgnToken::Kind::OpenVariation) {
      if (plies() == before) fail("a variation needs a move before it");
      ++depth;
    } else if (token.kind == PgnToken::Kind::CloseVariation) {
      if (depth-- == 0) fail("a variation is closed that was never opened");
    } else if (token.kind == PgnToken::Kind::UnclosedComment) {
      fail("a comment is never closed");
    } else if (depth == 0 && spaced[token.start] != '{' && !token.text.starts_with("[%")) {
      // What else PGN takes for a comment could as well be moves, in brackets or after a semicolon.
      const std::string_view word =
          std::string_view(spaced).substr(token.start, lexer.offset() - token.start);
      const std::string_view text = strip_move_number(word);
      const bool is_mark = text.starts_with('$') || text == "e.p." ||
                           text.find_first_not_of("!?") == std::string_view::npos;
      if (!is_mark && !parse_result(word)) play_written(text);
    }
  }
  if (depth > 0) fail("a variation is never closed");
}

void Game::undo() {
  positions_.pop_back();
  moves_.pop_back();
}

int Game::occurrences(const Position& position) const {
  // Nothing before the last capture or pawn move can come back, and the 75-move rule has ended a
  // game that goes back further without one.
  const int reach = std::min({position.halfmove_clock(), plies(), 150});
  return static_cast<int>(
      std::count_if(positions_.end() - 1 - reach, positions_.end(),
                    [&](const Position& past) { return past.repeats(position); }));
}

std::optional<Outcome> Game::outcome(bool claim_draws) const {
  const Position& now = position();
  const auto draw = [](Ending ending) { return Outcome{ending, Result::Draw}; };
  if (MoveList(now).empty()) {
    return now.in_check() ? Outcome{Ending::Checkmate, win_for(~now.turn())}
                          : draw(Ending::Stalemate);
  }
  if (now.insufficient_material()) return draw(Ending::InsufficientMaterial);
  const int seen = occurrences(now);
  if (seen >= 5) return draw(Ending::FivefoldRepetition);
  if (now.halfmove_clock() >= 150) return draw(Ending::SeventyFiveMoves);
  if (claim_draws && seen >= 3) return draw(Ending::ThreefoldRepetition);
  if (claim_draws && now.halfmove_clock() >= 100) return draw(Ending::FiftyMoves);
  return std::nullopt;
}

}  // namespace hunch
