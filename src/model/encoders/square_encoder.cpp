#include "model/encoders/square_encoder.h"

#include <cmath>

#include "model/encoders/features.h"
#include "model/encoders/links.h"
#include "model/spec.h"
#include "model/think_time.h"

namespace hunch {
namespace {

/// The columns, in the order of inputs().
enum ColumnIndex : uint8_t {
  Pieces,
  SquareFeatures,
  HistoryPlanes,
  HistoryMarks,
  Globals,
  MoveFeatures,
  MovePaths,
  MoveFrom,
  MoveTo,
  MoveIndex,
  MoveTiming,
  MoveOwner,
  ExtraFeatures,
  Departures,
  Arrivals,
  Contacts,
  PositionMoves,
  ColumnCount
};

int policy_index(Move move) {
  if (move.promotion() == NoPiece) return move.from() * kMovesPerSquare + move.to();
  const int direction = file_of(move.to()) - file_of(move.from()) + 1;
  return move.from() * kMovesPerSquare + 64 + 4 * direction + move.promotion() - Knight;
}

class SquareEncoder : public Encoder {
 public:
  /// Finds the inputs' sizes by encoding a position.
  SquareEncoder(ModelSpec spec, bool chessbook)
      : spec_(std::move(spec)),
        chessbook_(chessbook),
        write_globals_(chessbook ? write_chessbook_globals : write_global_features) {
    constexpr int kAmpleSlots = 256;
    const Game game;
    const BoardView view(game);
    const MoveList moves(game.position());
    const auto motifs = find_motifs(view);
    Column scratch;
    FeatureWriter squares(scratch.ints, 64, kAmpleSlots);
    write_square_features(view, motifs, squares);
    if (spec_.square_features) squares_ = squares.layout();
    FeatureWriter described(scratch.ints, moves.size(), kAmpleSlots);
    write_move_features(view, motifs, moves, described);
    if (spec_.move_features) moves_ = described.layout();
    for (const std::string& name : spec_.extra_features)
      extras_.push_back(extra_features().at(name));
    FeatureWriter extra(scratch.ints, 64, kAmpleSlots);
    write_extra_features(view, extra);
    extra_ = extra.layout();
    write_globals_(view, {}, scratch.floats);
    globals_ = std::ssize(scratch.floats);
  }

  std::vector<InputSpec> inputs() const override {
    return {{"pieces", {Axis::Batch, 64, 1}, true, 13 * 64},
            {"square_features", {Axis::Batch, 64, squares_.slots}, true, squares_.vocabulary},
            {"history_planes",
             {Axis::Batch, 64, spec_.history_planes},
             true,
             12 * spec_.history_planes},
            {"history_marks", {Axis::Batch, 64, chessbook_ ? kHistoryMarks : 0}},
            {"globals", {Axis::Batch, globals_}},
            {"move_features", {Axis::Moves, moves_.slots}, true, moves_.vocabulary},
            {"move_paths", {Axis::Moves, 2}, true, 2 * 6 * 64},
            {"move_from", {Axis::Moves}, true},
            {"move_to", {Axis::Moves}, true},
            {"move_index", {Axis::Moves}, true},
            {"move_timing", {Axis::Moves, 3}},
            {"move_owner", {Axis::Moves}, true},
            {"extra_features", {Axis::Batch, 64, extra_.slots}, true, extra_.vocabulary},
            {"departures", {Axis::Batch, 64, spec_.move_messages ? kDepartureSlots : 0}, true},
            {"arrivals", {Axis::Batch, 64, spec_.move_messages ? kArrivalSlots : 0}, true},
            {"contacts", {Axis::Batch, 64, spec_.attack_messages > 0 ? kContactSlots : 0}, true},
            {"position_moves", {Axis::Batch, spec_.move_context ? kMoveSlots : 0}, true}};
  }

  Color point_of_view(Color mover) const override { return mover; }

  void append(const Game& game, const Context& context, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(ColumnCount);
    std::optional<Game> bare;
    if (!spec_.history) bare.emplace(game.position());
    const BoardView view(bare ? *bare : game);
    const auto motifs = find_motifs(view);
    append_squares(view, motifs, batch.columns);
    write_globals_(view, context, batch.columns[Globals].floats);
    append_moves(view, motifs, context, moves, static_cast<int32_t>(batch.sizes.batch),
                 batch.columns);
    append_links(view, moves, batch);
    ++batch.sizes.batch;
    batch.sizes.moves += moves.size();
  }

 private:
  std::optional<Motifs> find_motifs(const BoardView& view) const {
    return spec_.motifs ? std::optional<Motifs>(view) : std::nullopt;
  }

  void append_squares(const BoardView& view, const std::optional<Motifs>& motifs,
                      std::vector<Column>& columns) const {
    for (Square square = 0; square < 64; ++square) {
      const PieceType type = view.position.type_at(square);
      columns[Pieces].ints.push_back(
          (type == NoPiece ? 12 : view.position.color_at(square) * 6 + type) * 64 + square);
    }
    if (spec_.square_features) {
      FeatureWriter out(columns[SquareFeatures].ints, 64, squares_.slots);
      write_square_features(view, motifs, out);
    }
    if (spec_.history_planes > 0) {
      FeatureWriter out(columns[HistoryPlanes].ints, 64, spec_.history_planes);
      write_history_planes(view, spec_.history_planes, out);
    }
    if (chessbook_) write_history_marks(view, columns[HistoryMarks].floats);
    if (!extras_.empty()) {
      FeatureWriter out(columns[ExtraFeatures].ints, 64, extra_.slots);
      write_extra_features(view, out);
    }
  }

  void write_extra_features(const BoardView& view, FeatureWriter& out) const {
    for (Square square = 0; square < 64; ++square) {
      for (const SquareFeature feature : extras_) feature(view, square, out);
      out.end_row();
    }
  }

  void append_moves(const BoardView& view, const std::optional<Motifs>& motifs,
                    const Context& context, const MoveList& moves, int32_t owner,
                    std::vector<Column>& columns) const {
    if (spec_.move_features) {
      FeatureWriter out(columns[MoveFeatures].ints, moves.size(), moves_.slots);
      write_move_features(view, motifs, moves, out);
    }
    const double usual = usual_think_share(context);
    const std::array<float, 3> timing = {static_cast<float>(std::log(usual / (1 - usual))),
                                         std::log(static_cast<float>(moves.size())) - 3,
                                         moves.size() == 1 ? 1.0F : 0};
    for (const Move real : moves) {
      const Move move = real.relative_to(view.mover);
      const PieceType type = view.position.type_at(move.from());
      columns[MovePaths].ints.push_back(type * 64 + move.from());
      columns[MovePaths].ints.push_back((6 + type) * 64 + move.to());
      columns[MoveFrom].ints.push_back(owner * 64 + move.from());
      columns[MoveTo].ints.push_back(owner * 64 + move.to());
      columns[MoveIndex].ints.push_back(owner * 64 * kMovesPerSquare + policy_index(move));
      for (const float value : timing) columns[MoveTiming].floats.push_back(value);
      columns[MoveOwner].ints.push_back(owner);
    }
  }

  void append_links(const BoardView& view, const MoveList& moves, Batch& batch) const {
    const auto first = static_cast<int32_t>(batch.sizes.moves);
    if (spec_.move_messages) {
      list_departures(moves, view.mover, first, batch.columns[Departures].ints);
      list_arrivals(moves, view.mover, first, batch.columns[Arrivals].ints);
    }
    if (spec_.attack_messages > 0)
      list_contacts(view, static_cast<int32_t>(batch.sizes.batch), batch.columns[Contacts].ints);
    if (spec_.move_context) list_moves(moves, first, batch.columns[PositionMoves].ints);
  }

  ModelSpec spec_;
  bool chessbook_;
  decltype(&write_global_features) write_globals_;
  FeatureWriter::Layout squares_;
  FeatureWriter::Layout moves_;
  std::vector<SquareFeature> extras_;
  FeatureWriter::Layout extra_;
  int64_t globals_ = 0;
};

}  // namespace

Registry<SquareFeature>& extra_features() {
  static Registry<SquareFeature> all("feature", {});
  return all;
}

std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& spec) {
  return std::make_unique<SquareEncoder>(spec, false);
}

std::unique_ptr<Encoder> make_chessbook_encoder(const ModelSpec& spec) {
  return std::make_unique<SquareEncoder>(spec, true);
}

}  // namespace hunch
