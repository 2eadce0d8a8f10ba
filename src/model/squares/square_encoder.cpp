#include "model/squares/square_encoder.h"

#include <cmath>

#include "model/family.h"
#include "model/layers.h"
#include "model/squares/features.h"
#include "model/squares/links.h"
#include "model/squares/settings.h"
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

/// Adds to each square what the legal moves from it and to it would do.
Value add_move_messages(Graph& graph, const ModelSpec& spec, Value x) {
  const Value moves = graph.activate(
      embedding(graph, "embed.moves", "move_features", spec.width, 0.1F), Activation::Relu);
  for (const std::string end : {"departures", "arrivals"}) {
    const Value messages = dense(graph, "embed." + end, moves, spec.width, Role::Residual, false);
    x = graph.add(x, graph.embed(messages, graph.input(end)));
  }
  return x;
}

class SquareEncoder : public Encoder {
 public:
  /// Finds the inputs' sizes by encoding a position.
  SquareEncoder(const ModelSpec& spec, SquareExtras extras)
      : settings_(spec.parts.get<SquareSettings>()),
        history_planes_(spec.history_planes),
        family_(std::move(extras)) {
    constexpr int kAmpleSlots = 256;
    const Game game;
    const BoardView view(game);
    const MoveList moves(game.position());
    const auto motifs = find_motifs(view);
    Column scratch;
    FeatureWriter squares(scratch.ints, 64, kAmpleSlots);
    write_square_features(view, motifs, squares);
    if (settings_.square_features) squares_ = squares.layout();
    FeatureWriter described(scratch.ints, moves.size(), kAmpleSlots);
    write_move_features(view, motifs, moves, described);
    if (settings_.move_features) moves_ = described.layout();
    for (const std::string& name : settings_.extra_features)
      extras_.push_back(extra_features().at(name));
    FeatureWriter extra(scratch.ints, 64, kAmpleSlots);
    write_extra_features(view, extra);
    extra_ = extra.layout();
    family_.write_globals(view, {}, scratch.floats);
    globals_ = std::ssize(scratch.floats);
  }

  std::vector<InputSpec> inputs() const override {
    std::vector<InputSpec> all = {
        {"pieces", {Axis::Batch, 64, 1}, true, 13 * 64},
        {"square_features", {Axis::Batch, 64, squares_.slots}, true, squares_.vocabulary},
        {"history_planes", {Axis::Batch, 64, history_planes_}, true, 12 * history_planes_},
        {"history_marks", {Axis::Batch, 64, family_.marks}},
        {"globals", {Axis::Batch, globals_}},
        {"move_features", {Axis::Moves, moves_.slots}, true, moves_.vocabulary},
        {"move_paths", {Axis::Moves, 2}, true, 2 * 6 * 64},
        {"move_from", {Axis::Moves}, true},
        {"move_to", {Axis::Moves}, true},
        {"move_index", {Axis::Moves}, true},
        {"move_timing", {Axis::Moves, 3}},
        {"move_owner", {Axis::Moves}, true},
        {"extra_features", {Axis::Batch, 64, extra_.slots}, true, extra_.vocabulary},
        {"departures", {Axis::Batch, 64, settings_.move_messages ? kDepartureSlots : 0}, true},
        {"arrivals", {Axis::Batch, 64, settings_.move_messages ? kArrivalSlots : 0}, true},
        {"contacts", {Axis::Batch, 64, settings_.attack_messages > 0 ? kContactSlots : 0}, true},
        {"position_moves", {Axis::Batch, settings_.move_context ? kMoveSlots : 0}, true}};
    all.insert(all.end(), family_.inputs.begin(), family_.inputs.end());
    return all;
  }

  Color point_of_view(Color mover) const override { return mover; }

  void append(const Game& game, const Context& context, const MoveList& moves,
              Batch& batch) const override {
    batch.columns.resize(ColumnCount + family_.inputs.size());
    std::optional<Game> bare;
    if (!settings_.history) bare.emplace(game.position());
    const BoardView view(bare ? *bare : game);
    const auto motifs = find_motifs(view);
    append_squares(view, motifs, batch.columns);
    family_.write_globals(view, context, batch.columns[Globals].floats);
    append_moves(view, motifs, context, moves, static_cast<int32_t>(batch.sizes.batch),
                 batch.columns);
    append_links(view, moves, batch);
    if (family_.write_inputs != nullptr)
      family_.write_inputs(view, moves, std::span(batch.columns).subspan(ColumnCount), batch.sizes);
    ++batch.sizes.batch;
    batch.sizes.moves += moves.size();
  }

  Stream embed(Graph& graph, const ModelSpec& spec) const override {
    const Value condition = graph.activate(
        dense(graph, "embed.globals", graph.input("globals"), spec.width, Role::Input),
        Activation::Silu);
    Value x = embedding(graph, "embed.pieces", "pieces", spec.width, 0.1F);
    if (settings_.square_features)
      x = graph.add(x, embedding(graph, "embed.squares", "square_features", spec.width, 0.1F));
    if (!extras_.empty())
      x = graph.add(x, embedding(graph, "embed.extra", "extra_features", spec.width, 0.1F));
    if (history_planes_ > 0)
      x = graph.add(x, embedding(graph, "embed.history", "history_planes", spec.width, 0.03F));
    if (family_.marks > 0) {
      x = graph.add(x, dense(graph, "embed.marks", graph.input("history_marks"), spec.width,
                             Role::Input, false));
    }
    if (settings_.move_messages && settings_.move_features) x = add_move_messages(graph, spec, x);
    return {x, condition};
  }

 private:
  std::optional<Motifs> find_motifs(const BoardView& view) const {
    return settings_.motifs ? std::optional<Motifs>(view) : std::nullopt;
  }

  void append_squares(const BoardView& view, const std::optional<Motifs>& motifs,
                      std::vector<Column>& columns) const {
    for (Square square = 0; square < 64; ++square) {
      const PieceType type = view.position.type_at(square);
      columns[Pieces].ints.push_back(
          (type == NoPiece ? 12 : view.position.color_at(square) * 6 + type) * 64 + square);
    }
    if (settings_.square_features) {
      FeatureWriter out(columns[SquareFeatures].ints, 64, squares_.slots);
      write_square_features(view, motifs, out);
    }
    if (history_planes_ > 0) {
      FeatureWriter out(columns[HistoryPlanes].ints, 64, history_planes_);
      write_history_planes(view, history_planes_, out);
    }
    if (family_.marks > 0) family_.write_marks(view, columns[HistoryMarks].floats);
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
    if (settings_.move_features) {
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
    if (settings_.move_messages) {
      list_departures(moves, view.mover, first, batch.columns[Departures].ints);
      list_arrivals(moves, view.mover, first, batch.columns[Arrivals].ints);
    }
    if (settings_.attack_messages > 0)
      list_contacts(view, static_cast<int32_t>(batch.sizes.batch), batch.columns[Contacts].ints);
    if (settings_.move_context) list_moves(moves, first, batch.columns[PositionMoves].ints);
  }

  SquareSettings settings_;
  int history_planes_;
  SquareExtras family_;
  FeatureWriter::Layout squares_;
  FeatureWriter::Layout moves_;
  std::vector<SquareFeature> extras_;
  FeatureWriter::Layout extra_;
  int64_t globals_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> make_square_encoder(const ModelSpec& spec, const SquareExtras& extras) {
  return std::make_unique<SquareEncoder>(spec, extras);
}

void write_bins(std::optional<double> value, double low, double high, int bins,
                std::vector<float>& out) {
  const double place =
      (std::clamp(value.value_or(low), low, high) - low) / (high - low) * (bins - 1);
  for (int bin = 0; bin < bins; ++bin) {
    const auto offset = static_cast<float>(place - bin);
    // Far bins are set to zero, which keeps denormal numbers out of the network.
    out.push_back(value && std::abs(offset) < 4 ? std::exp(-0.5F * offset * offset) : 0);
  }
  out.push_back(value ? 0 : 1);
}

void write_value(double value, std::vector<float>& out) {
  out.push_back(static_cast<float>(std::clamp(value, -2.0, 2.0)));
}

}  // namespace hunch
