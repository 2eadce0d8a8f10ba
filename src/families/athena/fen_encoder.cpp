#include "families/athena/fen_encoder.h"

#include <fmt/format.h>
#include <algorithm>

#include "model/tokens/move_tokens.h"

namespace hunch {
namespace {

class FenEncoder : public Encoder {
 public:
  std::vector<InputSpec> inputs() const override {
    return {{"tokens", {Axis::Batch, kLength + 1, 1}, true, kFirstMove + kMoveTokens}};
  }

  bool row_per_move() const override { return true; }
  int first_square() const override { return 1; }

  void append(const Game& game, const Context&, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(1);
    std::array<int32_t, kLength> text{};
    std::ranges::transform(padded_fen(game.position()), text.begin(),
                           [](char c) { return static_cast<int32_t>(kAlphabet.find(c)); });
    std::vector<int32_t>& tokens = batch.columns[0].ints;
    for (const Move move : moves) {
      tokens.insert(tokens.end(), text.begin(), text.end());
      tokens.push_back(kFirstMove + move_token(move));
    }
    batch.sizes.batch += moves.size();
    batch.sizes.moves += moves.size();
  }

 private:
  static constexpr int kLength = 77;
  static constexpr std::string_view kAlphabet = "0123456789abcdefghpnrqkPNBRQKw.";
  static constexpr auto kFirstMove = static_cast<int>(kAlphabet.size());

  static std::string padded_fen(const Position& position) {
    std::string text(1, position.turn() == White ? 'w' : 'b');
    for (Square place = 0; place < 64; ++place) {
      const Square square = place ^ 56;
      const PieceType type = position.type_at(square);
      text += type == NoPiece ? '.' : piece_letter(position.color_at(square), type);
    }
    std::string rights;
    for (size_t i = 0; i < kCastlingRooks.size(); ++i) {
      if (has(position.castling_rooks(), kCastlingRooks[i])) rights += "KQkq"[i];
    }
    const Square passed = position.en_passant();
    return fmt::format(
        "{}{:.<4}{:.<2}{:.<3}{:.<3}", text, rights, passed == kNoSquare ? "" : square_name(passed),
        std::min(position.halfmove_clock(), 999), std::min(position.move_number(), 999));
  }
};

}  // namespace

std::unique_ptr<Encoder> make_fen_encoder(const ModelSpec&) {
  return std::make_unique<FenEncoder>();
}

}  // namespace hunch
