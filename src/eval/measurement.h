// A measurement says what it notes down about each position, and which figures follow from that.
// Grouping, intervals, comparisons, dumps and reports are then the same for all of them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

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
  /// Called from many threads. May return nothing, for a position that it cannot use.
  std::function<std::vector<Observation>(const Moment&)> observe;
  /// What it needs, for the message if it finds no position that it can use.
  std::string needs;
  /// What an observation is of, and what the bootstrap draws.
  std::string counted = "positions";
  std::string resampled = "games";
};

Breakdown by_rating(std::string key = "by_rating", std::string title = "By rating");
Breakdown by_speed();

/// For a measurement whose breakdowns start with a top-level one, by_rating() and by_speed(): the
/// first top-level group, and the moment's band and speed.
std::vector<GroupId> usual_groups(const Moment& moment);

/// Where a measurement's own breakdowns start.
inline constexpr size_t kFirstOwnBreakdown = 3;

}  // namespace hunch
