#pragma once

#include "model/encoder.h"
#include "model/squares/board_view.h"

namespace hunch {

/// A from-to policy has this many entries for each square: 64 destinations, then three directions
/// times four pieces for promotions. That makes 4,864 moves.
inline constexpr int kMovesPerSquare = 76;

/// What a family shows besides the squares and the moves.
struct SquareExtras {
  /// Appends ratings, clocks and the state of the game, each roughly within -1 to 1.
  void (*write_globals)(const BoardView&, const Context&, std::vector<float>& out);
  /// Appends this many numbers for each square, about the moves that led here.
  int marks = 0;
  void (*write_marks)(const BoardView&, std::vector<float>& out) = nullptr;
  /// Inputs of its own, which come after all others.
  std::vector<InputSpec> inputs = {};
  /// Appends a position to their columns. `sizes` are the batch's, without that position.
  void (*write_inputs)(const BoardView&, const MoveList&, std::span<Column>,
                       Sizes& sizes) = nullptr;
};

/// It gives 64 square tokens, a global vector and a list of the legal moves. SquareSettings says
/// which features go with them. An input that is switched off has a last axis of 0.
std::unique_ptr<Encoder> make_square_encoder(const ModelSpec& spec, const SquareExtras& extras);

// For writing the global vector.

/// Overlapping Gaussian bins with centres from `low` to `high`, then a flag for a missing value.
/// Values beyond the ends count as the ends.
void write_bins(std::optional<double> value, double low, double high, int bins,
                std::vector<float>& out);

/// Holds it between -2 and 2.
void write_value(double value, std::vector<float>& out);

}  // namespace hunch
