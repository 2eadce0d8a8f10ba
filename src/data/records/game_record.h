#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chess/context.h"
#include "chess/pgn.h"
#include "data/records/label.h"
#include "util/date.h"

namespace hunch {

/// Datasets store these values.
enum class Termination : uint8_t { Unknown, Normal, Time, Abandoned, Infraction, Other };

inline constexpr std::array<std::string_view, 6> kTerminationNames = {
    "unknown", "normal", "time", "abandoned", "infraction", "other"};

/// The positions of a game are those before its moves. The positions of the other kinds are the
/// labelled ones, and their moves are only history. Datasets store these values.
enum class RecordKind : uint8_t { Game, Positions, Puzzle };

inline constexpr std::array<std::string_view, 3> kRecordKindNames = {"game", "positions", "puzzle"};

/// What filters look at: everything about a game but its moves. Arrays are indexed by Color.
struct GameInfo {
  std::array<std::string, 2> players;
  std::array<std::optional<int>, 2> elo;
  std::optional<TimeControl> time_control;
  std::optional<TimeControl> black_time_control;  ///< Only where it is not White's.
  std::optional<int64_t> time;                    ///< When it began, in seconds since 1970.
  Speed speed = Speed::Unknown;
  Result result = Result::Unknown;
  Termination termination = Termination::Unknown;
  bool has_bot = false;
  bool has_clocks = false;
  int plies = 0;
  RecordKind kind = RecordKind::Game;
  int labels = 0;

  /// Whether its positions are its labels. `labelled` asks for that even of a game.
  bool goes_by_labels(bool labelled) const { return labelled || kind != RecordKind::Game; }
  int positions(bool labelled) const { return goes_by_labels(labelled) ? labels : plies; }

  bool operator==(const GameInfo&) const = default;
};

/// Longer names are cut, so that a record's size is bounded.
inline constexpr size_t kLongestName = 255;

/// Where a record came from.
struct GameOrigin {
  std::string file;     ///< Without its folder, unless two inputs have the same name.
  uint64_t number = 0;  ///< Its place there, from 1. Records that cannot be used count too.
  std::string id;       ///< A game's link or Site tag, or a puzzle's id. Empty if it has none.
};

/// A whole game, as datasets keep it.
struct GameRecord {
  GameInfo info;
  Position start = Position::start();
  std::vector<Move> moves;
  /// The mover's seconds left after each move. Empty unless info.has_clocks.
  std::vector<std::optional<double>> clocks;
  /// The %eval after each move, or empty. If there are any, `labels` follow from them.
  std::vector<std::optional<Evaluation>> evals;
  std::vector<Label> labels;  ///< In the order of their plies.
  std::string themes;         ///< Of a puzzle, separated by spaces.
  /// A build drops records that repeat this. Unlike game_identity(), it covers the players and the
  /// tags that tell two playings of the same moves apart. It is not stored.
  uint64_t duplicate_key = 0;
  /// A dataset keeps it beside the record, so that it has no say in a split or a sample.
  GameOrigin origin;
  /// In a test set, the plies to measure, in order. Not stored in datasets.
  std::optional<std::vector<int>> marked_plies;
  /// What its file had that could not be used, and where. Not stored either.
  std::vector<std::string> warnings;
  uint64_t line = 0;

  Color mover(int ply) const { return ply % 2 == 0 ? start.turn() : ~start.turn(); }

  /// Call it once the moves are in place.
  void set_labels(RecordKind kind, std::vector<Label> given);

  /// Makes the labels that follow from `evals`. to_record() only counts them, since a dataset
  /// stores the scores alone.
  void expand_evals();
  /// Null if the position has none.
  const Label* label_at(int ply) const;

  /// For the player of move `ply`. Nothing if the game has no result.
  std::optional<OwnResult> own_result(int ply) const {
    if (info.result == Result::Unknown) return std::nullopt;
    if (info.result == Result::Draw) return OwnResult::Draw;
    return info.result == win_for(mover(ply)) ? OwnResult::Win : OwnResult::Loss;
  }

  /// What the player of move `ply` knew before playing it.
  Context context(int ply) const;

  /// That side's, unless the player went berserk: that halves the clock and ends the increment
  /// without changing the tag.
  std::optional<TimeControl> time_control_of(Color color) const;

  /// How long move `ply` took. Nothing for each side's first move, which Lichess does not time,
  /// and where the clocks do not add up.
  std::optional<double> think_seconds(int ply) const;
};

inline constexpr std::string_view kPliesTag = "HunchPlies";
inline constexpr std::string_view kBotTag = "HunchHasBot";

GameRecord to_record(const PgnGame& game);
std::string write_pgn(const GameRecord& record);

}  // namespace hunch
