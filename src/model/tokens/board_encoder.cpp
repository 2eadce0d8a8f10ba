#include "model/tokens/board_encoder.h"

#include <fmt/format.h>

#include <algorithm>

namespace hunch {
namespace {

class BoardEncoder : public Encoder {
 public:
  std::vector<InputSpec> inputs() const override {
    return {{"tokens", {Axis::Batch, kTokens, 1}, true, kVocabulary},
            {"mover_sign", {Axis::Batch, 1}},
            {"move_from", {Axis::Moves}, true},
            {"move_to", {Axis::Moves}, true},
            {"move_pair", {Axis::Moves}, true},
            {"move_promotion", {Axis::Moves}, true},
            {"move_underpromotes", {Axis::Moves, 1}},
            {"move_owner", {Axis::Moves}, true}};
  }

  void append(const Game& game, const Context&, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(ColumnCount);
    const Position& position = game.position();
    std::vector<int32_t>& tokens = batch.columns[Tokens].ints;
    for (Square square = 0; square < 64; ++square) {
      const PieceType type = position.type_at(square);
      tokens.push_back(type == NoPiece ? 12 : position.color_at(square) * 6 + type);
    }
    tokens.push_back(kFirstTurn + position.turn());
    for (const Square rook : kCastlingRooks)
      tokens.push_back(kFirstRight + (has(position.castling_rooks(), rook) ? 1 : 0));
    tokens.push_back(kFirstFile +
                     (position.en_passant() == kNoSquare ? 8 : file_of(position.en_passant())));
    batch.columns[MoverSign].floats.push_back(position.turn() == White ? 1 : -1);

    const auto owner = static_cast<int32_t>(batch.sizes.batch++);
    for (const Move move : moves) {
      batch.columns[MoveFrom].ints.push_back(owner * 64 + move.from());
      batch.columns[MoveTo].ints.push_back(owner * 64 + move.to());
      batch.columns[MovePair].ints.push_back((owner * 64 + move.from()) * 64 + move.to());
      batch.columns[MovePromotion].ints.push_back(owner * kPromotionClasses +
                                                  promotion_class(move));
      batch.columns[MoveUnderpromotes].floats.push_back(move.promotion() < Queen ? 1 : 0);
      batch.columns[MoveOwner].ints.push_back(owner);
    }
    batch.sizes.moves += moves.size();
  }

 private:
  enum ColumnIndex : uint8_t {
    Tokens,
    MoverSign,
    MoveFrom,
    MoveTo,
    MovePair,
    MovePromotion,
    MoveUnderpromotes,
    MoveOwner,
    ColumnCount
  };

  static constexpr int kTokens = 70;
  // Each type of token has rows of its own in the table.
  static constexpr int kFirstTurn = 13;
  static constexpr int kFirstRight = kFirstTurn + 2;
  static constexpr int kFirstFile = kFirstRight + 2;
  static constexpr int kVocabulary = kFirstFile + 9;
};

}  // namespace

std::unique_ptr<Encoder> make_board_encoder(const ModelSpec&) {
  return std::make_unique<BoardEncoder>();
}
}  // namespace hunch
