#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/answer_cache.h"
#include "engine/uci_client.h"
#include "util/settings.h"

namespace hunch {

struct EngineSettings {
  std::string engine;
  int nodes = 8000;
  int depth = 0;
  double movetime = 0;
  double engine_timeout = 60;
  std::string cache;

  void fields(auto&& field) {
    field("engine", engine, "A UCI engine to use in place of the installed Stockfish");
    field("nodes", nodes, "The search's size for a position, all its moves together", Range{1});
    field("depth", depth, "Search to this depth instead", Range{0, 200});
    field("movetime", movetime, "Search for this many seconds instead", Range{0, 86'400});
    field("engine_timeout", engine_timeout, "Seconds after which a search counts as hung",
          Range{0.01, 1e7});
    field("cache", cache, "The folder that keeps scores (default: ~/.cache/hunch), or 'none'");
  }
};

struct Analysis {
  /// The engine's own choice comes first.
  std::vector<std::pair<Move, Score>> scores;
  int depth = 0;  ///< That every score reached.
  /// The other moves, at depth 1, where only the best few were searched.
  std::vector<std::pair<Move, Score>> glances = {};
};

/// As many engine processes as there are threads asking, with their answers cached on disk. One
/// that crashes or hangs is replaced, and the question is asked again.
class EnginePool {
 public:
  /// An Error that says how to install Stockfish, if there is no engine.
  explicit EnginePool(const EngineSettings& settings);

  /// Whether the program that `settings` name is there.
  static bool is_installed(const EngineSettings& settings);

  /// The engine and the limit, as in "Stockfish 15.1, nodes 8000".
  const std::string& description() const { return description_; }

  bool can_limit_strength() const { return elo_range_.has_value(); }
  /// The bounds of its UCI_Elo, or an Error.
  std::pair<int, int> elo_range() const;

  /// The best move or every legal move, with scores. Not cached.
  Analysis analyse(const Position& position, bool all_moves);
  /// The best `count` moves, and a glance at each of the others. Not cached.
  Analysis analyse_top(const Position& position, int count);

  /// Its best line in a game that has a legal move, then a line for each of `others` that is not
  /// the best. Those share a second search. Not cached.
  std::vector<SearchResult::Line> lines(const Game& game, std::span<const Move> others);

  /// Its move in a game, at full strength or limited to `elo`. Not cached.
  Move play(const Game& game, std::optional<int> elo);

  /// A score for each legal move, in the order of MoveList.
  std::vector<Score> score_moves(const Position& position);

  /// What the engine plays in `plays` tries when limited to `elo`, held within its own range.
  std::vector<Move> play_limited(const Position& position, int elo, int plays);

 private:
  std::string ask(const Position& position, const std::function<std::string(UciClient&)>& question);
  std::unique_ptr<UciClient> take_client();
  static Analysis analyse(UciClient& client, const Position& position, bool all_moves,
                          const std::string& limit);

  std::string program_;
  std::string limit_;
  bool short_searches_;
  double timeout_;
  std::string description_;
  std::optional<std::pair<int, int>> elo_range_;
  std::optional<AnswerCache> cache_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<UciClient>> idle_;
};

}  // namespace hunch
