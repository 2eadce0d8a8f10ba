// What a repertoire lacks, and where a player's games left it.
#pragma once

#include "practice/repertoire.h"
#include "predict/predictor.h"

namespace hunch {

/// Its book, and its gaps by how often opponents in `context` reach them.
Json survey_repertoire(const Repertoire& repertoire, const Predictor& human,
                       const Context& context);

/// Takes games one at a time, and groups them by the move with which they left for good.
class Departures {
 public:
  explicit Departures(const Repertoire& repertoire) : repertoire_(repertoire) {}

  /// A game of the repertoire's side. They are numbered from 0.
  void add(const Game& game);
  /// The player's own slips first, and then the commonest.
  Json to_json() const;

 private:
  struct Departure {
    size_t node;
    Game line;  ///< Of the first such game, with the move that left.
    std::vector<size_t> games = {};
  };

  const Repertoire& repertoire_;
  std::unordered_map<std::string, size_t> places_;
  std::vector<Departure> departures_;
  size_t games_ = 0;
};

}  // namespace hunch
