#include "data/labelling/game_labeller.h"

#include <algorithm>

#include "data/labelling/endings.h"

namespace hunch {
namespace {

/// Plies that are searched in this order, with the engine's memory kept between them.
using PlyRun = std::vector<int>;

/// Going forward gives the better moves. But most games open as an earlier one did, and those
/// positions can be left out only if they come last, so the opening is a run that goes backward.
std::vector<PlyRun> split_into_runs(std::span<const int> plies, bool cold) {
  constexpr int kOpeningPlies = 12;
  // A run's first search has nothing to build on, which only a long run makes up for.
  constexpr size_t kShortestRun = 8;
  std::vector<PlyRun> runs;
  while (!plies.empty()) {
    size_t length = 1;
    while (length < plies.size() && plies[length] == plies[length - 1] + 1 &&
           plies[length] != kOpeningPlies) {
      ++length;
    }
    const auto stretch = plies.first(length);
    plies = plies.subspan(length);
    if (cold || length < kShortestRun) {
      for (const int ply : stretch) runs.push_back({ply});
    } else if (stretch.front() < kOpeningPlies) {
      runs.emplace_back(stretch.rbegin(), stretch.rend());
    } else {
      runs.emplace_back(stretch.begin(), stretch.end());
    }
  }
  return runs;
}

bool leaves_limit_open(const EngineSettings& engine) {
  return engine.nodes == kLabellersLimit && engine.depth == 0 && engine.movetime == 0;
}

EngineSettings for_cold_labels(EngineSettings engine) {
  if (engine.nodes == kLabellersLimit) engine.nodes = EngineSettings{}.nodes;
  engine.cache = "none";
  return engine;
}

/// Each takes about half the time of the default cold search; tools/bench_label.py compares them.
std::string default_warm_limit(const LabelSettings& settings) {
  // The glance at every move comes on top of these nodes.
  if (settings.top > 0) return "nodes 3500";
  if (settings.all_moves) return "nodes 4000";
  // A search that reaches this depth early has an easy position, or one that the last search saw.
  return "depth 9 nodes 4500";
}

/// The search found these moves to be no better than the worst that it kept, whatever they seem
/// at a glance. One that seems better has been refuted, so it is put clearly lower.
void add_glances(const Analysis& analysis, Label& label) {
  constexpr double kMarginCentipawns = 40;
  const auto merit = [](const ScoredMove& each) { return each.score.merit(); };
  LabelScore ceiling = std::ranges::min(label.moves, {}, merit).score;
  if (ceiling.mate == 0) ceiling.centipawns -= kMarginCentipawns;
  for (const auto& [move, score] : analysis.glances)
    label.moves.push_back(
        {move, std::ranges::min(LabelScore::of(score), ceiling, {}, &LabelScore::merit)});
}

Label label_from(const Analysis& analysis, int ply) {
  Label label{.ply = ply, .depth = analysis.depth};
  for (const auto& [move, score] : analysis.scores)
    label.moves.push_back({move, LabelScore::of(score)});
  add_glances(analysis, label);
  label.choose_best();
  return label;
}

}  // namespace

GameLabeller::GameLabeller(const LabelSettings& settings, const EngineSettings& engine)
    : settings_(settings),
      engines_(for_cold_labels(engine)),
      warm_limit_(leaves_limit_open(engine) ? default_warm_limit(settings) : engines_.limit()) {}

std::string GameLabeller::description() const {
  if (settings_.cold) return cold_description();
  if (warm_limit_ == engines_.limit()) return cold_description() + ", warm";
  return fmt::format("{} cold or {} warm", cold_description(), warm_limit_);
}

std::vector<Label> GameLabeller::label(const GameRecord& game, std::span<const int> plies,
                                       std::span<const int> wanted) {
  if (wanted.empty()) return {};
  Game replay(game.start);
  replay.follow(game.moves, plies.back());
  const auto position_at = [&](int ply) { return replay.position(replay.plies() - ply); };
  const auto is_wanted = [&](int ply) { return std::ranges::binary_search(wanted, ply); };

  std::vector<Label> labels;
  std::vector<int> unsolved;
  for (const int ply : plies) {
    auto solved = settings_.solve_endings ? solve_ending(position_at(ply)) : std::nullopt;
    if (!solved) {
      unsolved.push_back(ply);
    } else if (is_wanted(ply)) {
      solved->ply = ply;
      labels.push_back(std::move(*solved));
    }
  }

  const Breadth breadth{.all_moves = settings_.all_moves, .top = settings_.top};
  for (PlyRun& run : split_into_runs(unsolved, settings_.cold)) {
    // This is settled before the run is cut short, so that `wanted` has no say in it.
    const Memory memory = run.size() > 1 ? Memory::Warm : Memory::Cold;
    while (!run.empty() && !is_wanted(run.back())) run.pop_back();
    if (run.empty()) continue;
    std::vector<Position> positions(run.size(), game.start);
    std::ranges::transform(run, positions.begin(), position_at);
    const std::vector<Analysis> analyses =
        memory == Memory::Warm ? engines_.analyse_in_turn(positions, breadth, warm_limit_)
                               : std::vector{engines_.analyse(positions.front(), breadth)};
    for (size_t place = 0; place < run.size(); ++place) {
      if (is_wanted(run[place])) labels.push_back(label_from(analyses[place], run[place]));
    }
  }
  std::ranges::sort(labels, {}, &Label::ply);
  return labels;
}

}  // namespace hunch
