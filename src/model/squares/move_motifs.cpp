#include <cstdlib>

#include "chess/exchange.h"
#include "chess/movegen.h"
#include "model/squares/motifs.h"

namespace hunch {
namespace {

/// One move, and the forces on both sides of it.
struct Change {
  const Position& before;
  const Position& after;
  const std::array<Force, 2>& old_forces;
  std::array<Force, 2> forces;
  Move move;
  Bitboard checkers;
  PieceType type;
  int safe;  ///< 1 if the exchange that it starts loses nothing, else 0.
};

/// The checks and forks that each side then has, and whether they are new.
void write_chances(const Change& change, FeatureWriter& out) {
  const int forcing = change.checkers != 0 ? 1 : 0;
  for (const Color color : kColors) {
    for (const auto find : {&Force::safe_checks, &Force::safe_forks}) {
      const Bitboard now = (change.forces[color].*find)();
      const Bitboard earlier = (change.old_forces[color].*find)();
      const int gained = std::min(2, count(now & ~earlier));
      const int kept = (now & earlier) != 0 ? 2 : earlier != 0 ? 1 : 0;
      out.grouped_if((now | earlier) != 0, forcing, 2, 3 * gained + kept, 9);
    }
    const Force& force = change.forces[color];
    Bitboard with_check = 0;
    for (const PieceType type : kPieceTypes)
      with_check |= force.checks[type] & force.forks[type] & force.safe[type];
    out.choice_if(with_check != 0, forcing, 2);
    const int flights = count(force.safe[King]);
    out.grouped_if(flights != count(change.old_forces[color].safe[King]), forcing, 2, flights, 4);
  }
}

/// The legal replies to a check, counted by kind.
void write_evasions(const Change& change, FeatureWriter& out) {
  const Position& after = change.after;
  const bool check = change.checkers != 0;
  int flights = 0;
  int captures = 0;  // By the king 1, by another piece 2, by both 3.
  int blocks = 0;    // 1 if each loses material, else 2.
  if (check) {
    const Exchanges exchanges(after);
    for (const Move reply : MoveList(after)) {
      const bool king = after.type_at(reply.from()) == King;
      if (has(change.checkers, after.capture_square(reply))) {
        captures |= king ? 1 : 2;
      } else if (king) {
        ++flights;
      } else {
        blocks = std::max(blocks, exchanges.of_move(reply) < 0 ? 1 : 2);
      }
    }
  }
  out.grouped_if(check, 3 * captures + blocks, 12, flights, 3);
  out.grouped_if(check, change.type, 6,
                 2 * change.safe + (distance(change.move.to(), after.king(Black)) == 1 ? 1 : 0), 4);
}

/// The cheapest piece that could take the moved one, and what it would then leave behind.
void write_lure(const Change& change, FeatureWriter& out) {
  const Position& after = change.after;
  const Square to = change.move.to();
  const Bitboard takers = after.attackers(to, Black);
  Square taker = to;
  for (int type = King; type >= Pawn; --type) {
    const Bitboard found = takers & after.pieces(static_cast<PieceType>(type));
    if (found != 0) taker = first_square(found);
  }
  const bool taken = takers != 0;
  out.grouped_if(taken, change.safe + (several(takers) ? 2 : 0), 4, after.type_at(taker), 6);
  const Duty duty(after, change.forces, taker, bit(to));
  out.grouped_if(taken && duty.pieces > 0, change.safe, 2, bucket(duty.dearest, {3, 5, 9}), 4);
  out.choice_if(taken && duty.stops_check, change.safe, 2);
  int behind = -1;
  const Bitboard dear =
      after.pieces(Black) & (after.pieces(Rook) | after.pieces(Queen) | after.pieces(King));
  for (const Square square : Squares(taken ? dear : 0)) {
    if (has(after.shields(square, after.pieces(White) & ~bit(to)), taker))
      behind = std::max(behind, after.type_at(square) - Rook);
  }
  out.grouped_if(behind >= 0, change.safe, 2, behind, 3);

  const Duty victim(change.before, change.old_forces, to);
  out.grouped_if(victim.pieces > 0, change.safe, 2, bucket(victim.dearest, {3, 5, 9}), 4);
  out.choice_if(victim.stops_check, change.safe, 2);
}

/// What the moved piece attacks: pieces with nowhere to go, with duties, or with another behind.
void write_targets(const Change& change, FeatureWriter& out) {
  const Position& after = change.after;
  const Square to = change.move.to();
  const PieceType type = after.type_at(to);
  const Bitboard attacks = after.attacks_from(to);
  const Bitboard loose = ~change.forces[Black].once;
  const auto prize = [&](Square square) {
    const int value = after.type_at(square) == King ? 20 : kPieceValues[after.type_at(square)];
    return has(loose, square) || value == 20 ? value : std::max(0, value - kPieceValues[type]);
  };
  int best = 0;
  int second = 0;
  int trapped = 0;
  int skewered = 0;
  int pinned = 0;
  bool busy = false;
  for (const Square target : Squares(attacks & after.pieces(Black))) {
    const int gain = prize(target);
    second = std::max(second, std::min(best, gain));
    best = std::max(best, gain);
    const PieceType kind = after.type_at(target);
    if (kind != Pawn && kind != King && retreats(after, change.forces, target) == 0)
      trapped = std::max(trapped, gain);
    const Duty duty(after, change.forces, target);
    busy = busy || (gain > 0 && duty.pieces > 0);
    const Bitboard behind = piece_attacks(White, type, to, after.occupied() ^ bit(target)) &
                            ~attacks & after.pieces(Black);
    if (behind == 0) continue;
    const int hidden = prize(first_square(behind));
    // A piece that is defended only by the one in front of it is loose once that has moved.
    const bool abandoned =
        has(after.attacks_from(target) & ~change.forces[Black].twice, first_square(behind));
    if (gain > hidden) {
      skewered = std::max(skewered,
                          abandoned ? kPieceValues[after.type_at(first_square(behind))] : hidden);
    } else if (hidden > 0) {
      pinned = std::max(pinned, kPieceValues[kind]);
    }
  }
  for (const int value : {second, trapped, skewered, pinned})
    out.grouped_if(value > 0, change.safe, 2, bucket(value, {2, 3, 5, 8}), 5);
  out.choice_if(busy, change.safe, 2);

  const Bitboard bound = attacks & after.pinned(Black);
  out.choice_if(bound != 0, change.safe + (type == Pawn ? 2 : 0), 4);
  out.grouped_if(type != Pawn, type, 6,
                 bucket(count(retreats(after, change.forces, to)), {1, 2, 4, 7}), 5);
}

void write_structure(const Change& change, FeatureWriter& out) {
  const Position& after = change.after;
  const Square from = change.move.from();
  const Square to = change.move.to();
  const auto faults = [](const Position& position, Color color) {
    const Bitboard pawns = position.pieces(color, Pawn);
    return count(isolated(pawns)) + count(pawns) - count(files_of(pawns) & rank_mask(0));
  };
  for (const Color color : kColors) {
    const int more = faults(after, color) - faults(change.before, color);
    out.choice_if(more != 0, more > 0 ? 1 : 0, 2);
  }
  const bool bare = after.pieces(Black) == (after.pieces(Black, Pawn) | after.pieces(Black, King));
  for (const Color color : kColors) {
    bool runs = false;
    for (const Square pawn : Squares(passed_pawns(after, color)))
      runs = runs || outruns_king(after, color, pawn);
    out.choice_if(runs, bare ? 1 : 0, 2);
  }

  const bool king = change.type == King;
  const Square other = after.king(Black);
  const int files = std::abs(file_of(to) - file_of(other));
  const int ranks = std::abs(rank_of(to) - rank_of(other));
  out.choice_if(king && files % 2 == 0 && ranks % 2 == 0, files + ranks == 2 ? 1 : 0, 2);
  for (const Color color : kColors) {
    const auto nearest = [&](Square square) {
      int steps = 8;
      for (const Square pawn : Squares(king ? after.pieces(color, Pawn) : 0))
        steps = std::min(steps, distance(square, pawn));
      return steps;
    };
    out.choice_if(king, bucket(nearest(to) - nearest(from), {0, 1}), 3);
  }
  const Square home = change.before.king(White);
  out.grouped_if(!king && std::min(distance(from, home), distance(to, home)) <= 2,
                 change.type == Pawn ? 1 : 0, 2,
                 bucket(distance(to, home) - distance(from, home), {0, 1}), 3);
}

}  // namespace

void Motifs::write_move(const MadeMove& made, FeatureWriter& out) const {
  const auto& [move, after, exchange, checkers] = made;
  const Position& before = view_.position;
  const Change change{before,
                      after,
                      forces_,
                      find_forces(after),
                      move,
                      checkers,
                      before.type_at(move.from()),
                      exchange >= 0 ? 1 : 0};
  write_chances(change, out);
  write_evasions(change, out);
  write_lure(change, out);
  write_targets(change, out);
  write_structure(change, out);
  write_memory(made, out);
}

/// People tend to overlook now what they overlooked a move ago, and to notice what is new.
void Motifs::write_memory(const MadeMove& made, FeatureWriter& out) const {
  const Move move = made.move;
  const Position& before = view_.position;
  const bool same = last_turn_ && last_turn_->is_legal(move) &&
                    last_turn_->type_at(move.from()) == before.type_at(move.from()) &&
                    last_turn_->type_at(move.to()) == before.type_at(move.to());
  const int then = same ? Exchanges(*last_turn_).of_move(move) : 0;
  const int past = !same ? 0 : then < 0 ? 1 : then == 0 ? 2 : 3;
  const int forcing = made.checkers != 0 ? 2 : before.captured_by(move) != NoPiece ? 1 : 0;
  out.grouped_if(last_turn_.has_value(), 3 * forcing + bucket(made.exchange, {0, 1}), 9, past, 4);
  out.flag(has(spared_, move.from()));
}

}  // namespace hunch
