#include "review/peer_comparison.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "predict/fields.h"
#include "review/insight_json.h"
#include "review/summary.h"

namespace hunch {
namespace {

constexpr std::array<std::string_view, 5> kGroupings = {"all", "stage", "clock", "kind", "opening"};
/// An opening answers for this many moves of a game.
constexpr int kMovesOfAnOpening = 20;
constexpr size_t kFewestGames = 10;
constexpr size_t kFewestGamesInAGroup = 5;
constexpr size_t kMostFindings = 4;
constexpr size_t kMostGamesNamed = 20;

struct GroupName {
  std::string_view by;
  std::string_view name;
  std::string_view label;
  std::string_view phrase;  ///< Starts a finding.
};

constexpr std::array<GroupName, 16> kGroupNames = {
    {{"all", "all", "All moves", "Over all moves"},
     {"stage", "opening", "Opening", "In the opening"},
     {"stage", "middlegame", "Middlegame", "In the middlegame"},
     {"stage", "endgame", "Endgame", "In the endgame"},
     {"clock", kClockBands[0].key, kClockBands[0].label, "With over half the clock left"},
     {"clock", kClockBands[1].key, kClockBands[1].label,
      "With a quarter to half of the clock left"},
     {"clock", kClockBands[2].key, kClockBands[2].label,
      "With a tenth to a quarter of the clock left"},
     {"clock", kClockBands[3].key, kClockBands[3].label, "With under a tenth of the clock left"},
     {"kind", "allows_hanging_piece", "Hanging a piece", "Hanging a piece"},
     {"kind", "allows_fork", "Allowing a fork", "Allowing a fork"},
     {"kind", "allows_pin", "Allowing a pin", "Allowing a pin"},
     {"kind", "allows_mate", "Allowing a mate", "Allowing a mate"},
     {"kind", "misses_hanging_piece", "Missing a hanging piece", "Missing a hanging piece"},
     {"kind", "misses_fork", "Missing a fork", "Missing a fork"},
     {"kind", "misses_pin", "Missing a pin", "Missing a pin"},
     {"kind", "misses_mate", "Missing a mate", "Missing a mate"}}};

struct PeerCounts {
  int moves = 0;
  int errors = 0;
  double expected = 0;
  std::optional<size_t> first_error = {};
  size_t game = 0;

  double excess() const { return errors - expected; }
};

struct PeerGroup {
  std::string by;
  std::string name;
  std::string label;
  std::string phrase;
  PeerCounts total = {};
  std::vector<PeerCounts> games = {};

  bool can_be_tested() const {
    return games.size() >= kFewestGamesInAGroup &&
           std::max<double>(total.errors, total.expected) >= 5;
  }

  /// The difference in standard deviations. Roots make the spread of a count the same at any size.
  double deviation() const {
    // The draw of rare moves adds to a count's own variance, and errors come in runs.
    constexpr double kLeastDispersion = 1.2;
    // The expectation may be off by this share, however many games there are. A kind is told from
    // the engine's line, which is shorter for a move that was not played.
    const double bias = by == "kind" ? 0.2 : 0.1;
    const double scale = std::max<double>(total.errors, total.expected);
    const double ratio = total.expected > 0 ? total.errors / total.expected : 0;
    double squares = 0;
    for (const PeerCounts& game : games)
      squares += std::pow(game.errors - ratio * game.expected, 2);
    const double variance =
        std::max(kLeastDispersion, squares / scale) + bias * bias * total.expected;
    return 2 * (std::sqrt(total.errors + 0.375) - std::sqrt(total.expected + 0.375)) /
           std::sqrt(variance);
  }
};

PeerCounts read_counts(const Json& row, size_t game) {
  constexpr double kMost = 1e5;
  const auto is_count = [](const Json& value) {
    return value.is_number() && value >= 0 && value <= kMost;
  };
  if (!row.is_array() || row.size() != 6 || !row[0].is_string() || !row[1].is_string() ||
      !std::all_of(row.begin() + 2, row.end() - 1, is_count) ||
      !(row[5].is_null() || is_count(row[5])))
    fail("{} is not a row of a review's against_peers", quote(to_text(row)));
  return {row[2], row[3], row[4], row[5].is_null() ? std::nullopt : std::optional<size_t>(row[5]),
          game};
}

std::vector<PeerGroup> read_groups(const Json& games) {
  std::vector<PeerGroup> groups;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const auto& [by, name, label, phrase] : kGroupNames) {
    groups.push_back({std::string(by), std::string(name), std::string(label), std::string(phrase)});
    places[{groups.back().by, groups.back().name}] = groups.size() - 1;
  }
  for (size_t game = 0; game < games.size(); ++game) {
    if (!games[game].is_array())
      fail("each game is a list of rows, as a review's against_peers is");
    for (const Json& row : games[game]) {
      const PeerCounts counts = read_counts(row, game);
      const std::string by(
          kGroupings[index_of_name("grouping", row[0].get<std::string>(), kGroupings)]);
      const std::string name = row[1];
      const auto [place, is_new] = places.try_emplace({by, name}, groups.size());
      if (is_new && by != "opening") fail("there is no {} {}", by, quote(name));
      if (is_new) {
        groups.push_back({by, name, name,
                          fmt::format("In the first {} moves of the {}", kMovesOfAnOpening, name)});
      }
      PeerGroup& group = groups[place->second];
      group.games.push_back(counts);
      group.total.moves += counts.moves;
      group.total.errors += counts.errors;
      group.total.expected += counts.expected;
    }
  }
  std::stable_sort(groups.begin() + kGroupNames.size(), groups.end(),
                   [](const auto& a, const auto& b) { return a.games.size() > b.games.size(); });
  std::erase_if(groups, [](const PeerGroup& group) { return group.games.empty(); });
  return groups;
}

Json write_finding(PeerGroup group) {
  const bool more = group.total.excess() > 0;
  const auto weight = [&](const PeerCounts& game) { return more ? game.excess() : -game.excess(); };
  std::ranges::stable_sort(group.games, std::greater(), weight);
  Json games = Json::array();
  for (const PeerCounts& game : group.games) {
    if (weight(game) > 0 && games.size() < kMostGamesNamed)
      games.push_back(
          {{"index", game.game}, {"ply", or_null(more ? game.first_error : std::nullopt)}});
  }
  return {
      {"by", group.by},
      {"name", group.name},
      {"more", more},
      {"text", fmt::format("{}: {} error{}, where players of the same rating would make about {}.",
                           group.phrase, group.total.errors, group.total.errors == 1 ? "" : "s",
                           std::lround(group.total.expected))},
      {"games", std::move(games)}};
}

}  // namespace

Json tally_against_peers(const Json& review, std::span<const PeerErrors> peers, Color color) {
  std::string opening;
  if (!review["opening"].is_null()) {
    opening = review["opening"]["name"];
    opening =
        fmt::format("{}, as {}", opening.substr(0, opening.find_first_of(":,")), color_name(color));
  }
  std::map<std::pair<std::string, std::string>, PeerCounts> groups;
  for (size_t ply = 0; ply < peers.size(); ++ply) {
    const Json& move = review["moves"][ply];
    if (move["color"].get<std::string>() != kColorKeys[color]) continue;
    const bool erred = move["judgement"] == "mistake" || move["judgement"] == "blunder";
    const auto add = [&](std::string_view by, std::string_view name, bool error, double expected) {
      PeerCounts& counts = groups[{std::string(by), std::string(name)}];
      ++counts.moves;
      counts.errors += error ? 1 : 0;
      counts.expected += expected;
      if (error && !counts.first_error) counts.first_error = ply;
    };
    const double chance = peers[ply].chance;
    add("all", "all", erred, chance);
    add("stage", move["stage"].get<std::string>(), erred, chance);
    if (const auto band = text_field(move, "clock_band")) add("clock", *band, erred, chance);
    if (!opening.empty() && move["number"] <= kMovesOfAnOpening)
      add("opening", opening, erred, chance);
    for (const GroupName& group : kGroupNames) {
      if (group.by != "kind") continue;
      const std::string kind(group.name);
      const bool given = std::ranges::any_of(
          move["reasons"], [&](const Json& reason) { return reason["kind"] == kind; });
      const auto& by_kind = peers[ply].by_kind;
      add("kind", kind, erred && given, by_kind.contains(kind) ? by_kind.at(kind) : 0);
    }
  }
  Json rows = Json::array();
  for (const auto& [key, counts] : groups) {
    rows.push_back({key.first, key.second, counts.moves, counts.errors, rounded(counts.expected),
                    or_null(counts.first_error)});
  }
  return rows;
}

Json compare_with_peers(const Json& games) {
  if (!games.is_array()) fail("games is a list, with a review's against_peers for each game");
  const std::vector<PeerGroup> groups = read_groups(games);
  const bool enough = games.size() >= kFewestGames;
  // A player who is like their peers gets a finding at most once in twenty times.
  const double level = 0.05 / static_cast<double>(std::max<ptrdiff_t>(
                                  1, std::ranges::count_if(groups, &PeerGroup::can_be_tested)));
  std::vector<const PeerGroup*> apart;
  Json rows = Json::array();
  for (const PeerGroup& group : groups) {
    const bool differs = enough && group.can_be_tested() &&
                         std::erfc(std::abs(group.deviation()) / std::numbers::sqrt2) < level;
    if (differs) apart.push_back(&group);
    rows.push_back({{"by", group.by},
                    {"name", group.name},
                    {"label", group.label},
                    {"games", group.games.size()},
                    {"moves", group.total.moves},
                    {"errors", group.total.errors},
                    {"expected", rounded(group.total.expected)},
                    {"differs", differs}});
  }
  std::ranges::stable_sort(apart, std::greater(),
                           [](const PeerGroup* group) { return std::abs(group->deviation()); });
  Json findings = Json::array();
  for (const PeerGroup* group : apart) {
    if (findings.size() < kMostFindings) findings.push_back(write_finding(*group));
  }
  const std::string note =
      !enough ? fmt::format("There are too few games to tell: it takes at least {}.", kFewestGames)
      : findings.empty()
          ? "No difference from players of the same rating is beyond chance. A small one takes "
            "more games to show."
          : "These differences from players of the same rating are beyond chance.";
  return {{"games", games.size()},
          {"enough", enough},
          {"note", note},
          {"findings", std::move(findings)},
          {"groups", std::move(rows)}};
}

}  // namespace hunch
