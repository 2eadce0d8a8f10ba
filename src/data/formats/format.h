// The kinds of file that records are read from.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "data/records/game_record.h"
#include "util/error.h"
#include "util/io/line_reader.h"
#include "util/text.h"

namespace hunch {

using Parsed = std::variant<GameRecord, PgnFault, NotAGame>;

/// One file. Cutting it up is cheap and done by one thread; parsing is done by many.
class RecordSource {
 public:
  virtual ~RecordSource() = default;

  virtual std::optional<PgnText> next() = 0;
  virtual Parsed parse(const PgnText& text) const = 0;
  virtual bool cut_off() const = 0;

  /// What to say after the file's name if nothing in it can be read.
  virtual std::string complaint() const = 0;
};

/// The content tells the formats apart, except for ChessBench's, which goes by its name.
/// `bytes_read` is raised as the file is used up.
std::unique_ptr<RecordSource> open_records(const fs::path& path, std::atomic<uint64_t>* bytes_read);

/// The same for what open_text() gives.
std::unique_ptr<RecordSource> open_records(std::unique_ptr<ByteSource> text);

/// Whether a file in a folder has the name of a format that open_records() reads.
bool has_records_name(const fs::path& path);

// The formats other than PGN. Their parsers throw an Error, or a BadRecord to give a reason.

struct BadRecord : Error {
  BadRecord(std::string_view why, const std::string& detail) : Error(detail), reason(why) {}
  std::string_view reason;
};

/// Turns what `parse` throws into a fault at `line`.
Parsed catching_faults(uint64_t line, const std::function<GameRecord()>& parse);

Position read_fen(std::string_view fen);
Move read_move(const Position& position, std::string_view text);

/// A record that is one position and its label.
GameRecord labelled_position(const Position& position, Label label);

/// Hunch's own lines, FEN-and-move pairs, and Lichess's evaluations.
GameRecord parse_json_line(std::string_view line);

/// A FEN, or EPD with an optional best move.
GameRecord parse_epd_line(std::string_view line);

/// Lichess's and DeepMind's CSV.
class PuzzleColumns {
 public:
  /// Nothing if a file that starts with this line is no table of puzzles.
  static std::optional<PuzzleColumns> of_first_line(std::string_view line);

  bool is_header(std::string_view line) const { return trim(line) == header_; }
  GameRecord parse(std::string_view line) const;

 private:
  static constexpr size_t kAbsent = -1;

  char separator_ = ',';
  std::string header_;
  size_t id_ = 0;
  size_t fen_ = 1;
  size_t moves_ = 2;
  size_t rating_ = 3;
  size_t themes_ = 7;
  size_t pgn_ = kAbsent;
};

std::unique_ptr<RecordSource> open_bag(const fs::path& path, std::atomic<uint64_t>* bytes_read);

}  // namespace hunch
