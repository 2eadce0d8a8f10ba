#include "chess/position.h"

namespace hunch {

const Position& Position::start() {
  static const Position position = from_fen(kStartFen);
  return position;
}

void Position::put(Square square, Color color, PieceType type) {
  types_[type] |= bit(square);
  colors_[color] |= bit(square);
  board_[square] = type;
}

void Position::remove(Square square) {
  types_[board_[square]] &= ~bit(square);
  colors_[White] &= ~bit(square);
  colors_[Black] &= ~bit(square);
  board_[square] = NoPiece;
}

Bitboard Position::attackers(Square square, Bitboard blockers) const {
  return (pawn_attacks(White, bit(square)) & pieces(Black, Pawn)) |
         (pawn_attacks(Black, bit(square)) & pieces(White, Pawn)) |
         (knight_attacks(square) & types_[Knight]) | (king_attacks(square) & types_[King]) |
         (bishop_attacks(square, blockers) & (types_[Bishop] | types_[Queen])) |
         (rook_attacks(square, blockers) & (types_[Rook] | types_[Queen]));
}

Bitboard Position::attack_map(Color color, Bitboard blockers) const {
  Bitboard map = pawn_attacks(color, pieces(color, Pawn)) | king_attacks(king(color));
  for (const Square from : Squares(pieces(color, Knight))) map |= knight_attacks(from);
  for (const Square from : Squares(pieces(color, Bishop) | pieces(color, Queen))) {
    map |= bishop_attacks(from, blockers);
  }
  for (const Square from : Squares(pieces(color, Rook) | pieces(color, Queen))) {
    map |= rook_attacks(from, blockers);
  }
  return map;
}

Bitboard Position::shields(Square target, Bitboard sliders) const {
  sliders &= (bishop_attacks(target, 0) & (types_[Bishop] | types_[Queen])) |
             (rook_attacks(target, 0) & (types_[Rook] | types_[Queen]));
  Bitboard found = 0;
  for (const Square slider : Squares(sliders)) {
    const Bitboard in_the_way = between(target, slider) & occupied();
    if (!several(in_the_way)) found |= in_the_way;
  }
  return found;
}

bool Position::keeps_king_safe(Move move) const {
  const Bitboard captured = bit(capture_square(move));
  const Bitboard blockers = (occupied() & ~bit(move.from()) & ~captured) | bit(move.to());
  const Square king_square = type_at(move.from()) == King ? move.to() : king(turn_);
  return (attackers(king_square, blockers) & pieces(~turn_) & ~captured) == 0;
}

bool Position::can_castle(Move move) const {
  const Square from = move.from();
  if (move.to() != from + 2 && move.to() != from - 2) return false;
  const Square rook = castling_rook(move.to());
  return has(castling_rooks_ & pieces(turn_), rook) && (between(from, rook) & occupied()) == 0 &&
         !in_check() && attackers((from + move.to()) / 2, ~turn_) == 0 &&
         attackers(move.to(), ~turn_) == 0;
}

bool Position::is_legal(Move move) const {
  const Square from = move.from();
  const Square to = move.to();
  if (!has(pieces(turn_), from) || has(pieces(turn_), to)) return false;
  const bool pawn = type_at(from) == Pawn;
  const bool promotes = pawn && has(kBackRanks, to);
  if (promotes ? move.promotion() > Queen : move != Move(from, to)) return false;
  if (is_castling(move)) return can_castle(move);

  Bitboard reach = attacks_from(from);
  if (pawn) {
    reach &= pieces(~turn_) | (en_passant_ == kNoSquare ? 0 : bit(en_passant_));
    const Square ahead = from + forward(turn_);
    if (!has(occupied(), ahead)) {
      reach |= bit(ahead);
      if (rank_of(relative_square(turn_, from)) == 1) {
        reach |= bit(ahead + forward(turn_)) & ~occupied();
      }
    }
  }
  return has(reach, to) && keeps_king_safe(move);
}

void Position::set_en_passant(Square square) {
  en_passant_ = square;
  for (const Square from : Squares(pawn_attacks(~turn_, bit(square)) & pieces(turn_, Pawn))) {
    if (keeps_king_safe(Move(from, square))) return;
  }
  en_passant_ = kNoSquare;
}

[[gnu::flatten]] Bitboard Position::sole_origin(PieceType type, Bitboard origins, Square to) const {
  const Bitboard target = bit(to);
  const Bitboard all = occupied();
  const int back = turn_ == White ? 56 : 8;
  const Bitboard one_back = std::rotl(target, back);
  const Bitboard two_back = std::rotl(one_back & ~all, back) & rank_mask(turn_ == White ? 1 : 6);
  const Bitboard diagonals = bishop_attacks(to, all);
  const Bitboard lines = rook_attacks(to, all);
  const std::array pawns = {one_back | two_back, pawn_attacks(~turn_, target)};
  const std::array<Bitboard, 6> reach = {
      pawns[all >> to & 1] & (has(kBackRanks, to) ? 0 : ~Bitboard{0}),
      knight_attacks(to),
      diagonals,
      lines,
      diagonals | lines,
      king_attacks(to)};
  origins &= reach[type] & pieces(turn_, type);
  if (origins == 0 || several(origins) || has(pieces(turn_), to)) return 0;
  const std::array king_squares = {king(turn_), to};
  const Bitboard checkers =
      attackers(king_squares[static_cast<size_t>(type == King)], (all ^ origins) | target);
  // As a branch rather than a selection, this lets the next move begin before the test has ended.
  if (__builtin_expect_with_probability(checkers & pieces(~turn_) & ~target, 0, 1.0) != 0) return 0;
  return origins;
}

// Which kind of move comes next cannot be foreseen, so only the rare kinds have a branch.
void Position::play(Move move) {
  const Square from = move.from();
  const Square to = move.to();
  const PieceType type = type_at(from);
  const PieceType captured = type_at(to);
  const bool pawn = type == Pawn;
  if (to == en_passant_ && pawn) {
    remove(capture_square(move));
  } else if (type == King && is_castling(move)) {
    remove(castling_rook(to));
    put((from + to) / 2, turn_, Rook);
  }
  types_[std::min(captured, King)] &= ~bit(to);
  colors_[~turn_] &= ~bit(to);
  types_[type] ^= bit(from);
  colors_[turn_] ^= bit(from);
  board_[from] = NoPiece;
  put(to, turn_, move.promotion() == NoPiece ? type : move.promotion());

  castling_rooks_ &=
      ~(bit(from) | bit(to) | (type == King ? rank_mask(turn_ == White ? 0 : 7) : 0));
  halfmove_clock_ =
      (halfmove_clock_ + 1) * static_cast<int>(captured == NoPiece) * static_cast<int>(!pawn);
  move_number_ += turn_;
  turn_ = ~turn_;
  en_passant_ = kNoSquare;
  const Bitboard jumped =
      bit((from + to) / 2) * static_cast<Bitboard>((from ^ to) == 16) * static_cast<Bitboard>(pawn);
  if ((pawn_attacks(~turn_, jumped) & pieces(turn_, Pawn)) != 0) set_en_passant((from + to) / 2);
}

Position Position::after_pass() const {
  Position next = *this;
  next.turn_ = ~turn_;
  next.en_passant_ = kNoSquare;
  return next;
}

Position Position::relative_to(Color color) const {
  if (color == White) return *this;
  Position flipped;
  for (const Square square : Squares(occupied())) {
    flipped.put(square ^ 56, ~color_at(square), type_at(square));
  }
  for (const Square rook : Squares(castling_rooks_)) flipped.castling_rooks_ |= bit(rook ^ 56);
  flipped.en_passant_ = en_passant_ == kNoSquare ? kNoSquare : en_passant_ ^ 56;
  flipped.halfmove_clock_ = halfmove_clock_;
  flipped.move_number_ = move_number_;
  flipped.turn_ = ~turn_;
  return flipped;
}

Position Position::mirrored() const {
  Position image;
  for (const Square square : Squares(occupied()))
    image.put(square ^ 7, color_at(square), type_at(square));
  image.en_passant_ = en_passant_ == kNoSquare ? kNoSquare : en_passant_ ^ 7;
  image.halfmove_clock_ = halfmove_clock_;
  image.move_number_ = move_number_;
  image.turn_ = turn_;
  return image;
}

Position Position::without_counters() const {
  Position bare = *this;
  bare.halfmove_clock_ = 0;
  bare.move_number_ = 1;
  return bare;
}

bool Position::repeats(const Position& other) const {
  return colors_ == other.colors_ && types_ == other.types_ && turn_ == other.turn_ &&
         castling_rooks_ == other.castling_rooks_ && en_passant_ == other.en_passant_;
}

bool Position::insufficient_material() const {
  if ((types_[Pawn] | types_[Rook] | types_[Queen]) != 0) return false;
  const Bitboard bishops = types_[Bishop];
  if (types_[Knight] != 0) return !several(types_[Knight] | bishops);
  return (bishops & kDarkSquares) == 0 || (bishops & ~kDarkSquares) == 0;
}

}  // namespace hunch
