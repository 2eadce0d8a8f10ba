#include "families/maia/encoders.h"

#include <algorithm>

#include "families/maia/networks.h"

namespace hunch {
namespace {

/// `move` is from the mover's side, with castling as the king taking its rook.
int lc0_policy_plane(Move move) {
  using Step = std::pair<int, int>;
  constexpr std::array<Step, 8> kLines = {
      {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};
  constexpr std::array<Step, 8> kJumps = {
      {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};
  const int files = file_of(move.to()) - file_of(move.from());
  const int ranks = rank_of(move.to()) - rank_of(move.from());
  if (const PieceType type = move.promotion(); type != NoPiece && type != Knight)
    return 64 + 3 * (files + 1) + (type == Rook ? 0 : type == Bishop ? 1 : 2);
  if (std::abs(files * ranks) == 2)
    return 56 + static_cast<int>(std::ranges::find(kJumps, Step{files, ranks}) - kJumps.begin());
  const int steps = distance(move.from(), move.to());
  const auto line = std::ranges::find(kLines, Step{files / steps, ranks / steps}) - kLines.begin();
  return 7 * static_cast<int>(line) + steps - 1;
}

bool had_occurred(const Game& game, int ago) {
  const Position& position = game.position(ago);
  const int last = std::min(game.plies(), ago + position.halfmove_clock());
  for (int earlier = ago + 2; earlier <= last; earlier += 2) {
    if (game.position(earlier).repeats(position)) return true;
  }
  return false;
}

class Maia1Encoder : public Encoder {
 public:
  std::vector<InputSpec> inputs() const override {
    return {{"planes", {Axis::Batch, 64, kLc0Planes}},
            {"move_index", {Axis::Moves}, true},
            {"move_owner", {Axis::Moves}, true}};
  }

  Color point_of_view(Color mover) const override { return mover; }

  void build(Graph& graph, const ModelSpec& spec) const override { build_maia1(graph, spec); }

  void append(const Game& game, const Context&, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(3);
    const Position& position = game.position();
    append_planes(game, batch.columns[0].floats);
    const auto owner = static_cast<int32_t>(batch.sizes.batch++);
    for (const Move real : moves) {
      const Move move =
          (position.is_castling(real) ? Move(real.from(), castling_rook(real.to())) : real)
              .relative_to(position.turn());
      batch.columns[1].ints.push_back((owner * 64 + move.from()) * kLc0PolicyPlanes +
                                      lc0_policy_plane(move));
      batch.columns[2].ints.push_back(owner);
    }
    batch.sizes.moves += moves.size();
  }

 private:
  static void append_planes(const Game& game, std::vector<float>& out) {
    const Position& now = game.position();
    const Color us = now.turn();
    out.resize(out.size() + 64 * kLc0Planes);
    float* planes = out.data() + out.size() - 64 * kLc0Planes;
    const auto fill = [&](int plane, int value) {
      for (Square square = 0; square < 64; ++square)
        planes[square * kLc0Planes + plane] = static_cast<float>(value);
    };
    for (int ago = 0; ago <= std::min(7, game.plies()); ++ago) {
      const Position& past = game.position(ago);
      for (const Square square : Squares(past.occupied())) {
        const int piece = (past.color_at(square) == us ? 0 : 6) + past.type_at(square);
        planes[relative_square(us, square) * kLc0Planes + 13 * ago + piece] = 1;
      }
      if (had_occurred(game, ago)) fill(13 * ago + 12, 1);
    }
    int plane = 104;
    for (const Square rook : {0, 7, 56, 63})
      fill(plane++, has(now.castling_rooks(), relative_square(us, rook)) ? 1 : 0);
    fill(108, us == Black ? 1 : 0);
    fill(109, now.halfmove_clock());
    fill(111, 1);
  }
};

class Maia3Encoder : public Encoder {
 public:
  explicit Maia3Encoder(int boards) : boards_(boards) {}

  std::vector<InputSpec> inputs() const override {
    return {{"boards", {Axis::Batch, 64, boards_}, true, 12 * boards_},
            {"ratings", {Axis::Batch, 2, 2}},
            {"move_pair", {Axis::Moves}, true},
            {"move_promotion", {Axis::Moves}, true},
            {"move_promotes", {Axis::Moves, 1}},
            {"move_owner", {Axis::Moves}, true}};
  }

  Color point_of_view(Color mover) const override { return mover; }

  void build(Graph& graph, const ModelSpec& spec) const override { build_maia3(graph, spec); }

  void append(const Game& game, const Context& context, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(ColumnCount);
    for (Square square = 0; square < 64; ++square) {
      // Oldest first, and each board from the side of its own mover.
      for (int board = 0; board < boards_; ++board) {
        const Position& past = game.position(std::min(boards_ - 1 - board, game.plies()));
        const Square real = relative_square(past.turn(), square);
        const int piece = (past.color_at(real) == past.turn() ? 0 : 6) + past.type_at(real);
        batch.columns[Boards].ints.push_back(has(past.occupied(), real) ? 12 * board + piece : -1);
      }
    }
    for (const auto& elo : {context.elo, context.opponent_elo}) {
      const float share = static_cast<float>(std::clamp(elo.value_or(kDefaultElo), 0, 5000)) / 5000;
      batch.columns[Ratings].floats.push_back(share);
      batch.columns[Ratings].floats.push_back(1 - share);
    }
    const auto owner = static_cast<int32_t>(batch.sizes.batch++);
    for (const Move real : moves) {
      const Move move = real.relative_to(game.position().turn());
      const bool promotes = move.promotion() != NoPiece;
      batch.columns[MovePair].ints.push_back((owner * 64 + move.from()) * 64 + move.to());
      batch.columns[MovePromotion].ints.push_back((owner * 64 + move.to()) * 4 +
                                                  (promotes ? Queen - move.promotion() : 0));
      batch.columns[MovePromotes].floats.push_back(promotes ? 1 : 0);
      batch.columns[MoveOwner].ints.push_back(owner);
    }
    batch.sizes.moves += moves.size();
  }

 private:
  enum ColumnIndex : uint8_t {
    Boards,
    Ratings,
    MovePair,
    MovePromotion,
    MovePromotes,
    MoveOwner,
    ColumnCount
  };

  int boards_;
};

}  // namespace

std::unique_ptr<Encoder> make_maia1_encoder(const ModelSpec&) {
  return std::make_unique<Maia1Encoder>();
}

std::unique_ptr<Encoder> make_maia3_encoder(const ModelSpec& spec) {
  return std::make_unique<Maia3Encoder>(1 + spec.history_planes);
}

}  // namespace hunch
