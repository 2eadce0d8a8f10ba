#include "families/chess_gpt/encoders.h"

#include <algorithm>

#include "model/spec.h"
#include "model/tokens/move_tokens.h"

namespace hunch {
namespace {

// The vocabulary: 2,012 tokens.
constexpr int kClassToken = 0;
constexpr int kFirstRight = 1;
constexpr int kFirstPassant = kFirstRight + 8;
constexpr int kFirstResult = kFirstPassant + 9;
constexpr int kFirstRating = kFirstResult + 3;
constexpr int kFirstPiece = kFirstRating + 9;
constexpr int kNoMove = kFirstPiece + 13;
constexpr int kFirstMove = kNoMove + 1;
constexpr int kVocabulary = kFirstMove + kMoveTokens;

/// Three tokens: the result for `side`, its rating, and the other side's.
void append_conditions(const Context& context, bool side_moves, std::vector<int32_t>& tokens) {
  const auto result = static_cast<int>(context.result.value_or(OwnResult::Win));
  tokens.push_back(kFirstResult + (side_moves ? result : 2 - result));
  for (const bool movers : {side_moves, !side_moves}) {
    const int elo = (movers ? context.elo : context.opponent_elo).value_or(kDefaultElo);
    tokens.push_back(kFirstRating + (std::clamp(elo, 800, 2400) - 800) / 200);
  }
}

enum ColumnIndex : uint8_t { Tokens, MoveToken, MoveOwner, Places, AnswerToken };

void append_moves(const MoveList& moves, Color side, Batch& batch) {
  const auto owner = static_cast<int32_t>(batch.sizes.batch++);
  for (const Move move : moves) {
    batch.columns[MoveToken].ints.push_back(owner * kMoveTokens +
                                            move_token(move.relative_to(side)));
    batch.columns[MoveOwner].ints.push_back(owner);
  }
  batch.sizes.moves += moves.size();
}

class GptEncoder : public Encoder {
 public:
  explicit GptEncoder(bool from_white) : from_white_(from_white), history_(from_white ? 0 : 8) {}

  std::vector<InputSpec> inputs() const override {
    return {{"tokens",
             {Axis::Batch, first_square() + 64 + history_, 1},
             true,
             from_white_ ? kFirstMove : kVocabulary},
            {"move_token", {Axis::Moves}, true},
            {"move_owner", {Axis::Moves}, true}};
  }

  int first_square() const override { return 9; }
  bool reads_result() const override { return true; }
  Color point_of_view(Color mover) const override { return from_white_ ? White : mover; }

  void append(const Game& game, const Context& context, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(MoveOwner + 1);
    const Color side = point_of_view(game.position().turn());
    const Position position = game.position().relative_to(side);
    std::vector<int32_t>& tokens = batch.columns[Tokens].ints;
    // Without a history, that token is free to stand for Black's turn.
    tokens.push_back(position.turn() == White ? kClassToken : kNoMove);
    for (int i = 0; i < 4; ++i) {
      const bool allowed = has(position.castling_rooks(), kCastlingRooks[i]);
      tokens.push_back(kFirstRight + 2 * i + (allowed ? 0 : 1));
    }
    const Square passed = position.en_passant();
    tokens.push_back(kFirstPassant + (passed == kNoSquare ? 0 : 1 + file_of(passed)));
    append_conditions(context, position.turn() == White, tokens);
    for (Square place = 0; place < 64; ++place) {
      const PieceType type = position.type_at(place ^ 56);
      tokens.push_back(kFirstPiece +
                       (type == NoPiece ? 0 : 1 + position.color_at(place ^ 56) * 6 + type));
    }
    for (int ago = history_ - 1; ago >= 0; --ago) {
      tokens.push_back(ago < game.plies()
                           ? kFirstMove + move_token(game.last_move(ago).relative_to(side))
                           : kNoMove);
    }
    append_moves(moves, side, batch);
  }

 private:
  bool from_white_;
  int history_;
};

class MovesEncoder : public Encoder {
 public:
  explicit MovesEncoder(int places) : places_(places) {}

  std::vector<InputSpec> inputs() const override {
    return {{"tokens", {1, Axis::Sequence, 1}, true, kVocabulary},
            {"move_token", {Axis::Moves}, true},
            {"move_owner", {Axis::Moves}, true},
            {"places", {1, Axis::Sequence, 1}, true, places_},
            {"answer_token", {Axis::Batch}, true}};
  }

  bool reads_result() const override { return true; }
  int plies_of_game() const override { return places_; }

  void append(const Game& game, const Context& context, const MoveList& moves,
              Batch& batch) const override {
    constexpr int kConditions = 3;
    if (!game.start().repeats(Position::start())) {
      fail(
          "this model reads the moves of a game and no board, so it cannot start from a FEN; give "
          "the moves from the usual starting position");
    }
    batch.columns.resize(AnswerToken + 1);
    std::vector<int32_t>& tokens = batch.columns[Tokens].ints;
    if (tokens.empty()) append_conditions(context, game.position().turn() == White, tokens);
    while (std::ssize(tokens) < kConditions + game.plies())
      tokens.push_back(kFirstMove + move_token(game.moves()[tokens.size() - kConditions]));
    // No move can be left out of a long game, so those past the last place share it.
    for (std::vector<int32_t>& places = batch.columns[Places].ints; places.size() < tokens.size();)
      places.push_back(std::min(static_cast<int>(places.size()), places_ - 1));
    batch.sizes.sequence = std::ssize(tokens);
    batch.columns[AnswerToken].ints.push_back(kConditions + game.plies() - 1);
    append_moves(moves, White, batch);
  }

 private:
  int places_;
};

}  // namespace

std::unique_ptr<Encoder> make_gpt_encoder(const ModelSpec&) {
  return std::make_unique<GptEncoder>(false);
}

std::unique_ptr<Encoder> make_gpt_white_encoder(const ModelSpec&) {
  return std::make_unique<GptEncoder>(true);
}

std::unique_ptr<Encoder> make_gpt_moves_encoder(const ModelSpec& spec) {
  return std::make_unique<MovesEncoder>(spec.parts.get<GptSettings>().places);
}

}  // namespace hunch
