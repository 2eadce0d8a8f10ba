#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "chess/position.h"

namespace hunch {

/// A game may be this long. The 75-move rule ends every game before 17,700 plies.
inline constexpr size_t kMaxGamePlies = 20'000;

/// Datasets store these values.
enum class Result : uint8_t { Unknown, WhiteWins, BlackWins, Draw };

constexpr Result win_for(Color color) {
  return color == White ? Result::WhiteWins : Result::BlackWins;
}

/// As PGN writes it: "1-0", "0-1", "1/2-1/2" or "*".
std::string_view to_string(Result result);
std::optional<Result> parse_result(std::string_view text);

enum class Ending : uint8_t {
  Checkmate,
  Stalemate,
  InsufficientMaterial,
  FivefoldRepetition,
  SeventyFiveMoves,
  ThreefoldRepetition,  ///< A draw only if claimed.
  FiftyMoves,           ///< A draw only if claimed.
};

std::string_view to_string(Ending ending);

struct Outcome {
  Ending ending;
  Result result;
};

/// A start position and the moves played from it.
class Game {
 public:
  explicit Game(const Position& start = Position::start()) : positions_{start} {}

  /// Starts over, keeping the memory.
  void reset(const Position& start);

  /// An illegal move is an Error and changes nothing.
  void play(Move move);
  /// One move in SAN or UCI. It is also an Error past kMaxGamePlies.
  void play_written(std::string_view move);
  /// Goes on along `line`, with which the game must agree so far, until it has `length` plies.
  void follow(std::span<const Move> line, int length);
  /// Plays moves in SAN or UCI, separated by spaces or commas, with or without move numbers.
  /// It passes over PGN's comments, marks and variations.
  void play_text(std::string_view moves);
  /// There must be a move to take back.
  void undo();

  int plies() const { return static_cast<int>(moves_.size()); }
  std::span<const Move> moves() const { return moves_; }
  const Position& start() const { return positions_.front(); }
  /// The current position, or the one `plies_ago` moves before it.
  const Position& position(int plies_ago = 0) const { return positions_[plies() - plies_ago]; }
  /// The last move, or the one `plies_ago` before it.
  Move last_move(int plies_ago = 0) const { return moves_[plies() - 1 - plies_ago]; }

  /// How often `position` has stood in this game. It must be the current one or a move after it.
  int occurrences(const Position& position) const;

  /// How the game has ended, if it has. `claim_draws` adds the draws that a player may claim.
  std::optional<Outcome> outcome(bool claim_draws) const;

 private:
  std::vector<Position> positions_;
  std::vector<Move> moves_;
};

}  // namespace hunch
