#include "engine/analysis.h"

#include <limits>

#include "chess/movegen.h"
#include "chess/notation.h"

namespace hunch {
namespace {

Analysis analyse_to_limit(UciClient& client, const Position& position, bool all_moves,
                          const std::string& limit, Memory memory) {
  const MoveList legal(position);
  const auto lines = client.range_of("MultiPV");
  if (all_moves && !lines)
    fail("{} has no MultiPV option, so it cannot score every move", client.name());
  client.set_option("MultiPV",
                    std::to_string(all_moves ? std::min(legal.size(), lines->second) : 1));
  const Game game(position);
  const auto search = [&](const std::string& go) {
    return memory == Memory::Cold ? client.search(game, go) : client.search_on(game, go);
  };
  SearchResult result = search(limit);

  Analysis analysis{.scores = {}, .depth = std::numeric_limits<int>::max()};
  const auto add = [&](Move move) {
    const std::string name = to_uci(move);
    // The search may have ended before it came to this move.
    if (!result.lines.contains(name))
      result.lines.merge(search("depth 1 searchmoves " + name).lines);
    if (!result.lines.contains(name)) throw ProcessFailure("it gave no score for " + name);
    analysis.scores.emplace_back(move, result.lines[name].score);
    analysis.depth = std::min(analysis.depth, result.lines[name].depth);
  };
  add(result.best);
  for (const Move move : legal) {
    if (all_moves && move != result.best) add(move);
  }
  return analysis;
}

Analysis analyse_top(UciClient& client, const Position& position, int count,
                     const std::string& limit, Memory memory) {
  Analysis analysis{.scores = {},
                    .depth = std::numeric_limits<int>::max(),
                    .glances = analyse_to_limit(client, position, true, "depth 1", memory).scores};
  const auto most = std::min<int64_t>(count, std::ssize(analysis.glances));
  client.set_option("MultiPV", std::to_string(most));
  SearchResult result = client.search_on(Game(position), limit);
  result.ranked[0] = result.best;
  for (const auto& [rank, move] : result.ranked) {
    const auto line = result.lines.find(to_uci(move));
    const auto glance = std::ranges::find(analysis.glances, move, &std::pair<Move, Score>::first);
    if (line == result.lines.end() || glance == analysis.glances.end()) continue;
    analysis.glances.erase(glance);
    analysis.scores.emplace_back(move, line->second.score);
    analysis.depth = std::min(analysis.depth, line->second.depth);
  }
  // The search ended before it had scored any move.
  if (analysis.scores.empty()) return {.scores = std::move(analysis.glances), .depth = 1};
  return analysis;
}

}  // namespace

Analysis analyse_position(UciClient& client, const Position& position, Breadth breadth,
                          const std::string& limit, Memory memory) {
  return breadth.top > 0 ? analyse_top(client, position, breadth.top, limit, memory)
                         : analyse_to_limit(client, position, breadth.all_moves, limit, memory);
}

}  // namespace hunch
