#include "review/engine_judge.h"

#include "util/progress.h"

namespace hunch {
namespace {

class EngineJudge : public Judge {
 public:
  explicit EngineJudge(const EngineSettings& settings) : pool_(settings) {}

  std::string name() const override { return pool_.description(); }
  bool is_engine() const override { return true; }

  std::vector<ScoredLine> assess(const Game& game, std::span<const Move> others) const override {
    std::vector<ScoredLine> lines;
    for (SearchResult::Line& line : pool_.lines(game, others))
      lines.push_back({line.score, std::move(line.moves)});
    return lines;
  }

 private:
  mutable EnginePool pool_;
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
