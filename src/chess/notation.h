#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "chess/position.h"

namespace hunch {

/// Castling is written as the king's move, e1g1.
std::string to_uci(Move move);

/// `move` must be legal.
std::string to_san(const Position& position, Move move);

enum class MoveProblem : uint8_t { Unreadable, Illegal, Ambiguous, NeedsPromotion };

/// Reads a legal move in SAN or UCI, as people and programs write them: castling as O-O, 0-0,
/// e1g1 or e1h1; long forms such as Ng1-f3; needless disambiguation; figurines; lower-case piece
/// letters; trailing marks such as + or !?. It never guesses between two moves, and never passes
/// over a letter.
std::optional<Move> try_parse_move(const Position& position, std::string_view text,
                                   MoveProblem& problem);

/// A quick way through the commonest moves, such as Nf3, exd5 and Rad1. It reads one from the start
/// of `text`, up to a character below '0', and returns its length. 0 for all else, which is left to
/// try_parse_move(); and for a text of under eight characters.
size_t read_plain_san(const Position& position, std::string_view text, Move& move);

/// Whether a word among moves only comments on them: a numeric glyph, signs such as !? or ±, the
/// mark of a novelty or a diagram, or a word such as "resigns".
bool is_annotation(std::string_view word);

/// Whether a word names a square or castles, as a move does in any language.
bool resembles_move(std::string_view word);

/// A sentence about why `text` is no move in `position`.
std::string describe(MoveProblem problem, const Position& position, std::string_view text);

/// try_parse_move(), with an Error for a problem.
Move parse_move(const Position& position, std::string_view text);

/// `word` without a leading move number such as "12." or "12...". Empty if that is all it was.
std::string_view strip_move_number(std::string_view word);

}  // namespace hunch
