#include "data/store/label_codec.h"

#include <cmath>

#include "chess/movegen.h"

namespace hunch {
namespace {

/// A game's own first byte never has the top bit.
enum BlockFlag : uint8_t { KindBits = 3, FromEvals = 4, IsBlock = 128 };
enum LabelFlag : uint8_t { HasBest = 1, HasScore = 2 };
enum ScoreUnit : uint8_t { Centipawns, Mate, Thousandths };

void put_score(std::string& out, const LabelScore& score) {
  const bool whole = score.centipawns == std::floor(score.centipawns);
  const ScoreUnit unit = score.mate != 0 ? Mate : whole ? Centipawns : Thousandths;
  const int64_t value =
      unit == Mate ? score.mate : std::llround(score.centipawns * (whole ? 1 : 1000));
  put_number(out, zigzag(value) << 2 | unit);
}

LabelScore read_score(RecordReader& reader) {
  const uint64_t code = reader.number();
  const int64_t value = unzigzag(code >> 2);
  if ((code & 3) != Mate)
    return {static_cast<double>(value) / ((code & 3) == Centipawns ? 1 : 1000)};
  RecordReader::require(std::abs(value) <= LabelScore::kLongestMate);
  return {.mate = static_cast<int>(value)};
}

/// Each score is a change from the last, which mostly takes a single byte.
void put_evals(std::string& out, const GameRecord& game) {
  int64_t last = 0;
  for (const auto& eval : game.evals) {
    if (!eval) {
      put_number(out, 0);
    } else if (eval->mate) {
      put_number(out, 1);
      put_number(out, zigzag(eval->value));
    } else {
      put_number(out, 2 + zigzag(eval->value - std::exchange(last, eval->value)));
    }
  }
}

void read_evals(RecordReader& reader, GameRecord& game) {
  int64_t last = 0;
  game.evals.resize(game.moves.size());
  for (auto& eval : game.evals) {
    const uint64_t code = reader.number();
    if (code == 1) eval = {static_cast<int>(unzigzag(reader.number())), true};
    if (code > 1) eval = {static_cast<int>(last += unzigzag(code - 2)), false};
  }
}

void put_label(std::string& out, const Label& label) {
  put_number(out, label.ply);
  put_number(out, label.depth);
  put_number(out,
             label.moves.size() << 2 | (label.best ? HasBest : 0) | (label.score ? HasScore : 0));
  if (label.best) put_move(out, *label.best);
  if (label.score) put_score(out, *label.score);
  for (const auto& [move, score] : label.moves) {
    put_move(out, move);
    put_score(out, score);
  }
}

Label read_label(RecordReader& reader, size_t plies) {
  const uint64_t ply = reader.number();
  Label label{static_cast<int>(ply), static_cast<int>(reader.number())};
  const uint64_t parts = reader.number();
  RecordReader::require(ply <= plies && parts >> 2 <= MoveList::kCapacity);
  if ((parts & HasBest) != 0) label.best = reader.move();
  if ((parts & HasScore) != 0) label.score = read_score(reader);
  label.moves.resize(parts >> 2);
  for (ScoredMove& scored : label.moves) scored = {reader.move(), read_score(reader)};
  return label;
}

}  // namespace

void encode_labels(const GameRecord& game, std::string& out) {
  const size_t count = game.evals.empty() ? game.labels.size() : game.info.labels;
  if (count == 0) return;
  std::string block;
  if (game.evals.empty()) {
    put_text(block, game.themes);
    for (const Label& label : game.labels) put_label(block, label);
  } else {
    put_evals(block, game);
  }
  out += static_cast<char>(IsBlock | (game.evals.empty() ? 0 : FromEvals) |
                           static_cast<int>(game.info.kind));
  put_number(out, count);
  put_text(out, block);
}

LabelBlock LabelBlock::take(RecordReader& record) {
  if (record.rest().empty() || (record.rest()[0] & IsBlock) == 0) return {};
  const uint8_t flags = record.byte();
  const uint64_t count = record.number();
  RecordReader::require((flags & KindBits) < kRecordKindNames.size() && count <= kMaxGamePlies + 1);
  return {static_cast<RecordKind>(flags & KindBits), (flags & FromEvals) != 0,
          static_cast<int>(count), record.text()};
}

void LabelBlock::decode(GameRecord& game) const {
  game.evals.clear();
  game.labels.clear();
  game.themes.clear();
  if (labels == 0) return;
  RecordReader reader(bytes);
  if (from_evals) {
    read_evals(reader, game);
    game.expand_evals();
    RecordReader::require(std::ssize(game.labels) == labels);
    return;
  }
  game.themes = reader.text();
  for (int i = 0; i < labels; ++i) game.labels.push_back(read_label(reader, game.moves.size()));
}

}  // namespace hunch
