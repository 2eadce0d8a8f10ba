#include "eval/matches/match.h"

#include <mutex>
#include <set>

#include "chess/movegen.h"
#include "util/hash.h"
#include "util/progress.h"

namespace hunch {

Contestant model_contestant(const Predictor& model, const Context& context,
                            const Sampling& sampling) {
  return {model.name(),
          [&model, context, sampling](const Game& game, Random& random) {
            const Prediction prediction = model.predict(game, context);
            return sample_move(prediction, sampling, random).move;
          },
          std::nullopt, report_policy(model.move_policy(), sampling)};
}

Contestant engine_contestant(EnginePool& engine, std::optional<int> elo) {
  return {engine.description() + (elo ? fmt::format(", UCI_Elo {}", *elo) : ""),
          [&engine, elo](const Game& game, Random&) { return engine.play(game, elo); }, elo};
}

Contestant random_contestant() {
  return {"random", [](const Game& game, Random& random) {
            const MoveList moves(game.position());
            return moves[random.below(moves.size())];
          }};
}

MatchResult play_match(const Contestant& player, const Contestant& opponent, const MatchPlan& plan,
                       const std::function<void(std::string_view)>& record) {
  MatchResult result{opponent.name, opponent.elo, opponent.policy};
  Progress progress("playing " + opponent.name);
  std::mutex mutex;
  std::map<size_t, std::string> unwritten;
  size_t written = 0;
  std::set<uint64_t> seen;
  ThreadPool(plan.threads).for_each(plan.games, [&](size_t number) {
    const Openings& openings = plan.openings;
    Game game = openings.games[(openings.paired ? number / 2 : number) % openings.games.size()];
    const Color side = openings.paired ? kColors[number % 2] : game.position().turn();
    Random random(plan.seed, number);
    while (!game.outcome(true))
      game.play((game.position().turn() == side ? player : opponent).move(game, random));

    const Outcome outcome = *game.outcome(true);
    std::string pgn = write_pgn(game,
                                {{"Event", "Hunch match"},
                                 {"Site", "?"},
                                 {"Date", "????.??.??"},
                                 {"Round", std::to_string(number + 1)},
                                 {"White", (side == White ? player : opponent).name},
                                 {"Black", (side == White ? opponent : player).name}},
                                outcome.result);

    const std::scoped_lock lock(mutex);
    ++(outcome.result == Result::Draw    ? result.draws
       : outcome.result == win_for(side) ? result.wins
                                         : result.losses);
    ++result.endings[std::string(to_string(outcome.ending))];
    const auto moves = std::as_bytes(game.moves());
    const uint64_t key = hash_bytes({reinterpret_cast<const char*>(moves.data()), moves.size()},
                                    hash_bytes(game.start().fen(), side));
    if (!seen.insert(key).second) ++result.repeated;
    unwritten[number] = std::move(pgn);
    for (; unwritten.contains(written); ++written)
      record(unwritten.extract(written).mapped() + '\n');
    progress.update(static_cast<double>(result.games()) / plan.games,
                    fmt::format("+{} ={} -{}", result.wins, result.draws, result.losses));
  });
  return result;
}

}  // namespace hunch
