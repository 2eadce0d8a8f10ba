#include "eval/runner.h"

#include "chess/movegen.h"
#include "chess/notation.h"
#include "data/selection/game_sketch.h"
#include "data/store/game_codec.h"
#include "util/progress.h"

namespace hunch {
namespace {

std::string dump_line(const Measurement& measurement, size_t game, const Moment& moment,
                      const Observation& observation) {
  Json line = {
      {"game", game},
      {"ply", moment.ply},
      {"fen", moment.game.position().fen()},
      {"played", moment.ply < moment.record.info.plies ? Json(to_uci(moment.played())) : Json()},
      {"elo", moment.context.elo ? Json(*moment.context.elo) : Json()},
      {"clock", moment.context.clock ? Json(*moment.context.clock) : Json()},
      {"speed", kSpeedNames[static_cast<size_t>(moment.record.info.speed)]},
      {"model", measurement.subjects[observation.subject].name}};
  for (size_t i = 0; i < measurement.columns.size(); ++i)
    line[measurement.columns[i]] = observation.values[i];
  return to_text(line) + '\n';
}

}  // namespace

void for_each_game(const TestSet& set, int threads,
                   const std::function<Commit(size_t, const TestGame&)>& work) {
  // Jobs of about equal size keep a thread from waiting for its turn to commit.
  constexpr size_t kPositionsPerJob = 200;
  Progress progress("measuring");
  const auto total = static_cast<double>(set.positions());
  size_t next = 0;
  uint64_t handed_out = 0;
  run_in_order(threads, [&]() -> Job {
    const size_t first = next;
    const uint64_t wanted = handed_out + kPositionsPerJob;
    while (next < set.games.size() && handed_out < wanted)
      handed_out += set.games[next++].plies.size();
    if (first == next) return {};
    return [&, first, end = next, done = handed_out]() -> Commit {
      std::vector<Commit> commits;
      for (size_t game = first; game < end; ++game) commits.push_back(work(game, set.games[game]));
      return [&, done, all = std::move(commits)] {
        for (const Commit& commit : all) commit();
        progress.update(static_cast<double>(done) / total, with_commas(done) + " positions");
      };
    };
  });
}

void for_each_moment(const TestGame& game, const std::function<void(const Moment&)>& visit) {
  GameRecord record;
  decode_game(game.record, record);
  Game replay(record.start);
  for (const int ply : game.plies) {
    replay.follow(record.moves, ply);
    if (ply < record.info.plies ? !replay.position().is_legal(record.moves[ply])
                                : MoveList(replay.position()).empty())
      fail("the dataset holds an illegal move");
    visit({record, ply, replay, record.context(ply)});
  }
}

Tally run_measurement(const Measurement& measurement, const TestSet& set, int threads, File* dump) {
  Tally tally;
  bool observed = false;
  for_each_game(set, threads, [&](size_t number, const TestGame& game) -> Commit {
    std::vector<Observation> observations;
    std::string lines;
    for_each_moment(game, [&](const Moment& moment) {
      for (Observation& observation : measurement.observe(moment)) {
        if (dump != nullptr) lines += dump_line(measurement, number, moment, observation);
        observations.push_back(std::move(observation));
      }
    });
    return [&, all = std::move(observations), text = std::move(lines)] {
      observed = observed || !all.empty();
      tally.add_game(all);
      if (dump != nullptr) dump->write(text);
    };
  });
  if (!observed) fail("there is nothing to measure: this needs {}", measurement.needs);
  return tally;
}

double training_overlap(const Predictor& predictor, const TestSet& set) {
  double most = 0;
  for (const std::string& sketch : predictor.game_sketches())
    most = std::max(most, share_in_sketch(sketch, set));
  return most;
}

}  // namespace hunch
