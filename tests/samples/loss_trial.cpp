#include "samples/loss_trial.h"

#include "chess/notation.h"
#include "samples/games.h"
#include "samples/networks.h"

namespace hunch {

std::vector<ModelSpec> specs_with_every_loss() {
  const ModelSpec small = {.width = 8, .depth = 1, .heads = 2, .policy_width = 8};
  const ModelSpec tokens = spec_with({"square_bias=false", "result_head=false"}, small);
  return {
      spec_with({"time_head=true", "action_values=direct", "side_heads=engine"}, small),
      spec_with({"plan_moves=2", "line_plies=2"}, small),
      spec_with({"encoder=chessbook", "policy=squares", "future_plies=3"}, small),
      spec_with({"encoder=board", "policy=from_to"}, tokens),
      spec_with({"encoder=board", "policy=pooled", "value_head=true"}, tokens),
      spec_with({"encoder=gpt", "policy=vocabulary", "side_heads=legal"}, tokens),
      spec_with({"encoder=fen", "policy=none", "action_values=bins", "win_bins=11", "mate_bins=5"},
                tokens)};
}

Game LossTrial::game_at(int position) const {
  Game game;
  for (int ply = 0; ply < kPlies[position]; ++ply) game.play(record.moves[ply]);
  return game;
}

LossTrial::LossTrial(const ModelSpec& spec, const LossSettings& settings)
    : encoder(make_encoder(spec)),
      objective(spec, settings, *encoder),
      weights(noisy_weights(objective.graph, 1)) {
  const Game whole = game_of("e4 e5 Nf3 Nc6 Bb5");
  record.moves.assign(whole.moves().begin(), whole.moves().end());
  record.info.plies = whole.plies();
  record.info.result = Result::WhiteWins;

  const auto move = [&](int position, const char* san) {
    return parse_move(game_at(position).position(), san);
  };
  record.labels = {
      {.ply = 1,
       .moves = {{move(2, "e5"), {30}}, {move(2, "c5"), {-20}}, {move(2, "f6"), {.mate = -4}}}},
      {.ply = 2}};
  for (const Move each : MoveList(game_at(3).position()))
    record.labels[1].moves.push_back({each,
                                      {each == move(3, "Nf3")  ? 100.0
                                       : each == move(3, "d4") ? 50
                                                               : -2000}});
  for (Label& label : record.labels) label.choose_best();

  std::vector<Column> targets(objective.targets.size());
  const auto append = [&](int position, const MoveList& moves) {
    const Game game = game_at(position);
    const int ply = kPlies[position];
    const Label* label = position < 2 ? nullptr : record.label_at(ply);
    const TrainingPosition example = {record,
                                      ply,
                                      game,
                                      moves,
                                      encoder->point_of_view(game.position().turn()),
                                      label,
                                      encoder->row_per_move() ? moves[0]
                                      : label == nullptr      ? record.moves[ply]
                                                              : label->best,
                                      position == 1 ? std::optional(kThinkShare) : std::nullopt,
                                      static_cast<int32_t>(batch.sizes.batch),
                                      static_cast<int32_t>(batch.sizes.moves)};
    for (size_t i = 0; i < targets.size(); ++i) objective.targets[i].append(example, targets[i]);
    encoder->append(game, {.elo = 1500, .clock = 100}, moves, batch);
  };
  if (encoder->row_per_move()) {
    for (const ScoredMove& scored : record.labels[0].moves) append(2, MoveList(scored.move));
  } else {
    for (int position = 0; position < 4; ++position)
      append(position, MoveList(game_at(position).position()));
  }
  std::ranges::move(targets, std::back_inserter(batch.columns));
}

}  // namespace hunch
