#include "families/hunch/piece_inputs.h"

#include "chess/attacks.h"
#include "model/squares/links.h"

namespace hunch {
namespace {

/// In the order of piece_inputs().
enum PieceColumn : uint8_t {
  PieceSquares,
  PieceOwners,
  PiecePlaces,
  PieceSeats,
  PieceRelations,
  PieceReach,
  SquarePieces,
  SquareAttackers,
  MoveTargets
};

constexpr int kReachSlots = 27;  ///< A queen's squares.
constexpr int kAttackerSlots = 12;
constexpr int kTargetSlots = 8;

/// Appends `count` empty slots, and returns them.
std::span<int32_t> add_slots(Column& column, size_t count) {
  column.ints.resize(column.ints.size() + count, -1);
  return std::span(column.ints).last(count);
}

void list_squares(Bitboard squares, int32_t first_square, std::span<int32_t> slots) {
  size_t slot = 0;
  for (const Square square : Squares(squares)) slots[slot++] = first_square + square;
}

void write_relations(const BoardView& view, std::span<const Square> squares,
                     std::span<int32_t> out) {
  std::array<Color, kSeats> sides{};
  for (size_t seat = 0; seat < squares.size(); ++seat)
    sides[seat] = view.position.color_at(squares[seat]);
  for (size_t query = 0; query < squares.size(); ++query) {
    const Square from = squares[query];
    for (size_t key = 0; key < squares.size(); ++key) {
      const Square to = squares[key];
      out[query * kSeats + key] = Relation{sides[query], sides[key], has(view.attacks[from], to),
                                           has(view.attacks[to], from), offset_between(from, to)}
                                      .index();
    }
  }
}

/// The pieces of either side that the moved one would bear on.
Bitboard targets_of(const Position& position, Move move) {
  const Bitboard others = position.occupied() & ~bit(move.from());
  const PieceType type =
      move.promotion() == NoPiece ? position.type_at(move.from()) : move.promotion();
  return piece_attacks(White, type, move.to(), others) & others;
}

}  // namespace

std::vector<InputSpec> piece_inputs() {
  return {{"piece_squares", {Axis::Pieces}, true},
          {"piece_owners", {Axis::Pieces}, true},
          {"piece_places", {Axis::Pieces}, true},
          {"piece_seats", {Axis::Batch, kSeats}, true},
          {"piece_relations", {Axis::Batch, kSeats, kSeats}, true, Relation::kCount},
          {"piece_reach", {Axis::Pieces, kReachSlots}, true},
          {"square_pieces", {Axis::Batch, 64, 1}, true},
          {"square_attackers", {Axis::Batch, 64, kAttackerSlots}, true},
          {"move_targets", {Axis::Moves, kTargetSlots}, true}};
}

void write_piece_inputs(const BoardView& view, const MoveList& moves, std::span<Column> columns,
                        Sizes& sizes) {
  const auto owner = static_cast<int32_t>(sizes.batch);
  const std::span seats = add_slots(columns[PieceSeats], kSeats);
  const std::span occupants = add_slots(columns[SquarePieces], 64);
  SquareLists attackers(kAttackerSlots, columns[SquareAttackers].ints);
  std::array<Square, kSeats> squares{};
  int seat = 0;
  for (const Square square : Squares(view.position.occupied())) {
    if (seat == kSeats) break;
    const auto row = static_cast<int32_t>(sizes.pieces++);
    columns[PieceSquares].ints.push_back(owner * 64 + square);
    columns[PieceOwners].ints.push_back(owner);
    columns[PiecePlaces].ints.push_back(owner * kSeats + seat);
    list_squares(view.attacks[square], owner * 64, add_slots(columns[PieceReach], kReachSlots));
    for (const Square target : Squares(view.attacks[square])) attackers.add(target, row);
    seats[seat] = occupants[square] = row;
    squares[seat++] = square;
  }
  write_relations(view, std::span(squares).first(seat),
                  add_slots(columns[PieceRelations], size_t{kSeats} * kSeats));
  for (const Move move : moves) {
    list_squares(targets_of(view.position, move.relative_to(view.mover)), owner * 64,
                 add_slots(columns[MoveTargets], kTargetSlots));
  }
}

}  // namespace hunch
