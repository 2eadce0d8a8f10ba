// What a judge has said so far, and what it is still to be asked. Whoever values moves starts over
// after each batch of answers, so the work can stop, go on later or be done elsewhere.
#pragma once

#include <functional>
#include <unordered_map>

#include "review/judge.h"

namespace hunch {

/// Runs task(0) to task(count - 1), in any order and perhaps at once. It may throw to give up.
using ForEach = std::function<void(size_t count, const std::function<void(size_t)>& task)>;

void one_by_one(size_t count, const std::function<void(size_t)>& task);

/// As much of a game's end as a judge needs: what the rule of repetition and a model's history
/// reach back to.
Game recent_part(const Game& game);
/// That, after one more move.
Game recent_part(Game game, Move move);

class Searches {
 public:
  explicit Searches(const Judge& judge) : judge_(judge) {}

  const Judge& judge() const { return judge_; }

  /// Nothing if the judge has yet to be asked. From a close look on, a line that starts with a
  /// capture is tried one move further, since that is where a sacrifice shows. If the score does
  /// not hold there, the search goes deeper.
  std::optional<ScoredLine> look(const Search& search);

  /// What look() lacks from now until the next ask() is searched only by threads that would
  /// otherwise wait for the rest.
  void make_spare_from_here() { urgent_ = wanted_.size(); }

  /// Asks the judge what look() has lacked, in that order, until the searches' shares add up to
  /// `budget`. Returns the sum of those that were answered.
  double ask(const ForEach& for_each, double budget);

 private:
  std::optional<ScoredLine> find(const Search& search);

  const Judge& judge_;
  std::unordered_map<uint64_t, ScoredLine> answers_;
  std::vector<Search> wanted_;
  std::optional<size_t> urgent_;  ///< How many of those are not spare.
};

}  // namespace hunch
