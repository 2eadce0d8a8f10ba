#include "model/squares/features.h"

namespace hunch {
namespace {

/// One side's sets of squares.
struct SideMaps {
  SideMaps(const BoardView& view, Color color) {
    const Position& position = view.position;
    for (const Square square : Squares(position.pieces(color))) {
      const PieceType type = position.type_at(square);
      twice[type] |= once[type] & view.attacks[square];
      once[type] |= view.attacks[square];
      for (const Square target : Squares(view.attacks[square])) ++attackers[target];
    }
    for (const PieceType type : kPieceTypes) {
      unsafe[type] = attacked_by_cheaper(position, color, type);
    }
    pinned = position.pinned(color);
    passed = passed_pawns(position, color);
    const Bitboard sliders = position.pieces(~color);
    for (const Square queen : Squares(position.pieces(color, Queen))) {
      pinned_to_queen |=
          position.shields(queen, sliders & ~position.pieces(Queen)) & position.pieces(color);
    }
    uncovers_check =
        position.shields(position.king(~color), position.pieces(color)) & position.pieces(color);
    king_zone = king_attacks(position.king(color));
  }

  std::array<Bitboard, 6> once{};  ///< Attacked by a piece of each type.
  std::array<Bitboard, 6> twice{};
  std::array<Bitboard, 6> unsafe{};  ///< Attacked by a cheaper piece of the other side.
  std::array<uint8_t, 64> attackers{};
  Bitboard passed = 0;
  Bitboard pinned = 0;
  Bitboard pinned_to_queen = 0;
  Bitboard uncovers_check = 0;
  Bitboard king_zone = 0;
};

using Sides = std::array<SideMaps, 2>;

void write_history(const BoardView& view, Square square, FeatureWriter& out) {
  for (const auto& move : view.history) {
    const bool arrived = move && move->to() == square;
    out.choice_if(arrived || (move && move->from() == square), arrived ? 1 : 0, 2);
  }
  const auto& last = view.history[0];
  out.choice_if(last && last->to() == square && view.last_captured != NoPiece, view.last_captured,
                5);
  out.flag(last && has(view.attacks[last->to()], square));
}

void write_piece(const BoardView& view, const Sides& sides, Square square, FeatureWriter& out) {
  const Position& position = view.position;
  const PieceType type = position.type_at(square);
  const Color color = position.color_at(square);
  const SideMaps& own = sides[color];
  const bool present = type != NoPiece;
  out.grouped_if(present, color, 2, type, 6);

  const bool roams = present && type != Pawn;
  const Bitboard reach = view.attacks[square] & ~position.pieces(color);
  Bitboard danger = view.attacked[~color];
  if (roams && type != King) {
    for (const Square target : Squares(danger & reach)) {
      if (own.attackers[target] > 1 && !has(own.unsafe[type], target)) danger ^= bit(target);
    }
  }
  out.grouped_if(roams, color, 2, bucket(count(reach), {1, 3, 5, 8, 12}), 6);
  out.grouped_if(roams, color, 2, bucket(count(reach & ~danger), {1, 2, 4}), 4);
  out.grouped_if(view.threat[square] > 0, color, 2, amount(view.threat[square]) - 1, kAmounts - 1);
  out.choice_if(present && type != King && own.attackers[square] == 0, color, 2);
  out.choice_if(has(own.pinned, square), color, 2);
  out.choice_if(has(own.pinned_to_queen, square), color, 2);
  out.choice_if(has(own.uncovers_check, square), color, 2);
  out.choice_if(has(own.passed, square), color, 2);
}

}  // namespace

void write_square_features(const BoardView& view, const std::optional<Motifs>& motifs,
                           FeatureWriter& out) {
  const Position& position = view.position;
  const Sides sides = {SideMaps(view, White), SideMaps(view, Black)};
  for (Square square = 0; square < 64; ++square) {
    write_piece(view, sides, square, out);
    write_history(view, square, out);
    out.flag(has(position.castling_rooks(), square));
    out.flag(position.en_passant() == square);
    for (const SideMaps& side : sides) {
      for (const PieceType type : kPieceTypes) {
        out.choice_if(has(side.once[type], square), has(side.twice[type], square) ? 1 : 0,
                      type == King ? 1 : 2);
      }
      out.flag(has(side.king_zone, square));
    }
    out.grouped(std::min<int>(sides[White].attackers[square], 3), 4, sides[Black].attackers[square],
                4);
    const auto open_for = [&](Color color) {
      return (position.pieces(color, Pawn) & file_mask(file_of(square))) == 0 ? 1 : 0;
    };
    out.choice(open_for(White) + 2 * open_for(Black) - 1, 3);
    if (motifs) motifs->write_square(square, out);
    out.end_row();
  }
}

}  // namespace hunch
