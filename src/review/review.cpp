#include "review/review.h"

#include <algorithm>

#include "chess/movegen.h"
#include "predict/fields.h"
#include "predict/protocol.h"
#include "review/insight_json.h"
#include "review/peer_comparison.h"
#include "review/summary.h"
#include "review/time_use.h"

namespace hunch {
namespace {

constexpr size_t kLessonsForEachSide = 3;
/// Tags are capped, since adding a key to a JSON object takes time linear in its size.
constexpr size_t kMostTags = 200;

/// A move scores high if it is costly, and players a little stronger play a better one in its
/// place.
double worth_studying(const Insight& before, const Verdict& verdict) {
  constexpr double kRarer = 0.85;
  const Candidate& played = *before.candidate(verdict.move);
  // A share too small to be written cannot be seen to fall.
  const bool avoided = played.p_stronger < std::min(0.5, kRarer * played.p) &&
                       rounded(played.p_stronger) < rounded(played.p);
  if (verdict.judgement < Judgement::Mistake || !avoided) return 0;
  return verdict.loss * (1 - played.p_stronger) * (0.25 + before.candidates[0].p_stronger);
}

/// The %eval of each position, for the side to move. Those that Hunch wrote itself may be a glance,
/// or a model's guess.
std::vector<std::optional<Score>> scores_in(const PgnGame& game) {
  std::vector<std::optional<Score>> scores(game.moves.size() + 1);
  if (game.tag("Annotator").starts_with("Hunch")) return scores;
  Color turn = game.start.turn();
  for (size_t ply = 0; ply < game.moves.size(); ++ply) {
    turn = ~turn;
    const auto& eval = game.moves[ply].eval;
    if (eval && (!eval->mate || eval->value != 0))
      scores[ply + 1] = Score{turn == White ? eval->value : -eval->value, eval->mate};
  }
  return scores;
}

}  // namespace

GameReview::GameReview(const Reviewer& reviewer, PgnGame game, const GivenRatings& ratings)
    : human_(reviewer.human),
      pgn_(std::move(game)),
      record_(to_record(pgn_)),
      given_(ratings),
      plies_(pgn_.moves.size()),
      habits_(plies_ + 1),
      searches_(reviewer.judge),
      scores_(game_at(plies_), scores_in(pgn_)) {
  std::vector<Sweep> sweeps(plies_ + 1);
  reviewer.for_each(plies_ + 1, [&](size_t ply) {
    sweeps[ply] = sweep_ratings(human_, game_at(ply), context_at(ply));
  });
  settle_ratings(sweeps);
  reviewer.for_each(plies_ + 1, [&](size_t ply) {
    habits_[ply] = find_habits(human_, game_at(ply), context_at(ply), sweeps[ply], ply == plies_);
  });
}

Game GameReview::game_at(size_t ply) const {
  Game game(record_.start);
  game.follow(record_.moves, static_cast<int>(ply));
  return game;
}

void GameReview::settle_ratings(std::span<const Sweep> sweeps) {
  std::array<ByRating, 2> log_likelihood{};
  Position position = record_.start;
  for (size_t ply = 0; ply < plies_; ++ply) {
    const ByRating& p = sweeps[ply][MoveList(position).index_of(record_.moves[ply])];
    // This floor keeps one slip of the mouse from deciding the estimate.
    constexpr double kSlip = 1e-3;
    for (size_t rung = 0; rung < p.size(); ++rung)
      log_likelihood[position.turn()][rung] += std::log(p[rung] + kSlip);
    position.play(record_.moves[ply]);
  }
  for (const Color color : kColors) {
    estimates_[color] = estimate_rating(log_likelihood[color]);
    const auto in_file = rating_in(pgn_, color);
    record_.info.elo[color] =
        given_[color].value_or(in_file ? in_file->lichess : estimates_[color].elo);
  }
}

bool GameReview::advance(const ForEach& for_each, double budget) {
  for (gather(); !finished_ && budget > 0; gather()) {
    // The first glances are all needed, before there is anything to show.
    const double spent = searches_.ask(for_each, scores_.has_scores() ? budget : HUGE_VAL);
    if (spent == 0) break;
    budget -= spent;
  }
  return scores_.has_scores();
}

/// The marks come first, and the other moves of each position after them.
void GameReview::gather() {
  const bool marked = scores_.settle(searches_);
  if (!scores_.has_scores()) return;
  insights_.clear();
  for (size_t ply = 0; ply <= plies_; ++ply) {
    Insight& insight = insights_.emplace_back(habits_[ply], scores_.line(ply));
    if (ply < plies_) insight.add_played(scores_.line_of_move(ply));
  }
  verdicts_.clear();
  for (size_t ply = 0; ply < plies_; ++ply) {
    const Insight& before = insights_[ply];
    const Insight& after = insights_[ply + 1];
    verdicts_.push_back(make_verdict(before, record_.moves[ply], after, scores_.judgement(ply)));
    if (marked || verdicts_[ply].judgement != Judgement::None)
      explain(verdicts_[ply], before, after, searches_.judge().is_engine());
  }

  if (!marked) searches_.make_spare_from_here();
  const std::vector<size_t> close = marked ? worth_a_close_look() : std::vector<size_t>();
  double complete = 0;
  for (size_t ply = 0; ply <= plies_; ++ply) {
    const bool costly = ply < plies_ && verdicts_[ply].judgement >= Judgement::Mistake;
    if (!marked && (costly || !scores_.is_settled(std::min(ply, plies_ - 1)))) continue;
    if (insights_[ply].add_alternatives(searches_, scores_.part(ply),
                                        std::ranges::count(close, ply) > 0) &&
        add_peer_errors(ply))
      ++complete;
  }
  const double share_complete = complete / static_cast<double>(plies_ + 1);
  finished_ = marked && share_complete == 1;
  progress_ =
      std::max(progress_, 0.6 * std::pow(scores_.share_settled(), 4) + 0.39 * share_complete);
}

bool GameReview::add_peer_errors(size_t ply) {
  if (ply == plies_ || !searches_.judge().is_engine()) return true;
  auto errors = find_peer_errors(insights_[ply], verdicts_[ply], searches_, scores_.part(ply));
  peer_errors_.resize(plies_);
  if (errors) peer_errors_[ply] = *errors;
  return errors.has_value();
}

Json GameReview::to_json() const {
  Json positions = Json::array();
  for (const Insight& insight : insights_) positions.push_back(write_insight(insight));
  Json moves = Json::array();
  Stage stage = Stage::Opening;
  for (size_t ply = 0; ply < plies_; ++ply) {
    stage = stage_of(habits_[ply].position, stage);
    moves.push_back(write_verdict(insights_[ply], verdicts_[ply], insights_[ply + 1]));
    moves.back()["stage"] = kStageNames[static_cast<size_t>(stage)];
    moves.back().update(write_time_use(pgn_, record_, ply, habits_[ply], verdicts_[ply].judgement));
  }
  Json tags = Json::object();
  for (const auto& [name, value] : pgn_.tags) {
    if (tags.size() < kMostTags) tags[name] = value;
  }
  const auto& control = record_.info.time_control;
  Json json = {{"tags", std::move(tags)},
               {"result", to_string(pgn_.result)},
               {"time_control", control ? Json(control->to_string()) : Json()},
               {"has_clocks", record_.info.has_clocks},
               {"opening", write_opening(game_at(plies_))},
               {"judge", write_judge(searches_.judge(), scores_.is_firm())},
               {"scores_from_file", scores_.has_given_scores()},
               {"ratings", kLadder}};
  json.update(write_identity(human_));
  for (const Color color : kColors) json[kColorKeys[color]] = write_player(color, moves);
  if (!record_.warnings.empty()) json["warnings"] = record_.warnings;
  if (!finished_) json["progress"] = rounded(progress_);
  json["lessons"] = finished_ ? lessons() : std::vector<size_t>();
  json["moves"] = std::move(moves);
  json["positions"] = std::move(positions);
  for (const Color color : kColors) {
    Json rows = finished_ && !peer_errors_.empty() ? tally_against_peers(json, peer_errors_, color)
                                                   : Json();
    json[kColorKeys[color]]["against_peers"] = std::move(rows);
  }
  return json;
}

Json GameReview::write_player(Color color, const Json& moves) const {
  std::vector<double> chances;
  chances.reserve(insights_.size());
  for (const Insight& insight : insights_) {
    const double chance = win_chance(insight.score);
    chances.push_back(insight.position().turn() == White ? chance : 1 - chance);
  }
  ErrorTally tally;
  int own_moves = 0;
  double centipawns = 0;
  for (size_t ply = 0; ply < plies_; ++ply) {
    if (mover(ply) != color) continue;
    tally.add(moves[ply]);
    centipawns += verdicts_[ply].centipawn_loss;
    ++own_moves;
  }
  const auto in_file = rating_in(pgn_, color);
  const bool measured = finished_ && scores_.is_firm() && own_moves > 0;
  const RatingEstimate& estimate = estimates_[color];
  Json json = {
      {"name", player_name(pgn_, color)},
      {"elo", *record_.info.elo[color]},
      {"elo_source", given_[color]        ? "given"
                     : !in_file           ? "estimated"
                     : in_file->converted ? "chess.com"
                                          : "file"},
      {"file_elo", in_file ? Json(in_file->written) : Json()},
      {"played_like", {{"elo", estimate.elo}, {"low", estimate.low}, {"high", estimate.high}}},
      {"accuracy",
       measured ? Json(rounded(*game_accuracy(chances, record_.start.turn(), color))) : Json()},
      {"centipawn_loss", measured ? Json(std::lround(centipawns / own_moves)) : Json()}};
  json.update(tally.to_json());
  return json;
}

/// Indices of moves, the most instructive first.
std::vector<size_t> GameReview::lessons() const {
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t ply = 0; ply < plies_; ++ply) {
    if (const double worth = worth_studying(insights_[ply], verdicts_[ply]); worth > 0)
      ranked.emplace_back(-worth, ply);
  }
  std::ranges::sort(ranked);
  std::array<size_t, 2> taken{};
  std::vector<size_t> plies;
  for (const auto& [worth, ply] : ranked) {
    if (taken[mover(ply)]++ < kLessonsForEachSide) plies.push_back(ply);
  }
  return plies;
}

/// The lessons, and then the costliest of the other errors, so that a wild game takes little
/// longer.
std::vector<size_t> GameReview::worth_a_close_look() const {
  constexpr size_t kMost = 8;
  std::vector<size_t> plies = lessons();
  std::vector<size_t> others;
  for (size_t ply = 0; ply < plies_; ++ply) {
    if (verdicts_[ply].judgement >= Judgement::Mistake && std::ranges::count(plies, ply) == 0)
      others.push_back(ply);
  }
  std::ranges::stable_sort(others, std::greater(), [&](size_t ply) { return verdicts_[ply].loss; });
  plies.insert(plies.end(), others.begin(), others.end());
  plies.resize(std::min(plies.size(), kMost));
  return plies;
}

Json review_game(const Reviewer& reviewer, const PgnGame& game, const GivenRatings& ratings) {
  GameReview review(reviewer, game, ratings);
  review.advance(reviewer.for_each);
  return review.is_finished() ? review.to_json() : Json();
}

std::optional<FileRating> rating_in(const PgnGame& game, Color color) {
  const auto written = game.rating(color);
  if (!written) return std::nullopt;
  // Collections of tournament games name chess.com too, for events that it hosted or relayed. They
  // give FIDE's ratings, and real names or FIDE's numbers, which no game between accounts has.
  const std::string site = to_lower(game.tag("Site"));
  const bool from_fide = site.ends_with(" int") || !game.tag("WhiteFideId").empty() ||
                         !game.tag("BlackFideId").empty() ||
                         game.tag(color_name(color)).find(',') != std::string_view::npos;
  const bool converted = site.find("chess.com") != std::string::npos && !from_fide;
  const auto& control = game.controls[color];
  // On chess.com, a game of ten minutes or more is rapid.
  const bool blitz = control && control->expected_seconds() < 600;
  return FileRating{*written, converted ? lichess_from_chess_com(*written, blitz) : *written,
                    converted};
}

}  // namespace hunch
