// ChessBench's files: records back to back, then a 64-bit end offset for each.
#include <bit>
#include <cstring>

#include "chess/movegen.h"
#include "data/formats/format.h"
#include "data/store/record_bytes.h"
#include "util/io/decompress.h"
#include "util/text.h"

namespace hunch {
namespace {

double read_chance(RecordReader& reader) {
  uint64_t bits = 0;
  for (const char byte : reader.take(sizeof bits)) bits = bits << 8 | static_cast<uint8_t>(byte);
  const auto chance = std::bit_cast<double>(bits);
  if (std::isnan(chance) || chance < 0 || chance > 1) fail("{} is not a probability", chance);
  return chance;
}

/// Athena's field, which counts the moves after this one. Its older files have a bare number.
int read_mate(std::string_view field) {
  if (field.size() > 1 && field[0] == 1) return field.ends_with('#') ? 1 : 0;
  if (field.size() > 1 && field[0] == 0) field.remove_prefix(1);
  RecordReader::require(field.size() <= 10);
  uint64_t bits = 0;
  for (size_t i = 0; i < field.size(); ++i) bits |= uint64_t{field[i] & 127U} << 7 * i;
  const auto moves = static_cast<int64_t>(bits);
  RecordReader::require(moves > -LabelScore::kLongestMate && moves < LabelScore::kLongestMate);
  return static_cast<int>(moves > 0 ? moves + 1 : moves);
}

/// What follows the FEN says which of the three kinds of record this is.
void add_to_label(RecordReader reader, const Position& position, Label& label) {
  const size_t size = reader.rest().size();
  if (size == 4 || size == 5) {
    label.best = read_move(position, reader.rest());
  } else if (size == sizeof(double)) {
    label.score = LabelScore::of_win_chance(read_chance(reader));
  } else {
    const Move move = read_move(position, reader.text());
    LabelScore score = LabelScore::of_win_chance(read_chance(reader));
    const int mate = is_checkmate(position.after(move)) ? 1 : read_mate(reader.rest());
    if (mate != 0) score = {.mate = mate};
    if (label.score_of(move) == nullptr) label.moves.push_back({move, score});
  }
}

class BagSource : public RecordSource {
 public:
  BagSource(const fs::path& path, std::atomic<uint64_t>* bytes_read)
      : name_(path.string()),
        file_(path),
        bytes_(file_.bytes()),
        compressed_(to_lower(name_).ends_with('z')),
        bytes_read_(bytes_read) {
    if (bytes_.empty()) return;
    if (bytes_.size() < kOffsetBytes) fail_damaged();
    index_ = offset_at(bytes_.size() - kOffsetBytes);
    if (index_ > bytes_.size() - kOffsetBytes || (bytes_.size() - index_) % kOffsetBytes != 0) {
      fail_damaged();
    }
    records_ = (bytes_.size() - index_) / kOffsetBytes;
    advance();
  }

  bool cut_off() const override { return false; }
  std::string complaint() const override { return "holds no ChessBench record that can be read"; }

  /// Joins neighbouring action values of one position into one text, each preceded by its length.
  std::optional<PgnText> next() override {
    if (!ahead_) return std::nullopt;
    PgnText text{.text = {}, .line = taken_};
    // A record starts with the FEN's length, which takes one byte, and then the FEN.
    const size_t length = ahead_->empty() ? 0 : 1 + static_cast<uint8_t>(ahead_->front());
    const std::string fen = ahead_->substr(0, length);
    const auto joins = [&] {
      return ahead_ && ahead_->size() > length + sizeof(double) && ahead_->starts_with(fen);
    };
    for (bool more = true; more;) {
      more = length > 0 && joins() && taken_ - text.line < MoveList::kCapacity;
      put_text(text.text, *ahead_);
      advance();
      more = more && joins();
    }
    return text;
  }

  Parsed parse(const PgnText& text) const override {
    return catching_faults(text.line, [&] {
      std::optional<Position> position;
      Label label;
      for (RecordReader all(text.text); !all.rest().empty();) {
        RecordReader reader(all.text());
        const std::string_view fen = reader.text();
        if (!position) position = read_fen(fen);
        add_to_label(reader, *position, label);
      }
      if (std::ssize(label.moves) == MoveList(*position).size()) label.choose_best();
      return labelled_position(*position, std::move(label));
    });
  }

 private:
  static constexpr size_t kOffsetBytes = sizeof(uint64_t);
  static constexpr size_t kLongestRecord = 4096;

  [[noreturn]] void fail_damaged() const {
    fail("{} is cut off, or is no ChessBench file: its index does not fit it", name_);
  }

  uint64_t offset_at(size_t place) const {
    uint64_t offset = 0;
    std::memcpy(&offset, bytes_.data() + place, sizeof offset);
    return offset;
  }

  void advance() {
    ahead_.reset();
    if (taken_ == records_) return;
    const uint64_t end = offset_at(index_ + kOffsetBytes * taken_++);
    if (end < begin_ || end > index_ || end - begin_ > kLongestRecord) fail_damaged();
    ahead_ = bytes_.substr(begin_, end - begin_);
    *bytes_read_ += end - std::exchange(begin_, end) + kOffsetBytes;
    if (taken_ % (1 << 20) == 0) file_.release_pages();
    if (compressed_) ahead_ = unpack_zstd(*ahead_, kLongestRecord).value_or("");
  }

  std::string name_;
  MappedFile file_;
  std::string_view bytes_;
  bool compressed_;
  std::atomic<uint64_t>* bytes_read_;
  uint64_t index_ = 0;
  uint64_t records_ = 0;
  uint64_t taken_ = 0;
  uint64_t begin_ = 0;
  std::optional<std::string> ahead_;  ///< Record number `taken_`, counted from 1.
};

}  // namespace

std::unique_ptr<RecordSource> open_bag(const fs::path& path, std::atomic<uint64_t>* bytes_read) {
  return std::make_unique<BagSource>(path, bytes_read);
}

}  // namespace hunch
