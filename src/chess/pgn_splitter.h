#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "util/io/stream.h"

namespace hunch {

/// A game's text, comments and variations included, may be this long.
inline constexpr size_t kMaxPgnGameBytes = 4 << 20;

/// The text of one game, or of whatever stood between two games.
struct PgnText {
  enum class State : uint8_t { Whole, TooLong, CutOff };

  std::string text;
  uint64_t line = 1;  ///< Where the text starts in its file.
  State state = State::Whole;
};

/// Cuts a stream into games, in constant memory. It does not play the moves: that is the costly
/// part of reading, which parse_pgn() can then do on many threads.
class PgnSplitter {
 public:
  /// The games come with plain spaces, and without the marks that quote a mail.
  explicit PgnSplitter(std::unique_ptr<ByteSource> source);

  std::optional<PgnText> next();

  /// Whether the source ended in the middle of a compressed stream.
  bool cut_off() const { return source_->cut_off(); }

 private:
  std::string_view pending() const { return std::string_view(buffer_).substr(used_); }
  void read_until(size_t size);
  void consume(size_t size);
  void skip_to_next_game();

  std::unique_ptr<ByteSource> source_;
  std::string buffer_;
  size_t used_ = 0;
  uint64_t line_ = 1;
  bool ended_ = false;
};

/// Line breaks in any of the three styles.
uint64_t count_lines(std::string_view text);

}  // namespace hunch
