#include "review/review.h"

#include <algorithm>
#include <cmath>

#include "chess/movegen.h"
#include "data/records/game_record.h"
#include "predict/fields.h"
#include "predict/protocol.h"
#include "review/insight_json.h"
#include "review/summary.h"

namespace hunch {
namespace {

constexpr size_t kLessonsForEachSide = 3;
/// Tags are capped, since adding a key to a JSON object takes time linear in its size.
constexpr size_t kMostTags = 200;

/// A move scores high if it is costly, and players a little stronger avoid it for a better one.
double worth_studying(const Insight& before, const Verdict& verdict) {
  const Candidate& played = before.candidate(verdict.move);
  if (verdict.judgement < Judgement::Mistake || played.p_stronger >= 0.5) return 0;
  double do_better = 0;
  for (const Candidate& other : before.candidates) {
    if (win_chance(before.score) - win_chance(other.score) < verdict.loss / 2)
      do_better += other.p_stronger;
  }
  return verdict.loss * (1 - played.p_stronger) * (0.25 + do_better);
}

class GameReview {
 public:
  GameReview(const Reviewer& reviewer, const PgnGame& pgn,
             const std::array<std::optional<int>, 2>& given)
      : reviewer_(reviewer),
        pgn_(pgn),
        record_(to_record(pgn)),
        given_(given),
        plies_(pgn.moves.size()),
        sweeps_(plies_ + 1),
        insights_(plies_ + 1),
        verdicts_(plies_) {
    reviewer.for_each(plies_ + 1, [&](size_t ply) {
      sweeps_[ply] = sweep_ratings(reviewer.human, game_at(ply), context_at(ply));
    });
    settle_ratings();
    reviewer.for_each(plies_ + 1, [&](size_t ply) {
      insights_[ply] = analyse_position(
          reviewer.human, reviewer.judge, game_at(ply), context_at(ply), sweeps_[ply],
          ply < plies_ ? std::optional(record_.moves[ply]) : std::nullopt);
    });
    // This goes backwards, since a position's score may be corrected by that of the next.
    for (size_t ply = plies_; ply-- > 0;)
      verdicts_[ply] =
          judge_move(reviewer.judge, insights_[ply], record_.moves[ply], insights_[ply + 1]);
  }

  Json to_json() const {
    Json positions = Json::array();
    for (const Insight& insight : insights_) positions.push_back(write_insight(insight));
    Json moves = Json::array();
    Stage stage = Stage::Opening;
    for (size_t ply = 0; ply < plies_; ++ply) {
      stage = stage_of(insights_[ply].position, stage);
      moves.push_back(write_verdict(insights_[ply], verdicts_[ply], insights_[ply + 1]));
      moves.back().update({{"stage", kStageNames[static_cast<size_t>(stage)]},
                           {"clock", or_null(pgn_.moves[ply].clock)},
                           {"clock_band", clock_band(ply)},
                           {"time", write_time(ply)}});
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
                 {"judge", write_judge(reviewer_.judge)},
                 {"ratings", kLadder}};
    json.update(write_identity(reviewer_.human));
    for (const Color color : kColors) json[kColorKeys[color]] = write_player(color, moves);
    if (!record_.warnings.empty()) json["warnings"] = record_.warnings;
    json["lessons"] = lessons();
    json["moves"] = std::move(moves);
    json["positions"] = std::move(positions);
    return json;
  }

 private:
  Game game_at(size_t ply) const {
    Game game(record_.start);
    for (const Move move : std::span(record_.moves).first(ply)) game.play(move);
    return game;
  }

  Color mover(size_t ply) const { return record_.mover(static_cast<int>(ply)); }
  Context context_at(size_t ply) const { return record_.context(static_cast<int>(ply)); }

  void settle_ratings() {
    std::array<ByRating, 2> log_likelihood{};
    Position position = record_.start;
    for (size_t ply = 0; ply < plies_; ++ply) {
      const ByRating& p = sweeps_[ply][MoveList(position).index_of(record_.moves[ply])];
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

  /// The share of the starting time that was left before a move.
  std::optional<double> clock_share(size_t ply) const {
    const Context& context = insights_[ply].context;
    if (!context.clock) return std::nullopt;
    const auto& control = context.time_control;
    const double start =
        control ? std::max(control->base, control->increment) : record_.clocks[ply % 2].value_or(0);
    return start > 0 ? std::optional(*context.clock / start) : std::nullopt;
  }

  Json clock_band(size_t ply) const {
    const auto share = clock_share(ply);
    if (!share) return nullptr;
    return std::ranges::find_if(kClockBands, [&](const auto& band) { return *share >= band.from; })
        ->key;
  }

  Json write_time(size_t ply) const {
    auto spent = record_.think_seconds(static_cast<int>(ply));
    if (ply >= 2 && pgn_.moves[ply].elapsed) spent = pgn_.moves[ply].elapsed;
    const auto& usual = insights_[ply].usual_time;
    if (!spent) return nullptr;
    if (!usual)
      return {{"spent", rounded(*spent)},
              {"expected", nullptr},
              {"low", nullptr},
              {"high", nullptr},
              {"advice", nullptr}};
    const bool costly = verdicts_[ply].judgement >= Judgement::Mistake;
    Json advice;
    if (costly && clock_share(ply).value_or(1) < kClockBands[2].from) {
      advice = "short_of_time";
    } else if (costly && usual->median >= 2 && *spent <= usual->median / 2) {
      advice = "rushed";
    } else if (*spent >= std::max(10.0, 1.5 * usual->slow)) {
      advice = "slow";
    }
    return {{"spent", rounded(*spent)},
            {"expected", rounded(usual->median)},
            {"low", rounded(usual->quick)},
            {"high", rounded(usual->slow)},
            {"advice", std::move(advice)}};
  }

  Json write_player(Color color, const Json& moves) const {
    std::vector<double> chances;
    chances.reserve(insights_.size());
    for (const Insight& insight : insights_) {
      const double chance = win_chance(insight.score);
      chances.push_back(insight.position.turn() == White ? chance : 1 - chance);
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
    const auto accuracy = game_accuracy(chances, record_.start.turn(), color);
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
        {"accuracy", accuracy ? Json(rounded(*accuracy)) : Json()},
        {"centipawn_loss", own_moves > 0 ? Json(std::lround(centipawns / own_moves)) : Json()}};
    json.update(tally.to_json());
    return json;
  }

  /// Indices of moves, the most instructive first.
  std::vector<size_t> lessons() const {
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

  const Reviewer& reviewer_;
  const PgnGame& pgn_;
  GameRecord record_;
  std::array<std::optional<int>, 2> given_;
  size_t plies_;
  std::vector<Sweep> sweeps_;
  std::vector<Insight> insights_;
  std::vector<Verdict> verdicts_;
  std::array<RatingEstimate, 2> estimates_{};
};

}  // namespace

void one_by_one(size_t count, const std::function<void(size_t)>& task) {
  for (size_t index = 0; index < count; ++index) task(index);
}

Json Reviewer::review(const PgnGame& game, const std::array<std::optional<int>, 2>& ratings) const {
  return GameReview(*this, game, ratings).to_json();
}

Json Reviewer::explore(const Game& game, const Context& context) const {
  const auto played = game.plies() > 0 ? std::optional(game.last_move()) : std::nullopt;
  std::array<Game, 2> games = {game, game};
  const std::array<Context, 2> contexts = {context, for_opponent(context)};
  if (played) games[1].undo();

  std::array<Insight, 2> insights;
  for_each(played ? 2 : 1, [&](size_t ago) {
    insights[ago] = analyse_position(human, judge, games[ago], contexts[ago],
                                     sweep_ratings(human, games[ago], contexts[ago]),
                                     ago == 1 ? played : std::nullopt);
  });
  Json json = {{"position", write_insight(insights[0])},
               {"last_move", nullptr},
               {"previous", nullptr},
               {"judge", write_judge(judge)},
               {"ratings", kLadder}};
  if (played) {
    const Verdict verdict = judge_move(judge, insights[1], *played, insights[0]);
    json["last_move"] = write_verdict(insights[1], verdict, insights[0]);
    json["previous"] = write_insight(insights[1]);
  }
  json.update(write_identity(human));
  return json;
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
