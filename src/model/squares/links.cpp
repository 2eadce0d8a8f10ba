#include "model/squares/links.h"

#include "model/squares/feature_writer.h"

namespace hunch {

SquareLists::SquareLists(int slots, std::vector<int32_t>& out) : slots_(slots) {
  const size_t size = 64 * static_cast<size_t>(slots);
  out.resize(out.size() + size, FeatureWriter::kAbsent);
  lists_ = std::span(out).last(size);
}

void list_departures(const MoveList& moves, Color mover, int32_t first, std::vector<int32_t>& out) {
  SquareLists lists(kDepartureSlots, out);
  for (const Move move : moves) lists.add(move.relative_to(mover).from(), first++);
}

void list_arrivals(const MoveList& moves, Color mover, int32_t first, std::vector<int32_t>& out) {
  SquareLists lists(kArrivalSlots, out);
  for (const Move move : moves) lists.add(move.relative_to(mover).to(), first++);
}

void list_contacts(const BoardView& view, int32_t owner, std::vector<int32_t>& out) {
  SquareLists lists(kContactSlots, out);
  const Bitboard occupied = view.position.occupied();
  for (const Square from : Squares(occupied)) {
    for (const Square to : Squares(view.attacks[from])) {
      lists.add(to, 2 * (owner * 64 + from));
      if (has(occupied, to)) lists.add(from, 2 * (owner * 64 + to) + 1);
    }
  }
}

void list_moves(const MoveList& moves, int32_t first, std::vector<int32_t>& out) {
  for (int slot = 0; slot < kMoveSlots; ++slot)
    out.push_back(slot < moves.size() ? first + slot : FeatureWriter::kAbsent);
}

}  // namespace hunch
