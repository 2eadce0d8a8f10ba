#include "review/engine_judge.h"

#include "util/progress.h"
#include "util/recent_values.h"

namespace hunch {
namespace {

class EngineJudge : public Judge {
 public:
  explicit EngineJudge(const EngineSettings& settings) : nodes_(settings.nodes), pool_(settings) {}

  std::string name() const override { return pool_.description(); }
  bool is_engine() const override { return true; }

  std::optional<ScoredLine> answer(const Search& search) const override {
    const uint64_t key = search.key();
    if (auto known = answers_.find(key)) return known;
    auto found = pool_.best_line(search.game, search.limit(nodes_), search.nodes(nodes_));
    ScoredLine line = {on_lichess_scale(found.score, name()), std::move(found.moves)};
    answers_.add(key, line);
    return line;
  }

 private:
  static constexpr size_t kMostKept = 50'000;

  int nodes_;
  mutable EnginePool pool_;
  /// Games share their openings, and whoever explores comes back to the same positions.
  mutable RecentValues<ScoredLine> answers_{kMostKept};
};

}  // namespace

std::unique_ptr<Judge> open_engine_judge(const JudgeSettings& settings) {
  const EngineSettings engine{.engine = settings.engine, .nodes = settings.nodes, .cache = "none"};
  if (settings.no_engine) return nullptr;
  if (!settings.engine.empty()) return std::make_unique<EngineJudge>(engine);
  if (!EnginePool::is_installed(engine)) return nullptr;
  try {
    return std::make_unique<EngineJudge>(engine);
  } catch (const Error& error) {
    note(fmt::format("warning: going on without Stockfish: {}", error.what()));
    return nullptr;
  }
}

}  // namespace hunch
