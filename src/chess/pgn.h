#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "chess/context.h"
#include "chess/game.h"
#include "chess/pgn_splitter.h"

namespace hunch {

/// An engine's score from White's side.
struct Evaluation {
  int value = 0;  ///< Centipawns, or moves to mate.
  bool mate = false;

  bool operator==(const Evaluation&) const = default;
};

struct PgnMove {
  Move move;
  std::optional<double> clock;     ///< Seconds left after the move, if they can be trusted.
  std::optional<double> elapsed;   ///< Seconds spent on it, if the file says so.
  std::optional<Evaluation> eval;  ///< %eval: the score after it.

  // What settle_clocks() has to make sense of.
  bool clock_has_two_parts = false;      ///< So it is m:ss or h:mm.
  std::optional<double> bare_time = {};  ///< A comment that is nothing but h:mm:ss.
};

using PgnTags = std::vector<std::pair<std::string, std::string>>;

/// The main line of a game. Tag values are UTF-8.
struct PgnGame {
  PgnTags tags;
  Position start = Position::start();
  std::vector<PgnMove> moves;
  Result result = Result::Unknown;
  bool has_comments = false;  ///< Without any, no move has a clock or a score.
  /// By Color, from the tags and the clocks together. They differ in a game at odds of time.
  std::array<std::optional<TimeControl>, 2> controls = {};
  Speed speed = Speed::Unknown;
  /// What was left out or could not be understood, in a game that is kept all the same.
  std::vector<std::string> warnings = {};
  uint64_t line = 0;  ///< Where it starts in its file.

  /// The value of a tag named in any letter case; empty if there is none.
  std::string_view tag(std::string_view name) const;
  /// What follows the digits, such as the "?" of a provisional rating, is passed over.
  std::optional<int> rating(Color color) const;
};

/// Why a game cannot be used.
struct PgnFault {
  std::string_view reason;  ///< A fixed word to count by, such as "illegal_move".
  std::string detail;
  uint64_t line = 0;
  bool is_pgn = false;  ///< It had tags or a good move, so its file is PGN although it is bad.
};

/// Text that does not try to be a game, such as a heading or a comment between games.
struct NotAGame {};

std::variant<PgnGame, PgnFault, NotAGame> parse_pgn(const PgnText& text);

/// Whether write_pgn() makes the tag of this name itself, in any letter case.
bool is_written_from_the_game(std::string_view tag);

/// As in "[%eval 0.25] [%clk 0:03:00] ": each that is known, with a space after it.
std::string write_commands(std::optional<Evaluation> eval, std::optional<double> clock);

/// Writes `tags`, then the Result and FEN tags that the game calls for, then the moves, with
/// the seconds left and the score after each where `clocks` and `evals` have them.
std::string write_pgn(const Game& game, PgnTags tags, Result result,
                      std::span<const std::optional<double>> clocks = {},
                      std::span<const std::optional<Evaluation>> evals = {});

}  // namespace hunch
