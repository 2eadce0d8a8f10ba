#include "chess/pgn_splitter.h"

#include <algorithm>
#include <array>

#include "chess/game.h"
#include "chess/pgn_lexer.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

using Kind = PgnToken::Kind;

/// Text that must follow a game's end before the end is trusted: the last token of a buffer may
/// be only the first half of one.
constexpr size_t kLookahead = 64 << 10;

struct GameEnd {
  size_t offset;
  bool finished;  ///< By a result or by the next game, rather than by the end of the text.
};

/// Whether a tag opens a new game although the last one had no moves, nor even a result.
class TagSection {
 public:
  bool starts_over(const PgnToken& tag, std::string_view gap) {
    const auto same = [&](std::string_view name) { return equals_ignoring_case(name, tag.text); };
    const bool may_start = same("Event") || (gap.size() > 1 && count_lines(gap) > 1);
    if (may_start && std::any_of(names_.begin(), names_.begin() + count_, same)) return true;
    if (count_ < names_.size()) names_[count_++] = tag.text;
    return false;
  }

 private:
  std::array<std::string_view, 8> names_;  ///< The first few.
  size_t count_ = 0;
};

/// Whether White's first move stands at the start of `text`.
bool starts_with_move_one(std::string_view text) {
  if (!text.starts_with("1.")) return false;
  const std::string_view rest = trim(text.substr(2, 8));
  return !rest.starts_with('.') && !rest.starts_with("…");
}

/// Takes off what copying adds to a game: odd spaces, and the marks that quote a mail.
class CopiedText : public ByteSource {
 public:
  explicit CopiedText(std::unique_ptr<ByteSource> source)
      : source_(in_whole_lines(std::move(source))) {}

  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    const size_t before = out.size();
    while (out.size() == before && source_->read(out)) {
      const auto piece = [&] { return std::string_view(out).substr(before); };
      const auto replace = [&](const std::string& text) { out.replace(before, out.size(), text); };
      if (ascii_length(piece()) < piece().size()) replace(with_plain_spaces(piece()));
      if (piece().find('>') != std::string_view::npos) replace(unquoted(piece()));
    }
    return out.size() > before;
  }

 private:
  static std::string unquoted(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
      const std::string_view marks = text.substr(0, text.find_first_not_of("> \t"));
      if (marks.find('>') != std::string_view::npos) text.remove_prefix(marks.size());
      const std::string_view line =
          text.substr(0, std::ranges::find_if(text, is_newline) - text.begin() + 1);
      plain += line;
      text.remove_prefix(line.size());
    }
    return plain;
  }

  std::unique_ptr<ByteSource> source_;
};

GameEnd find_game_end(std::string_view text) {
  PgnLexer lexer(text);
  TagSection tags;
  bool in_moves = false;
  std::optional<size_t> first_move;
  int depth = 0;
  while (true) {
    if (in_moves) lexer.skip_plain_words();
    const size_t previous_end = lexer.offset();
    const PgnToken token = lexer.next();
    switch (token.kind) {
      case Kind::End: return {text.size(), false};
      case Kind::Tag:
      case Kind::BrokenTag:
        if (in_moves ||
            tags.starts_over(token, text.substr(previous_end, token.start - previous_end))) {
          return {token.start, true};
        }
        break;
      case Kind::UnclosedComment: return {lexer.offset(), lexer.offset() < text.size()};
      case Kind::OpenVariation: ++depth; break;
      case Kind::CloseVariation: depth = std::max(depth - 1, 0); break;
      case Kind::Word:
        in_moves = true;
        if (depth > 0 || is_letter(token.text[0])) break;
        if (parse_result(token.text)) return {lexer.offset(), true};
        if (!starts_with_move_one(text.substr(token.start))) break;
        // Without tags or a result, a game ends where the moves are counted from 1 again.
        if (first_move && lexer.starts_line(token.start)) {
          const std::string_view moves = text.substr(*first_move, token.start - *first_move);
          if (moves.find("2.") != std::string_view::npos || count_lines(moves) > 1)
            return {token.start, true};
        }
        if (!first_move) first_move = token.start;
        break;
      case Kind::Comment: break;
    }
  }
}

}  // namespace

uint64_t count_lines(std::string_view text) {
  const auto count_of = [&](char wanted) {
    // Counted in a byte, so that a vector does many at a time.
    constexpr size_t kBlock = 240;
    uint64_t total = 0;
    for (size_t at = 0; at < text.size(); at += kBlock) {
      uint8_t found = 0;
      for (const char c : text.substr(at, kBlock)) found += c == wanted ? 1 : 0;
      total += found;
    }
    return total;
  };
  const uint64_t feeds = count_of('\n');
  return feeds > 0 ? feeds : count_of('\r');
}

PgnSplitter::PgnSplitter(std::unique_ptr<ByteSource> source)
    : source_(std::make_unique<CopiedText>(std::move(source))) {}

void PgnSplitter::read_until(size_t size) {
  if (ended_ || pending().size() >= size) return;
  buffer_.erase(0, used_);
  used_ = 0;
  while (!ended_ && buffer_.size() < 2 * size) ended_ = !source_->read(buffer_);
}

void PgnSplitter::consume(size_t size) {
  line_ += count_lines(pending().substr(0, size));
  used_ += size;
}

/// After an overlong game, whose structure is unknown: skips to a line that starts a tag section.
void PgnSplitter::skip_to_next_game() {
  bool after_tag = true;
  while (read_until(kLookahead), !pending().empty()) {
    const std::string_view rest = pending();
    const size_t length = std::ranges::find_if(rest, is_newline) - rest.begin();
    const std::string_view line = rest.substr(0, length);
    if (!trim(line).empty()) {
      const bool tag = PgnLexer(line).next().kind == Kind::Tag;
      if (tag && !after_tag) return;
      after_tag = tag;
    }
    consume(std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1)));
  }
}

std::optional<PgnText> PgnSplitter::next() {
  for (size_t window = 2 * kLookahead;; window *= 2) {
    read_until(window);
    const std::string_view text = pending().substr(0, window);
    if (text.empty()) return std::nullopt;
    const bool last = ended_ && text.size() == pending().size();
    const GameEnd end = find_game_end(text);
    if (end.offset > kMaxPgnGameBytes) {
      PgnText game{std::string(text.substr(0, kLookahead)), line_, PgnText::State::TooLong};
      skip_to_next_game();
      return game;
    }
    if (last || end.offset + kLookahead <= text.size()) {
      const bool cut = !end.finished && cut_off();
      PgnText game{std::string(text.substr(0, end.offset)), line_,
                   cut ? PgnText::State::CutOff : PgnText::State::Whole};
      consume(end.offset);
      return game;
    }
  }
}

}  // namespace hunch
