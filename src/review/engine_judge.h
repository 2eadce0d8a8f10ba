// The one part of reviewing that starts processes.
#pragma once

#include "engine/engine_pool.h"
#include "review/judge.h"

namespace hunch {

struct JudgeSettings {
  std::string engine;
  bool no_engine = false;
  int nodes = kUsualNodes;

  void fields(auto&& field) {
    field("engine", engine, "A UCI engine to use in place of the installed Stockfish");
    field("no_engine", no_engine, "Judge with the strong model, even if Stockfish is installed");
    field("nodes", nodes, "The scale of Stockfish's searches, which are deeper where a move errs",
          Range{1});
  }
};

/// Null if Stockfish is not wanted or not installed. An engine that is named must work.
std::unique_ptr<Judge> open_engine_judge(const JudgeSettings& settings);

}  // namespace hunch
