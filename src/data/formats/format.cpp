#include "data/formats/format.h"

#include <algorithm>

#include "chess/fen_text.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/text.h"

namespace hunch {
namespace {

class PgnSource : public RecordSource {
 public:
  explicit PgnSource(std::unique_ptr<ByteSource> source) : splitter_(std::move(source)) {}

  std::optional<PgnText> next() override { return splitter_.next(); }
  bool cut_off() const override { return splitter_.cut_off(); }
  std::string complaint() const override {
    return "is not PGN (it has no tags and no playable moves), nor puzzle CSV, nor a FEN or a "
           "JSON object on each line";
  }

  Parsed parse(const PgnText& text) const override {
    auto parsed = parse_pgn(text);
    if (const auto* game = std::get_if<PgnGame>(&parsed)) return to_record(*game);
    if (auto* fault = std::get_if<PgnFault>(&parsed)) return std::move(*fault);
    return NotAGame{};
  }

 private:
  PgnSplitter splitter_;
};

/// A record on each line.
class LineSource : public RecordSource {
 public:
  using Parser = std::function<GameRecord(std::string_view)>;

  LineSource(std::unique_ptr<ByteSource> source, std::string_view what, Parser parser,
             std::optional<PuzzleColumns> columns = {})
      : lines_(std::move(source), columns.has_value()),
        what_(what),
        parser_(std::move(parser)),
        columns_(std::move(columns)) {}

  bool cut_off() const override { return lines_.cut_off(); }
  std::string complaint() const override {
    return fmt::format("looks like {}, but no line of it can be read", what_);
  }

  std::optional<PgnText> next() override {
    using enum PgnText::State;
    auto line = lines_.next();
    if (!line) return std::nullopt;
    return PgnText{std::move(line->text), line->number,
                   line->cut_off    ? CutOff
                   : line->too_long ? TooLong
                                    : Whole};
  }

  Parsed parse(const PgnText& text) const override {
    if (columns_ && columns_->is_header(text.text)) return NotAGame{};
    return catching_faults(text.line, [&] {
      if (text.state == PgnText::State::CutOff)
        throw BadRecord("cut_off", "the file ends inside it");
      if (text.state == PgnText::State::TooLong)
        throw BadRecord("too_long", "the line is over the limit of 1 MB");
      return parser_(text.text);
    });
  }

 private:
  LineReader lines_;
  std::string_view what_;
  Parser parser_;
  std::optional<PuzzleColumns> columns_;
};

/// A PGN file may also start with a brace, but not with a quoted key after it.
bool starts_like_json(std::string_view line) {
  if (!line.starts_with('{')) return false;
  line = trim(line.substr(1));
  const size_t end = line.find('"', 1);
  return line.starts_with('"') && end != std::string_view::npos &&
         trim(line.substr(end + 1)).starts_with(':');
}

bool starts_like_json_array(std::string_view text) {
  return text.starts_with('[') && starts_like_json(trim(text.substr(1)));
}

bool is_bag_name(const fs::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".bag" || extension == ".bagz";
}

}  // namespace

std::unique_ptr<RecordSource> open_records(const fs::path& path,
                                           std::atomic<uint64_t>* bytes_read) {
  if (is_bag_name(path)) return open_bag(path, bytes_read);
  return open_records(open_text(path, bytes_read));
}

std::unique_ptr<RecordSource> open_records(std::unique_ptr<ByteSource> text) {
  std::string head;
  auto source = peek(std::move(text), 16 << 10, head);
  std::string_view rest = head;
  if (rest.starts_with(kUtf8Bom)) rest.remove_prefix(kUtf8Bom.size());
  if (starts_like_json_array(trim(rest)))
    fail("this is a JSON array, and one object on each line is wanted; `jq -c '.[]'` makes those");
  // A title or a damaged line may come first, and is then skipped like any bad line.
  constexpr int kLinesTried = 8;
  for (int tried = 0; tried < kLinesTried && !(rest = trim(rest)).starts_with('['); ++tried) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    if (starts_like_json(line)) {
      return std::make_unique<LineSource>(std::move(source), "JSON Lines", parse_json_line);
    }
    // A game may have its FEN tag first, behind the marks of a mail.
    if (line.find("[FEN") == std::string_view::npos && starts_with_fen(line) &&
        !PuzzleColumns::of_first_line(line)) {
      return std::make_unique<LineSource>(std::move(source), "a list of FENs", parse_epd_line);
    }
    if (const auto columns = PuzzleColumns::of_first_line(line)) {
      const auto parse = [table = *columns](std::string_view row) { return table.parse(row); };
      return std::make_unique<LineSource>(std::move(source), "a table of puzzles", parse, columns);
    }
  }
  return std::make_unique<PgnSource>(std::move(source));
}

bool has_records_name(const fs::path& path) {
  fs::path name = to_lower(path.filename().string());
  if (name.string().starts_with('.')) return false;
  if (name.extension() == ".zst" || name.extension() == ".gz" || name.extension() == ".bz2") {
    name = name.stem();
  }
  constexpr std::array kExtensions = {".pgn", ".jsonl", ".csv", ".epd", ".bag", ".bagz"};
  return std::ranges::find(kExtensions, name.extension().string()) != kExtensions.end();
}

Parsed catching_faults(uint64_t line, const std::function<GameRecord()>& parse) {
  try {
    GameRecord record = parse();
    std::string bytes;
    encode_game(record, bytes);
    record.duplicate_key = hash_bytes(bytes);
    return record;
  } catch (const BadRecord& error) {
    return PgnFault{error.reason, error.what(), line};
  } catch (const Error& error) {
    return PgnFault{"bad_record", error.what(), line};
  }
}

Position read_fen(std::string_view fen) {
  try {
    return Position::from_fen(fen);
  } catch (const Error& error) {
    throw BadRecord("bad_fen", error.what());
  }
}

Move read_move(const Position& position, std::string_view text) {
  try {
    return parse_move(position, trim(text));
  } catch (const Error& error) {
    throw BadRecord("illegal_move", error.what());
  }
}

GameRecord labelled_position(const Position& position, Label label) {
  if (MoveList(position).empty()) throw BadRecord("no_moves", "the position has no legal move");
  GameRecord record;
  record.start = position;
  record.set_labels(RecordKind::Positions, {std::move(label)});
  return record;
}

GameRecord parse_epd_line(std::string_view line) {
  constexpr size_t kLeastFields = 4;
  const std::string plain = plain_fen(line.substr(0, line.find(';')));
  const auto words = split_words(plain);
  std::string fen;
  for (size_t i = 0; i < std::min<size_t>(words.size(), kLeastFields + 2); ++i) {
    if (words[i] == "bm" || (i >= kLeastFields && !parse_number<int>(words[i]))) break;
    fen += fmt::format("{} ", words[i]);
  }
  const Position position = read_fen(fen);
  Label label;
  if (const size_t best = line.find(" bm "); best != std::string_view::npos) {
    const std::string_view moves = trim(line.substr(best + 4));
    label.best = read_move(position, moves.substr(0, moves.find_first_of(" ;")));
  }
  return labelled_position(position, label);
}

}  // namespace hunch
