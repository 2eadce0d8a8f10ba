// The scores of a game's positions. Every one gets a glance, and both ends of a move get a harder
// look for as long as it seems to be an error.
#pragma once

#include "review/grading.h"
#include "review/searches.h"

namespace hunch {

class GameScores {
 public:
  /// `given` has the file's own score of each position, for the side to move, where there is one.
  GameScores(const Game& game, std::vector<std::optional<Score>> given);

  /// Goes as far as the searches allow, and tells whether that is the end. The result does not
  /// depend on the order in which they are answered.
  bool settle(Searches& searches);

  /// Whether every position has some score yet. All that follows needs that.
  bool has_scores() const { return !lines_.empty(); }

  /// The end of the game up to a position.
  const Game& part(size_t ply) const { return parts_[ply]; }
  /// A position's score and best line.
  const ScoredLine& line(size_t ply) const { return lines_[ply]; }
  Score score_of_move(size_t ply) const { return before_the_move(lines_[ply + 1].score); }
  /// The move, then the best play after it, with the mover's score.
  ScoredLine line_of_move(size_t ply) const;
  /// None until it is confirmed.
  Judgement judgement(size_t ply) const { return settled_[ply] ? seeming(ply) : Judgement::None; }

  bool is_settled(size_t ply) const { return settled_[ply]; }
  double share_settled() const;
  bool has_given_scores() const;
  /// Whether no score after a move is a model's guess.
  bool is_firm() const;

 private:
  /// Updates `lines_`, and tells which of them are as their efforts call for.
  std::vector<bool> look(Searches& searches);
  bool correct_overlooked(Searches& searches, size_t ply);
  bool is_firm(size_t ply) const;
  Judgement by_scores(size_t ply) const;
  Judgement seeming(size_t ply) const;
  Effort effort_needed(size_t ply) const;
  bool is_lone_swing(size_t ply) const;

  std::vector<Move> moves_;
  std::vector<Game> parts_;
  std::vector<std::optional<Score>> given_;
  std::vector<Effort> efforts_;
  std::vector<ScoredLine> lines_;
  std::vector<bool> settled_;  ///< By move.
  bool by_engine_ = false;
};

}  // namespace hunch
