#include "review/reasons.h"

#include <fmt/format.h>

#include "chess/exchange.h"
#include "chess/movegen.h"
#include "chess/notation.h"

namespace hunch {
namespace {

/// A tactic must win this many pawns' worth, and keep it.
constexpr int kPlainGain = 2;

bool is_mating(Score score) { return score.mate && score.value > 0; }
bool is_mated(Score score) { return score.mate && score.value < 0; }

bool misses_mate(Score best, Score played) {
  // A mate that only takes longer is not missed, unless there was one on the board.
  return is_mating(best) && (!is_mating(played) || (best.value == 1 && played.value > 1));
}

bool allows_mate(Score best, Score played) { return is_mated(played) && !is_mated(best); }

std::string_view piece_word(const Position& position, Square square) {
  constexpr std::array<std::string_view, 6> kWords = {"pawn", "knight", "bishop",
                                                      "rook", "queen",  "king"};
  return kWords[position.type_at(square)];
}

std::string piece_on(const Position& position, Square square) {
  return fmt::format("{} on {}", piece_word(position, square), square_name(square));
}

/// With the king above all others.
int rank_of_piece(const Position& position, Square square) {
  const PieceType type = position.type_at(square);
  return type == King ? 100 : kPieceValues[type];
}

/// A line of play, with the position before each move and the one after the last.
class PlayedLine {
 public:
  PlayedLine(const Position& start, std::span<const Move> moves) : positions_{start} {
    constexpr size_t kLongest = 11;
    for (const Move move : moves.first(std::min(moves.size(), kLongest))) {
      moves_.push_back(move);
      positions_.push_back(positions_.back().after(move));
    }
  }

  size_t size() const { return moves_.size(); }
  Move move(size_t ply) const { return moves_[ply]; }
  const Position& before(size_t ply) const { return positions_[ply]; }

  /// What `side` has won since the start, in pawns, after `plies` moves.
  int gain(Color side, size_t plies) const {
    const auto lead = [&](const Position& at) { return material(at, side) - material(at, ~side); };
    return lead(positions_[std::min(plies, size())]) - lead(positions_[0]);
  }

  /// The least that the player of the capture at `ply` is left with, after the answer to it and
  /// after the next. Nothing if the line stops before the answer.
  std::optional<int> kept_gain(size_t ply) const {
    if (size() < ply + 2) return std::nullopt;
    const Color side = before(ply).turn();
    return std::min(gain(side, ply + 2), gain(side, size() < ply + 4 ? ply + 2 : ply + 4));
  }

  /// What `side` has won at the end, once the other has had its turn to take back.
  int final_gain(Color side) const {
    return gain(side, before(size()).turn() == side || size() == 1 ? size() : size() - 1);
  }

 private:
  std::vector<Move> moves_;
  std::vector<Position> positions_;
};

struct Tactic {
  std::string_view kind;
  std::string what;    ///< Follows the name of its first move.
  size_t capture_ply;  ///< Where the line takes the material.
};

// Each of these looks for its tactic in the move at `ply`.

std::optional<Tactic> find_hanging_piece(const PlayedLine& line, size_t ply) {
  const Position& position = line.before(ply);
  const Move move = line.move(ply);
  const PieceType taken = position.type_at(move.to());
  if (taken == NoPiece || taken == Pawn) return std::nullopt;
  const bool defended = std::ranges::any_of(MoveList(line.before(ply + 1)),
                                            [&](Move answer) { return answer.to() == move.to(); });
  if (defended && kPieceValues[taken] - rank_of_piece(position, move.from()) < kPlainGain)
    return std::nullopt;
  return Tactic{"hanging_piece", "takes the hanging " + piece_on(position, move.to()), ply};
}

std::optional<Tactic> find_fork(const PlayedLine& line, size_t ply) {
  if (line.size() < ply + 3) return std::nullopt;
  const Position& after = line.before(ply + 1);
  const Square forker = line.move(ply).to();
  std::vector<Square> targets;
  for (const Square target :
       Squares(after.attacks_from(forker) & after.pieces(after.turn()) & ~after.pieces(Pawn))) {
    if (rank_of_piece(after, target) > rank_of_piece(after, forker) ||
        after.attackers(target, after.turn()) == 0)
      targets.push_back(target);
  }
  const Move capture = line.move(ply + 2);
  if (capture.from() != forker || line.move(ply + 1).from() == capture.to() ||
      std::erase(targets, capture.to()) == 0 || targets.empty())
    return std::nullopt;
  const Square other =
      std::ranges::max(targets, {}, [&](Square square) { return rank_of_piece(after, square); });
  return Tactic{
      "fork",
      fmt::format("forks the {} and the {}", piece_on(after, other), piece_on(after, capture.to())),
      ply + 2};
}

/// The ply at which the piece on `pinned` is taken without having left `pin_line`.
std::optional<size_t> capture_of_pinned(const PlayedLine& line, size_t ply, Square pinned,
                                        Bitboard pin_line) {
  for (size_t next = ply + 2; next < std::min(line.size(), ply + 5); next += 2) {
    if (const Move answer = line.move(next - 1); answer.from() == pinned) pinned = answer.to();
    if (!has(pin_line, pinned)) break;
    if (line.move(next).to() == pinned) return next;
  }
  return std::nullopt;
}

std::optional<Tactic> find_pin(const PlayedLine& line, size_t ply) {
  const Position& after = line.before(ply + 1);
  const Color victim = after.turn();
  const Square moved = line.move(ply).to();
  const Bitboard attacked = after.attacks_from(moved) & after.pieces(victim) & ~after.pieces(Pawn);
  for (const Square behind : Squares(after.pieces(victim, King) | after.pieces(victim, Queen))) {
    const Bitboard by_this = after.shields(behind, bit(moved));
    const Bitboard already = behind == after.king(victim) ? after.pinned(victim) : 0;
    for (const Square pinned : Squares((by_this | already) & attacked)) {
      const auto capture = capture_of_pinned(line, ply, pinned, line_through(pinned, behind));
      if (!capture || rank_of_piece(after, pinned) >= rank_of_piece(after, behind)) continue;
      return Tactic{"pin",
                    has(by_this, pinned)
                        ? fmt::format("pins the {} to the {}", piece_on(after, pinned),
                                      piece_word(after, behind))
                        : "attacks the pinned " + piece_on(after, pinned),
                    *capture};
    }
  }
  return std::nullopt;
}

/// A tactic in the move at `ply` that wins plainly more than its player gets `in_other_line`.
std::optional<Reason> tactical_reason(std::string_view verb, const PlayedLine& line, size_t ply,
                                      int in_other_line) {
  if (line.size() <= ply) return std::nullopt;
  for (const auto find : {find_hanging_piece, find_fork, find_pin}) {
    const auto tactic = find(line, ply);
    const auto gain = tactic ? line.kept_gain(tactic->capture_ply) : std::nullopt;
    if (!gain || *gain < kPlainGain + std::max(0, in_other_line)) continue;
    return Reason{fmt::format("{}_{}", verb, tactic->kind),
                  fmt::format("It {} {}, which {}.", verb, to_san(line.before(ply), line.move(ply)),
                              tactic->what)};
  }
  return std::nullopt;
}

}  // namespace

bool changes_short_mate(Score best, Score played, bool by_engine) {
  // The model's search is sure to see a mate in two behind the move that was played, but no more.
  const int longest = by_engine ? 3 : 2;
  return (misses_mate(best, played) && best.value <= longest) ||
         (allows_mate(best, played) && -played.value <= longest);
}

std::vector<Reason> find_reasons(const Position& position, const ScoredLine& best,
                                 const ScoredLine& played, bool marked, bool by_engine) {
  std::vector<Reason> reasons;
  if (best.moves[0] == played.moves[0] ||
      !(marked || changes_short_mate(best.score, played.score, by_engine)))
    return reasons;
  const bool tactics = marked && by_engine;
  const PlayedLine ideal(position, best.moves);
  const PlayedLine actual(position, played.moves);
  const Color mover = position.turn();

  if (allows_mate(best.score, played.score)) {
    reasons.push_back({"allows_mate", fmt::format("It allows mate in {}.", -played.score.value)});
  } else if (tactics) {
    if (auto reason = tactical_reason("allows", actual, 1, ideal.final_gain(~mover)))
      reasons.push_back(*reason);
  }
  if (misses_mate(best.score, played.score)) {
    reasons.push_back({"misses_mate", fmt::format("It misses mate in {}.", best.score.value)});
  } else if (tactics) {
    if (auto reason = tactical_reason("misses", ideal, 0, actual.final_gain(mover)))
      reasons.push_back(*reason);
  }
  return reasons;
}

}  // namespace hunch
