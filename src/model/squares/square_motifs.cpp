#include "chess/exchange.h"
#include "model/squares/motifs.h"

namespace hunch {
namespace {

Bitboard x_rays(const BoardView& view, Color color) {
  const Position& position = view.position;
  Bitboard squares = 0;
  for (const PieceType type : {Bishop, Rook, Queen}) {
    for (const Square from : Squares(position.pieces(color, type))) {
      const Bitboard direct = view.attacks[from];
      squares |= piece_attacks(color, type, from, position.occupied() & ~direct) & ~direct;
    }
  }
  return squares;
}

Bitboard pawn_range(const Position& position, Color color) {
  Bitboard squares = pawn_attacks(color, position.pieces(color, Pawn));
  for (const int ranks : {8, 16, 32})
    squares |= color == White ? squares << ranks : squares >> ranks;
  return squares;
}

/// The pieces that hang now, and could be won by exchange `ago` plies before, on the mover's turn.
Bitboard spared_pieces(const BoardView& view, int ago) {
  if (view.game.plies() < ago) return 0;
  const Position earlier = view.game.position(ago).relative_to(view.mover);
  const Exchanges exchanges(earlier);
  const Color victim = ~earlier.turn();
  Bitboard spared = 0;
  for (const Square square : Squares(earlier.pieces(victim) & view.position.pieces(victim))) {
    if (view.threat[square] > 0 && exchanges.threat_to(square) > 0) spared |= bit(square);
  }
  return spared;
}

}  // namespace

Motifs::Motifs(const BoardView& view)
    : view_(view),
      forces_(find_forces(view.position)),
      spared_(spared_pieces(view, 1) | spared_pieces(view, 2)) {
  for (const Color color : kColors) {
    x_rayed_[color] = x_rays(view, color);
    pawn_range_[color] = pawn_range(view.position, color);
  }
  if (view.game.plies() >= 2) last_turn_ = view.game.position(2).relative_to(view.mover);
}

void Motifs::write_square(Square square, FeatureWriter& out) const {
  for (const Color color : kColors) {
    const Force& force = forces_[color];
    // By the cheapest piece that can do so safely, or else at all.
    const auto write_chance = [&](const std::array<Bitboard, 6>& chances) {
      int best = FeatureWriter::kAbsent;
      for (int type = Queen; type >= Pawn; --type) {
        if (!has(chances[type], square)) continue;
        const int choice = type + (has(force.safe[type], square) ? 5 : 0);
        if (choice >= 5 || best < 5) best = choice;
      }
      out.choice(best, 10);
    };
    write_chance(force.checks);
    write_chance(force.forks);
    out.flag(has(force.safe[King], square));
    out.flag(has(x_rayed_[color], square));
  }
  write_piece(square, out);
  write_pawns(square, out);
}

void Motifs::write_piece(Square square, FeatureWriter& out) const {
  const Position& position = view_.position;
  const Color color = position.color_at(square);
  const bool present = position.type_at(square) != NoPiece;
  const Duty duty(position, forces_, square);
  out.grouped_if(duty.pieces > 0, color, 2, bucket(duty.dearest, {3, 5, 9}), 4);
  out.choice_if(duty.stops_check, color, 2);
  out.choice_if(duty.pieces + (duty.stops_check ? 1 : 0) > 1, color, 2);
  out.choice_if(present && has(spared_, square), color, 2);
}

void Motifs::write_pawns(Square square, FeatureWriter& out) const {
  const Position& position = view_.position;
  const Color color = position.color_at(square);
  const Bitboard pawns = position.pieces(color, Pawn);
  const bool pawn = has(pawns, square);
  const int weakness = has(isolated(pawns), square) ? 1 : has(pawn_range_[color], square) ? -1 : 0;
  out.grouped_if(pawn && weakness >= 0, color, 2, weakness, 2);
  out.choice_if(pawn && several(pawns & file_mask(file_of(square))), color, 2);
  out.choice_if(pawn && has(position.occupied(), square + forward(color)), color, 2);
  out.choice_if(
      pawn && has(passed_pawns(position, color), square) && outruns_king(position, color, square),
      color, 2);
  // An outpost: backed by a pawn, and out of the range of the other side's.
  for (const Color side : kColors)
    out.flag(has(forces_[side].attacks[Pawn] & ~pawn_range_[~side], square));
}

}  // namespace hunch
