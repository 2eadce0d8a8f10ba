#include "eval/runner.h"

#include <deque>

#include "chess/movegen.h"
#include "data/formats/position_row.h"
#include "data/selection/game_sketch.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// A model gets about this many positions at a time.
constexpr size_t kPositionsPerJob = 256;

/// Runs `work` on runs of games, on many threads, and what it returns in order.
void for_each_run(const TestSet& set, int threads,
                  const std::function<Commit(std::span<const TestGame>)>& work) {
  Progress progress("measuring");
  const auto total = static_cast<double>(set.positions());
  // Jobs of about equal size keep a thread from waiting for its turn to commit.
  const uint64_t size = std::clamp<uint64_t>(set.positions() / threads, 1, kPositionsPerJob);
  size_t next = 0;
  uint64_t handed_out = 0;
  run_in_order(threads, [&]() -> Job {
    const size_t first = next;
    const uint64_t wanted = handed_out + size;
    while (next < set.games.size() && handed_out < wanted)
      handed_out += set.games[next++].plies.size();
    if (first == next) return {};
    return [&, games = std::span(set.games).subspan(first, next - first),
            done = handed_out]() -> Commit {
      return [&, done, commit = work(games)] {
        commit();
        progress.update(static_cast<double>(done) / total, with_commas(done) + " positions");
      };
    };
  });
}

/// Observes some games. It holds their moments back, so that each model predicts many at once.
class Observer {
 public:
  Observer(const Measurement& measurement, std::span<const TestGame> games, bool dumps)
      : measurement_(measurement), dumps_(dumps), by_game_(games.size()) {
    for (size_t number = 0; number < games.size(); ++number)
      for_each_moment(games[number], [&](const Moment& moment) { hold(number, moment); });
    observe_held();
  }

  const std::vector<std::vector<Observation>>& by_game() const { return by_game_; }
  const std::vector<Json>& rows() const { return rows_; }

 private:
  struct Held {
    size_t number;
    std::shared_ptr<const GameRecord> record;
    int ply;
    Game game;
    Context context;
    std::vector<Need> needs;
    std::vector<Prediction> predictions = {};
  };

  void hold(size_t number, const Moment& moment) {
    // Each has a copy of its game so far, which in a very long one adds up.
    constexpr int kMostPliesHeld = 100'000;
    const auto record = !held_.empty() && held_.back().number == number
                            ? held_.back().record
                            : std::make_shared<const GameRecord>(moment.record);
    held_.push_back(
        {number, record, moment.ply, moment.game, moment.context, measurement_.ask(moment)});
    plies_held_ += moment.ply;
    if (plies_held_ > kMostPliesHeld) observe_held();
  }

  void predict_held() {
    struct ModelQueries {
      std::vector<Query> queries;
      std::vector<Prediction*> places;
    };
    std::map<const Predictor*, ModelQueries> by_model;
    for (Held& held : held_) {
      held.predictions.resize(held.needs.size());
      for (size_t i = 0; i < held.needs.size(); ++i) {
        const Need& need = held.needs[i];
        ModelQueries& batch = by_model[need.model];
        batch.queries.push_back(
            {need.game ? &*need.game : &held.game, need.context, need.for_play});
        batch.places.push_back(&held.predictions[i]);
      }
    }
    for (const auto& [model, batch] : by_model) {
      std::vector<Prediction> predictions(batch.queries.size());
      model->predict(batch.queries, predictions);
      for (size_t i = 0; i < predictions.size(); ++i) *batch.places[i] = std::move(predictions[i]);
    }
  }

  void observe_held() {
    predict_held();
    for (const Held& held : held_) {
      const Moment moment = {*held.record, held.ply, held.game, held.context};
      for (Observation& observation : measurement_.observe(moment, held.predictions)) {
        if (dumps_) rows_.push_back(row_of(moment, observation));
        by_game_[held.number].push_back(std::move(observation));
      }
    }
    held_.clear();
    plies_held_ = 0;
  }

  Json row_of(const Moment& moment, const Observation& observation) const {
    Json row = position_row(moment.record, moment.ply, moment.game.position());
    row["model"] = measurement_.subjects[observation.subject].name;
    for (size_t i = 0; i < measurement_.columns.size(); ++i)
      row[measurement_.columns[i]] = observation.values[i];
    row.update(observation.details);
    return row;
  }

  const Measurement& measurement_;
  bool dumps_;
  std::deque<Held> held_;
  int plies_held_ = 0;
  std::vector<std::vector<Observation>> by_game_;
  std::vector<Json> rows_;
};

}  // namespace

void for_each_game(const TestSet& set, int threads,
                   const std::function<Commit(const TestGame&)>& work) {
  for_each_run(set, threads, [&](std::span<const TestGame> games) -> Commit {
    std::vector<Commit> commits;
    for (const TestGame& game : games) commits.push_back(work(game));
    return [all = std::move(commits)] {
      for (const Commit& commit : all) commit();
    };
  });
}

void for_each_moment(const TestGame& game, const std::function<void(const Moment&)>& visit) {
  GameRecord record;
  game.decode(record);
  Game replay(record.start);
  for (const int ply : game.plies) {
    replay.follow(record.moves, ply);
    if (ply < record.info.plies ? !replay.position().is_legal(record.moves[ply])
                                : MoveList(replay.position()).empty())
      fail("the dataset holds an illegal move");
    visit({record, ply, replay, record.context(ply)});
  }
}

Tally run_measurement(const Measurement& measurement, const TestSet& set, int threads,
                      RowWriter* dump) {
  Tally tally(measurement.subjects.size(), measurement.columns.size(),
              measurement.one_outcome_a_game);
  bool observed = false;
  for_each_run(set, threads, [&](std::span<const TestGame> games) -> Commit {
    return [&, observer = std::make_shared<const Observer>(measurement, games, dump != nullptr)] {
      for (const std::vector<Observation>& observations : observer->by_game()) {
        observed = observed || !observations.empty();
        tally.add_game(observations);
      }
      if (dump != nullptr) dump->add(observer->rows());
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
