#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "engine/analysis.h"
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

/// As many engine processes as there are threads asking, with their answers cached on disk. One
/// that crashes or hangs is replaced, and the question is asked again. Every question starts with
/// the engine's memory cleared, so no answer depends on an earlier one.
class EnginePool {
 public:
  /// An Error that says how to install Stockfish, if there is no engine.
  explicit EnginePool(const EngineSettings& settings);

  /// Whether the program that `settings` name is there.
  static bool is_installed(const EngineSettings& settings);

  /// The engine and the limit, as in "Stockfish 15.1, nodes 8000".
  const std::string& description() const { return description_; }
  /// The limit alone, as it follows "go".
  const std::string& limit() const { return limit_; }

  bool can_limit_strength() const { return elo_range_.has_value(); }
  /// The bounds of its UCI_Elo, or an Error.
  std::pair<int, int> elo_range() const;

  /// Not cached.
  Analysis analyse(const Position& position, Breadth breadth);
  /// One engine searches these in order to `limit`, and keeps its memory between them. After a
  /// crash it starts again from the first. Not cached, since each answer depends on those before.
  std::vector<Analysis> analyse_in_turn(std::span<const Position> positions, Breadth breadth,
                                        const std::string& limit);

  /// In a game that has a legal move. `limit` is what follows "go", and allows `nodes`. Not cached.
  SearchResult::Line best_line(const Game& game, const std::string& limit, int64_t nodes);

  /// Its move in a game, at full strength or limited to `elo`. Not cached.
  Move play(const Game& game, std::optional<int> elo);

  /// A score for each legal move, in the order of MoveList.
  std::vector<Score> score_moves(const Position& position);

  /// What the engine plays in `plays` tries when limited to `elo`, held within its own range.
  std::vector<Move> play_limited(const Position& position, int elo, int plays);

 private:
  std::string ask(const Position& position, const std::function<std::string(UciClient&)>& question);
  std::unique_ptr<UciClient> take_client();
  Analysis analyse_cold(UciClient& client, const Position& position, Breadth breadth) const;

  std::string program_;
  std::string limit_;
  std::string table_size_;
  double timeout_;
  std::string description_;
  std::optional<std::pair<int, int>> elo_range_;
  std::optional<AnswerCache> cache_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<UciClient>> idle_;
};

}  // namespace hunch
