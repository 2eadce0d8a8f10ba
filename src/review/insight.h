// What a review knows about one position, and about the move that was played in it.
#pragma once

#include <optional>
#include <vector>

#include "review/grading.h"
#include "review/habits.h"
#include "review/reasons.h"
#include "review/searches.h"

namespace hunch {

struct Candidate : Popularity {
  Score score;  ///< The mover's. Never above the best move's.
  /// The move, then the best play after it. Empty if only the score is known.
  std::vector<Move> line = {};
};

struct Insight {
  const Habits* habits;
  Score score;  ///< The side to move's. It is also that of the move that led here.
  std::vector<Move> best_line;
  /// The best move first, then what people play. None if there is no legal move.
  std::vector<Candidate> candidates = {};

  /// `best` is the judge's line in the position.
  Insight(const Habits& of_position, ScoredLine best);

  const Position& position() const { return habits->position; }

  /// The game's own move, before any other. It keeps its score, and so may become the best.
  void add_played(ScoredLine line);
  /// Unless it is there. Its score is held to the best move's.
  void add(Move move, Score given, std::vector<Move> line = {});
  /// Makes candidates of the moves that people play, as far as they have been searched, and tells
  /// whether that is all of them. Without a `close` look, only likely errors get more than a
  /// glance.
  bool add_alternatives(Searches& searches, const Game& part, bool close);

  /// Null if it is not among them.
  const Candidate* candidate(Move move) const;
  /// The best move that such a player has a fair chance of finding. Null if each of those is an
  /// error.
  const Candidate* findable() const;
};

/// A close look at a move other than the best, whose score that is: the move, then the play after
/// it, with the mover's score. It depends on nothing but the position and the judge.
std::optional<ScoredLine> look_closely(Searches& searches, const Game& part, Move move, Score best);

/// The same at a glance, with a check if the move then seems to be an error.
std::optional<ScoredLine> look_briefly(Searches& searches, const Game& part, Move move, Score best);

/// Whether a move is about as good as the best. Both scores are the mover's.
bool is_sound(Score best, Score played, bool by_engine);

struct Verdict {
  Move move;
  Judgement judgement = Judgement::None;
  double loss = 0;  ///< Of winning chances.
  double accuracy = 1;
  int centipawn_loss = 0;
  bool sound = true;
  std::vector<Reason> reasons = {};
};

/// On a candidate of `before`, which leads to `after`.
Verdict make_verdict(const Insight& before, Move move, const Insight& after, Judgement judgement);

/// Adds the reasons, and whether it is sound.
void explain(Verdict& verdict, const Insight& before, const Insight& after, bool by_engine);

}  // namespace hunch
