#include <algorithm>

#include "chess/movegen.h"
#include "data/formats/format.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

std::vector<std::string> split_fields(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') {
      if (!quoted && i > 0 && line[i - 1] == '"') fields.back() += '"';
      quoted = !quoted;
    } else if (line[i] == separator && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += line[i];
    }
  }
  return fields;
}

/// The position at the end of the game in DeepMind's PGN column.
Position position_after(std::string_view pgn) {
  const auto parsed = parse_pgn({std::string(pgn)});
  const auto* game = std::get_if<PgnGame>(&parsed);
  if (game == nullptr) throw BadRecord("illegal_move", "its PGN cannot be played");
  Position position = game->start;
  for (const PgnMove& move : game->moves) position.play(move.move);
  return position;
}

/// A spreadsheet may add a separator of thousands and decimals, as its country writes them. Since
/// no rating is under 10, "1.266" can only be a thousand and more.
std::optional<int> read_rating(std::string_view field) {
  std::string text = with_plain_spaces(field);
  if (text.find_first_of("123456789") == std::string::npos) return std::nullopt;
  const size_t thousands = text.find_first_of("0123456789", 1);
  const auto digits_from = [&](size_t at) {
    return std::min(text.size(), text.find_first_not_of("0123456789", at)) - at;
  };
  if (thousands != std::string::npos && thousands > 1 && digits_from(thousands) == 3 &&
      text.find_first_of("eE") == std::string::npos)
    text.erase(1, thousands - 1);
  std::ranges::replace(text, ',', '.');
  constexpr int kLowest = 10;
  const auto rating = parse_number<double>(text);
  if (!rating || *rating < kLowest || *rating > kHighestRating)
    fail("{} is not a rating from {} to {}", quote(field), kLowest, kHighestRating);
  return static_cast<int>(std::lround(*rating));
}

}  // namespace

std::optional<PuzzleColumns> PuzzleColumns::of_first_line(std::string_view line) {
  if (line.starts_with('[') || line.starts_with('{')) return std::nullopt;
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<std::string> fields = split_fields(line, separator);
    PuzzleColumns columns;
    columns.separator_ = separator;
    if (fields.size() > columns.moves_ && std::ranges::count(fields[columns.fen_], '/') == 7) {
      return columns;
    }
    const auto column = [&](std::string_view name) {
      const auto found = std::ranges::find_if(fields, [&](const std::string& field) {
        return equals_ignoring_case(trim(field), name);
      });
      return found == fields.end() ? kAbsent : static_cast<size_t>(found - fields.begin());
    };
    columns.header_ = trim(line);
    columns.id_ = column("PuzzleId");
    columns.fen_ = column("FEN");
    columns.moves_ = column("Moves");
    columns.rating_ = column("Rating");
    columns.themes_ = column("Themes");
    columns.pgn_ = column("PGN");
    if (columns.moves_ != kAbsent && (columns.fen_ != kAbsent || columns.pgn_ != kAbsent)) {
      return columns;
    }
  }
  return std::nullopt;
}

GameRecord PuzzleColumns::parse(std::string_view line) const {
  const std::vector<std::string> fields = split_fields(line, separator_);
  const auto field = [&](size_t column) {
    return column < fields.size() ? trim(fields[column]) : "";
  };
  const auto moves = split_words(field(moves_));
  if (moves.size() < 2 || moves.size() > kMaxGamePlies) {
    fail("a puzzle needs the opponent's move and then the solution, not {}", quote(field(moves_)));
  }

  GameRecord record;
  record.start =
      field(fen_).empty() && pgn_ != kAbsent ? position_after(field(pgn_)) : read_fen(field(fen_));
  Position position = record.start;
  for (const std::string_view text : moves) {
    position.play(record.moves.emplace_back(read_move(position, text)));
  }
  const auto plies = static_cast<int>(moves.size());
  const bool mates = plies % 2 == 0 && is_checkmate(position);
  std::vector<Label> labels;
  for (int ply = 1; ply < plies; ply += 2) {
    Label& label = labels.emplace_back(Label{.ply = ply, .best = record.moves[ply]});
    if (!mates) continue;
    label.score = LabelScore{.mate = (plies - ply + 1) / 2};
    label.moves = {{*label.best, *label.score}};
  }
  record.set_labels(RecordKind::Puzzle, std::move(labels));

  record.info.elo.fill(read_rating(field(rating_)));
  record.themes = field(themes_);
  record.origin.id = field(id_).substr(0, kLongestName);
  return record;
}

}  // namespace hunch
