// Lists of rows for Graph::embed(), along which a network passes messages between squares and
// moves. Rows are numbered through the whole batch. What does not fit into a list's slots is left
// out, which takes a position with several promoted pieces.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "chess/movegen.h"
#include "model/squares/board_view.h"

namespace hunch {

inline constexpr int kDepartureSlots = 27;  ///< A queen's moves.
inline constexpr int kArrivalSlots = 12;
inline constexpr int kContactSlots = 16;
inline constexpr int kMoveSlots = 128;

/// Appends an empty list for each square to `out`, which must not grow while they are filled.
class SquareLists {
 public:
  SquareLists(int slots, std::vector<int32_t>& out);

  void add(Square square, int32_t row) {
    if (used_[square] < slots_) lists_[square * slots_ + used_[square]++] = row;
  }

 private:
  int slots_;
  std::span<int32_t> lists_;
  std::array<int, 64> used_{};
};

/// For each square, the moves that leave it. `first` is the row of the first of `moves`.
void list_departures(const MoveList& moves, Color mover, int32_t first, std::vector<int32_t>& out);

/// For each square, the moves that reach it.
void list_arrivals(const MoveList& moves, Color mover, int32_t first, std::vector<int32_t>& out);

/// For each square, the pieces that bear on it and those that its own piece bears on. The table has
/// two rows a square: what it tells its targets, then what it tells its attackers.
void list_contacts(const BoardView& view, int32_t owner, std::vector<int32_t>& out);

/// One list, of all the position's moves.
void list_moves(const MoveList& moves, int32_t first, std::vector<int32_t>& out);

}  // namespace hunch
