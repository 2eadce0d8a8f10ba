#include "eval/matches/match_results.h"

#include <fmt/ranges.h>

#include "eval/matches/elo.h"
#include "report/chart.h"
#include "report/page.h"
#include "report/table.h"

namespace hunch {
namespace {

EloFit fit(std::span<const MatchResult> results) {
  std::vector<Encounter> encounters;
  for (const MatchResult& result : results) {
    const double games = result.games() - result.repeated;
    encounters.push_back({static_cast<double>(result.opponent_elo.value_or(0)), games,
                          result.points() / result.games() * games});
  }
  return fit_elo(encounters);
}

/// Of games against no opponent in particular.
Json score_interval(const MatchResult& games) {
  const EloFit rating = fit({&games, 1});
  return Json::array({rating.low ? expected_score(*rating.low) : 0,
                      rating.high ? expected_score(*rating.high) : 1});
}

Json summary_json(std::span<const MatchResult> results) {
  MatchResult total;
  for (const MatchResult& result : results) {
    total.wins += result.wins;
    total.draws += result.draws;
    total.losses += result.losses;
    total.repeated += result.repeated;
    for (const auto& [ending, games] : result.endings) total.endings[ending] += games;
  }
  const EloFit rating = fit(results);
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  return {{"games", total.games()},
          {"wins", total.wins},
          {"draws", total.draws},
          {"losses", total.losses},
          {"repeated", total.repeated},
          {"score", total.points() / total.games()},
          {"score_ci95", score_interval(total)},
          {"elo", rating.elo},
          {"elo_ci95", Json::array({or_null(rating.low), or_null(rating.high)})},
          {"elo_bound", !rating.high  ? Json("lower")
                        : !rating.low ? Json("upper")
                                      : Json()},
          {"elo_is_difference", !results[0].opponent_elo},
          {"endings", total.endings}};
}

std::string format_elo(std::span<const MatchResult> results) {
  const EloFit rating = fit(results);
  const auto number = [&](double elo) {
    return results[0].opponent_elo ? fmt::format("{:.0f}", elo)
                                   : fmt::format("{:+}", std::lround(elo));
  };
  if (!rating.low || !rating.high)
    return (rating.low ? "at least " : "at most ") + number(rating.elo);
  return fmt::format("{} ({} to {})", number(rating.elo), number(*rating.low),
                     number(*rating.high));
}

std::string verdict(std::span<const MatchResult> results) {
  return fmt::format("{}: {}, at 95%.",
                     results[0].opponent_elo ? "Elo on the opponent's scale" : "Elo difference",
                     format_elo(results));
}

Table table_of(std::span<const MatchResult> results) {
  Table table{{{"opponent", "games", "won", "drawn", "lost", "score", "Elo"}}};
  for (const MatchResult& result : results) {
    table.rows.push_back(
        {result.opponent, std::to_string(result.games()), std::to_string(result.wins),
         std::to_string(result.draws), std::to_string(result.losses),
         fmt::format("{:.1f}%", 100 * result.points() / result.games()), format_elo({&result, 1})});
  }
  return table;
}

std::string endings_line(std::span<const MatchResult> results) {
  return fmt::format("Games ended by {}.",
                     format_counts(summary_json(results)["endings"].get<Counts>()));
}

/// What the result depends on, a sentence each: the openings, and each model's move policy.
std::vector<std::string> conditions_of(const MatchReport& match) {
  const Openings& openings = match.plan.openings;
  std::vector<std::string> lines = {
      fmt::format("Openings: {} {}, with seed {}{}.", openings.games.size(), openings.source,
                  match.plan.seed, openings.paired ? ", each played from both sides" : "")};
  const auto add = [&](const std::string& name, const std::optional<PolicyReport>& policy) {
    if (policy) lines.push_back(fmt::format("Move policy of {}: {}.", name, policy->summary));
  };
  if (const int repeated = summary_json(match.results)["repeated"]; repeated > 0)
    lines.push_back(fmt::format(
        "{} of the games repeat an earlier one, and do not narrow the interval.", repeated));
  add(match.player.name, match.player.policy);
  for (const MatchResult& result : match.results) add(result.opponent, result.opponent_policy);
  return lines;
}

Json policy_or_null(const std::optional<PolicyReport>& policy) {
  return policy ? policy->json : Json();
}

}  // namespace

Json match_json(const MatchReport& match) {
  const auto& [player, plan, results] = match;
  Json json = {{"model", player.name},
               {"move_policy", policy_or_null(player.policy)},
               {"openings",
                {{"count", plan.openings.games.size()},
                 {"source", plan.openings.source},
                 {"paired", plan.openings.paired},
                 {"seed", plan.seed}}}};
  json.update(summary_json(results));
  for (const MatchResult& result : results) {
    Json entry = {{"opponent", result.opponent},
                  {"opponent_elo", result.opponent_elo ? Json(*result.opponent_elo) : Json()},
                  {"move_policy", policy_or_null(result.opponent_policy)}};
    entry.update(summary_json({&result, 1}));
    json["opponents"].push_back(std::move(entry));
  }
  return json;
}

std::string match_text(const MatchReport& match) {
  const auto& [player, plan, results] = match;
  return fmt::format("{}\n{}\n{}\n{}\n{}\n", player.name, table_of(results).to_text(),
                     verdict(results), endings_line(results),
                     fmt::join(conditions_of(match), "\n"));
}

std::string match_html(const MatchReport& match) {
  const auto& [player, plan, results] = match;
  Chart chart{.title = "Score", .percent = true};
  Series real{player.name, 0, Series::Style::Both};
  Series fitted{"under the fitted Elo", 6, Series::Style::Both, {}, true};
  const double elo = fit(results).elo;
  for (const MatchResult& result : results) {
    const double theirs = result.opponent_elo.value_or(0);
    const EloFit own = fit({&result, 1});
    chart.categories.push_back(result.opponent_elo ? std::to_string(*result.opponent_elo)
                                                   : result.opponent);
    const size_t place = chart.categories.size() - 1;
    real.add(place, {result.points() / result.games(),
                     {{own.low ? expected_score(*own.low - theirs) : 0,
                       own.high ? expected_score(*own.high - theirs) : 1}}});
    fitted.add(place, {expected_score(elo - theirs)});
  }
  chart.series = {real, fitted};
  std::string conditions;
  for (const std::string& line : conditions_of(match))
    conditions += fmt::format("<p>{}</p>\n", escape_html(line));
  return html_page("Match of " + player.name,
                   fmt::format("<p>{}</p>\n<p>{}</p>\n{}{}\n<section>{}</section>\n",
                               escape_html(verdict(results)), escape_html(endings_line(results)),
                               conditions, table_of(results).to_html(), chart.to_html()));
}

}  // namespace hunch
