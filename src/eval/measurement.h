// A measurement says what it notes down about each position, and which figures follow from that.
// Grouping, intervals, comparisons, dumps and reports are then the same for all of them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/records/bands.h"
#include "data/records/game_record.h"
#include "play/policy_report.h"
#include "predict/predictor.h"

namespace hunch {

/// A position of a record. In a game, it is just before a move.
struct Moment {
  const GameRecord& record;
  int ply;
  const Game& game;
  Context context;

  Move played() const { return record.moves[ply]; }
};

/// A way to sort positions into groups. They may overlap, and need not cover every position.
struct Breakdown {
  std::string key;  ///< Empty for groups that stand at the top of the JSON.
  std::string title;
  std::vector<std::string> groups;
  bool ordered = true;
  /// Above 1, each run of this many groups is one category, named up to the groups' first comma.
  size_t series = 1;
};

struct GroupId {
  size_t breakdown;
  size_t group;
};

/// What one subject made of one position.
struct Observation {
  size_t subject;
  /// One for each column; NaN where it does not apply.
  std::vector<double> values;
  std::vector<GroupId> groups;
  /// More keys for its row in a dump, which no figure is made of.
  Json details = Json::object();
};

/// A prediction that a measurement needs at a moment.
struct Need {
  const Predictor* model;
  Context context;
  bool for_play = false;
  std::optional<Game> game = {};  ///< If it is not the moment's.
};

/// A number to report, from the means of the columns.
struct Figure {
  enum class Unit : uint8_t { Percent, Plain, Fine };

  std::string key;
  std::string title;
  Unit unit;
  size_t column;
  /// The column of the same thing for the people who played, or of a baseline, if there is one.
  std::optional<size_t> reference = {};
  /// Applied to the column's mean.
  double (*transform)(double) = nullptr;
  /// Divide by the reference, rather than show it alongside.
  bool ratio = false;
  bool in_table = true;
};

/// A model or a baseline.
struct Subject {
  std::string name;
  /// The steps of its move policy that bear on the figures. A baseline has none.
  std::optional<PolicyReport> policy = {};
};

struct Measurement {
  std::string title;
  std::string method;  ///< A sentence or two for the head of a report.
  /// The others are compared with the first.
  std::vector<Subject> subjects;
  std::vector<std::string> columns;
  std::vector<Figure> figures;
  std::vector<Breakdown> breakdowns;
  /// These two are called from many threads. The predictions are made in batches, between the two.
  std::function<std::vector<Need>(const Moment&)> ask;
  /// It gets a prediction for each need, and may return nothing for a position that it cannot use.
  std::function<std::vector<Observation>(const Moment&, std::span<const Prediction>)> observe;
  /// What it needs, for the message if it finds no position that it can use.
  std::string needs;
  /// What an observation is of, and what is independent of the others of its kind.
  std::string counted = "positions";
  std::string units = "games";
  /// Whether a game's positions all share one outcome, so that many tell little more than one.
  bool one_outcome_a_game = false;
};

Breakdown by_rating(Bands bands, std::string key = "by_rating", std::string title = "By rating");
Breakdown by_speed();

/// For a measurement whose breakdowns start with a top-level one, by_rating() and by_speed(): the
/// first top-level group, and the moment's band and speed.
std::vector<GroupId> usual_groups(const Moment& moment, Bands bands);

/// Where a measurement's own breakdowns start.
inline constexpr size_t kFirstOwnBreakdown = 3;

}  // namespace hunch
