#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>

namespace hunch {

enum Color : uint8_t { White, Black };
enum PieceType : uint8_t { Pawn, Knight, Bishop, Rook, Queen, King, NoPiece };

inline constexpr std::array kColors = {White, Black};
inline constexpr std::array kPieceTypes = {Pawn, Knight, Bishop, Rook, Queen, King};

constexpr Color operator~(Color color) { return color == White ? Black : White; }
constexpr const char* color_name(Color color) { return color == White ? "White" : "Black"; }

/// a1 = 0, b1 = 1, h8 = 63.
using Square = int;
inline constexpr Square kNoSquare = -1;

constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr Square square_at(int file, int rank) { return rank * 8 + file; }

/// The square as `color` sees it: ranks are flipped for Black.
constexpr Square relative_square(Color color, Square square) {
  return color == White ? square : square ^ 56;
}

/// What a step towards the opponent adds to a square.
constexpr int forward(Color color) { return color == White ? 8 : -8; }

inline std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

/// A set of squares, one bit each.
using Bitboard = uint64_t;

constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr bool has(Bitboard set, Square square) { return (set & bit(square)) != 0; }
constexpr bool several(Bitboard set) { return (set & (set - 1)) != 0; }
constexpr int count(Bitboard set) { return std::popcount(set); }
constexpr Square first_square(Bitboard set) { return std::countr_zero(set); }
constexpr Bitboard file_mask(int file) { return Bitboard{0x0101010101010101} << file; }
constexpr Bitboard rank_mask(int rank) { return Bitboard{0xFF} << (8 * rank); }

inline constexpr Bitboard kBackRanks = rank_mask(0) | rank_mask(7);
inline constexpr Bitboard kDarkSquares = 0xAA55AA55AA55AA55;

/// In the order of a FEN: KQkq.
inline constexpr std::array<Square, 4> kCastlingRooks = {7, 0, 63, 56};

/// `for (const Square square : Squares(set))`, from a1 upwards.
class Squares {
 public:
  constexpr explicit Squares(Bitboard set) : set_(set) {}
  constexpr Squares begin() const { return *this; }
  static constexpr Squares end() { return Squares(0); }
  constexpr Square operator*() const { return first_square(set_); }
  constexpr void operator++() { set_ &= set_ - 1; }
  constexpr bool operator==(const Squares&) const = default;

 private:
  Bitboard set_;
};

/// Castling is the king's two-square move. Datasets store bits(), so the layout is fixed.
class Move {
 public:
  Move() = default;
  constexpr Move(Square from, Square to, PieceType promotion = NoPiece)
      : bits_(
            static_cast<uint16_t>(from | to << 6 | (promotion == NoPiece ? 0 : promotion) << 12)) {}

  static constexpr Move from_bits(uint16_t bits) { return std::bit_cast<Move>(bits); }

  constexpr Square from() const { return bits_ & 63; }
  constexpr Square to() const { return bits_ >> 6 & 63; }
  constexpr PieceType promotion() const {
    return bits_ >> 12 == 0 ? NoPiece : static_cast<PieceType>(bits_ >> 12);
  }
  constexpr uint16_t bits() const { return bits_; }

  /// The move as `color` sees it.
  constexpr Move relative_to(Color color) const {
    return {relative_square(color, from()), relative_square(color, to()), promotion()};
  }

  /// With the a-file and the h-file changed over.
  constexpr Move mirrored() const { return {from() ^ 7, to() ^ 7, promotion()}; }

  constexpr bool operator==(const Move&) const = default;

 private:
  uint16_t bits_;
};

}  // namespace hunch
