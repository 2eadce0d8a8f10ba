#include "engine/engine_pool.h"

#include "chess/movegen.h"
#include "chess/notation.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr int kAttempts = 3;

std::string program_name(const EngineSettings& settings) {
  return settings.engine.empty() ? "stockfish" : settings.engine;
}

std::optional<fs::path> look_for_engine(const EngineSettings& settings) {
  // Debian puts it in a folder that is not in everyone's PATH, and `./run play` beside Hunch.
  return find_program(program_name(settings), {"/usr/games", executable_path().parent_path()});
}

std::string find_engine(const EngineSettings& settings) {
  if (const auto found = look_for_engine(settings)) return found->string();
  fail(
      "cannot find the program {}. Install Stockfish (`sudo apt install stockfish`, `brew install "
      "stockfish`, or from stockfishchess.org), or give its path with --engine",
      quote(program_name(settings)));
}

std::string limit_of(const EngineSettings& settings) {
  if (settings.depth > 0) return fmt::format("depth {}", settings.depth);
  if (settings.movetime > 0)
    return fmt::format("movetime {:.0f}", std::ceil(1000 * settings.movetime));
  return fmt::format("nodes {}", settings.nodes);
}

int64_t expected_nodes(const EngineSettings& settings) {
  constexpr int64_t kMany = 1'000'000;
  if (settings.depth > 0) return settings.depth <= 10 ? 0 : kMany;
  return settings.movetime > 0 ? kMany : settings.nodes;
}

void set_strength(UciClient& client, std::optional<int> elo) {
  client.set_option("UCI_LimitStrength", elo ? "true" : "false");
  if (elo) client.set_option("UCI_Elo", std::to_string(*elo));
}

/// The move number means nothing to an engine, and would keep transpositions apart in the cache.
std::string key_of(const Position& position) {
  const std::string fen = position.fen();
  return fen.substr(0, fen.rfind(' '));
}

}  // namespace

EnginePool::EnginePool(const EngineSettings& settings)
    : program_(find_engine(settings)),
      limit_(limit_of(settings)),
      table_size_(table_size(expected_nodes(settings))),
      timeout_(settings.engine_timeout + settings.movetime) {
  ask(Position::start(), [&](const UciClient& client) {
    description_ = fmt::format("{}, {}", client.name(), limit_);
    elo_range_ = client.range_of("UCI_Elo");
    return "";
  });
  const fs::path folder = cache_folder(settings.cache);
  cache_.emplace(folder.empty()
                     ? folder
                     : folder / fmt::format("scores-{}.txt", to_hex(hash_bytes(description_))));
}

bool EnginePool::is_installed(const EngineSettings& settings) {
  return look_for_engine(settings).has_value();
}

std::unique_ptr<UciClient> EnginePool::take_client() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    auto client = std::move(idle_.back());
    idle_.pop_back();
    return client;
  }
  auto client = std::make_unique<UciClient>(program_, timeout_);
  client->set_option("Hash", table_size_);
  return client;
}

std::string EnginePool::ask(const Position& position,
                            const std::function<std::string(UciClient&)>& question) {
  for (int attempt = 1;; ++attempt) {
    try {
      auto client = take_client();
      std::string answer = question(*client);
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(client));
      return answer;
    } catch (const ProcessFailure& failure) {
      if (attempt == kAttempts) {
        fail("the UCI engine {} failed {} times on {}: {}", program_, kAttempts, position.fen(),
             failure.what());
      }
      // Ctrl-C ends the engine too.
      if (!interrupted()) note(fmt::format("warning: restarting {}: {}", program_, failure.what()));
    }
  }
}

std::pair<int, int> EnginePool::elo_range() const {
  if (!elo_range_) fail("{} has no UCI_Elo option, so its strength cannot be limited", program_);
  return *elo_range_;
}

Analysis EnginePool::analyse_cold(UciClient& client, const Position& position,
                                  Breadth breadth) const {
  set_strength(client, std::nullopt);
  return analyse_position(client, position, breadth, limit_, Memory::Cold);
}

Analysis EnginePool::analyse(const Position& position, Breadth breadth) {
  Analysis analysis;
  ask(position, [&](UciClient& client) {
    analysis = analyse_cold(client, position, breadth);
    return "";
  });
  return analysis;
}

std::vector<Analysis> EnginePool::analyse_in_turn(std::span<const Position> positions,
                                                  Breadth breadth, const std::string& limit) {
  std::vector<Analysis> analyses;
  if (positions.empty()) return analyses;
  // It follows the search, so that an error names the position on which the engine failed.
  Position current = positions.front();
  ask(current, [&](UciClient& client) {
    analyses.clear();
    set_strength(client, std::nullopt);
    client.forget();
    for (const Position& position : positions) {
      current = position;
      analyses.push_back(analyse_position(client, position, breadth, limit, Memory::Warm));
    }
    return "";
  });
  return analyses;
}

SearchResult::Line EnginePool::best_line(const Game& game, const std::string& limit,
                                         int64_t nodes) {
  SearchResult::Line found;
  ask(game.position(), [&](UciClient& client) {
    set_strength(client, std::nullopt);
    client.set_option("Hash", table_size(nodes));
    client.set_option("MultiPV", "1");
    const auto line = client.search(game, limit).main_line();
    if (!line) throw ProcessFailure("it gave no score");
    found = *line;
    return "";
  });
  return found;
}

Move EnginePool::play(const Game& game, std::optional<int> elo) {
  return parse_move(game.position(), ask(game.position(), [&](UciClient& client) {
                      client.set_option("MultiPV", "1");
                      set_strength(client, elo);
                      return to_uci(client.search(game, limit_).best);
                    }));
}

std::vector<Score> EnginePool::score_moves(const Position& position) {
  const MoveList moves(position);
  if (moves.empty()) return {};
  const auto question = [&](UciClient& client) {
    std::string answer;
    for (const auto& [move, score] : analyse_cold(client, position, {.all_moves = true}).scores) {
      answer += fmt::format("{}:{}{} ", to_uci(move), score.mate ? "#" : "", score.value);
    }
    return answer;
  };
  const std::string answer = cache_->get(key_of(position), [&] { return ask(position, question); });

  std::vector<Score> scores(moves.size());
  for (const std::string_view word : split_words(answer)) {
    const size_t colon = word.find(':');
    const bool mate = word[colon + 1] == '#';
    scores[moves.index_of(parse_move(position, word.substr(0, colon)))] = {
        parse_number<int>(word.substr(colon + (mate ? 2 : 1))).value(), mate};
  }
  return scores;
}

std::vector<Move> EnginePool::play_limited(const Position& position, int elo, int plays) {
  elo = std::clamp(elo, elo_range().first, elo_range().second);
  const std::string answer =
      cache_->get(fmt::format("{} elo {} x{}", key_of(position), elo, plays), [&] {
        std::string moves;
        for (int i = 0; i < plays; ++i) moves += to_uci(play(Game(position), elo)) + ' ';
        return moves;
      });
  std::vector<Move> played;
  for (const std::string_view word : split_words(answer))
    played.push_back(parse_move(position, word));
  return played;
}

}  // namespace hunch
