#include "model/encoders/tactical.h"

#include "model/encoders/features.h"

namespace hunch {
namespace {

/// The columns, in the order of inputs().
enum ColumnIndex : uint8_t {
  Pieces,
  SquareFeatures,
  Globals,
  MoveFeatures,
  MovePaths,
  MoveFrom,
  MoveTo,
  MoveOwner,
  ColumnCount
};

class TacticalEncoder : public Encoder {
 public:
  /// Finds the inputs' sizes by encoding a position.
  TacticalEncoder() {
    constexpr int kAmpleSlots = 256;
    const Game game;
    const BoardView view(game);
    const MoveList moves(game.position());
    Column scratch;
    FeatureWriter squares(scratch.ints, 64, kAmpleSlots);
    write_square_features(view, squares);
    squares_ = squares.layout();
    FeatureWriter described(scratch.ints, moves.size(), kAmpleSlots);
    write_move_features(view, moves, described);
    moves_ = described.layout();
    write_global_features(view, {}, scratch.floats);
    globals_ = std::ssize(scratch.floats);
  }

  std::vector<InputSpec> inputs() const override {
    return {{"pieces", {Axis::Batch, 64, 1}, true, int64_t{13} * 64},
            {"square_features", {Axis::Batch, 64, squares_.slots}, true, squares_.vocabulary},
            {"globals", {Axis::Batch, globals_}},
            {"move_features", {Axis::Moves, moves_.slots}, true, moves_.vocabulary},
            {"move_paths", {Axis::Moves, 2}, true, int64_t{2} * 6 * 64},
            {"move_from", {Axis::Moves}, true},
            {"move_to", {Axis::Moves}, true},
            {"move_owner", {Axis::Moves}, true}};
  }

  void append(const Game& game, const Context& context, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(ColumnCount);
    const auto ints = [&](ColumnIndex column) -> auto& { return batch.columns[column].ints; };
    const BoardView view(game);
    const Position& position = view.position;

    for (Square square = 0; square < 64; ++square) {
      const PieceType type = position.type_at(square);
      ints(Pieces).push_back((type == NoPiece ? 12 : position.color_at(square) * 6 + type) * 64 +
                             square);
    }
    FeatureWriter squares(ints(SquareFeatures), 64, squares_.slots);
    write_square_features(view, squares);
    write_global_features(view, context, batch.columns[Globals].floats);

    FeatureWriter described(ints(MoveFeatures), moves.size(), moves_.slots);
    write_move_features(view, moves, described);
    const auto owner = static_cast<int32_t>(batch.sizes.batch);
    for (const Move real : moves) {
      const Move move = real.relative_to(view.mover);
      const PieceType type = position.type_at(move.from());
      ints(MovePaths).push_back(type * 64 + move.from());
      ints(MovePaths).push_back((6 + type) * 64 + move.to());
      ints(MoveFrom).push_back(owner * 64 + move.from());
      ints(MoveTo).push_back(owner * 64 + move.to());
      ints(MoveOwner).push_back(owner);
    }
    ++batch.sizes.batch;
    batch.sizes.moves += moves.size();
  }

 private:
  FeatureWriter::Layout squares_;
  FeatureWriter::Layout moves_;
  int64_t globals_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& /*spec*/) {
  return std::make_unique<TacticalEncoder>();
}

}  // namespace hunch
