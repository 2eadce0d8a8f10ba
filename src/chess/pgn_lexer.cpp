#include "chess/pgn_lexer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "util/text.h"

namespace hunch {
namespace {

using Kind = PgnToken::Kind;

constexpr size_t kNone = std::string_view::npos;
constexpr std::array<std::string_view, 3> kQuotes = {"\"", "“", "”"};

/// Control characters count as blanks, for the Ctrl-Z and the zeros that end some old files.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Markdown's marks, and brackets that close nothing. They part words as a blank does.
constexpr std::string_view kStrayMarks = "`_\\|]}";

constexpr std::array<bool, 256> kEndsWord = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0; c <= ' '; ++c) table[c] = true;
  for (const char c : std::string_view("{()[;$*")) table[c] = true;
  for (const char c : kStrayMarks) table[c] = true;
  return table;
}();

constexpr std::array<bool, 256> kIsPlain = [] {
  std::array<bool, 256> table{};
  for (char c = 0; c < 127; ++c)
    table[c] = (is_blank(c) && !is_newline(c)) || is_letter(c) || is_digit(c);
  for (const char c : std::string_view(".+#=!?")) table[c] = true;
  return table;
}();

/// Sixteen characters, of which the compiler compares all at once.
using CharacterBlock = uint8_t __attribute__((vector_size(16)));

/// Where the run of characters that starts at `at` ends. `belongs` takes a CharacterBlock and is
/// false of a zero. Runs differ in length, so a branch for each character would be mispredicted.
size_t end_of_run(std::string_view text, size_t at, auto belongs) {
  for (;; at += sizeof(CharacterBlock)) {
    CharacterBlock block{};
    if (text.size() - at >= sizeof block) {
      std::memcpy(&block, &text[at], sizeof block);
    } else {
      std::ranges::copy(text.substr(at), reinterpret_cast<char*>(&block));
    }
    const auto [first, second] = std::bit_cast<std::array<uint64_t, 2>>(belongs(block));
    const int bits = std::countr_one(first) + (~first == 0 ? std::countr_one(second) : 0);
    if (bits < 128) return at + bits / 8;
  }
}

/// The length of the quotation mark that `text` starts with, or 0.
size_t quote_length(std::string_view text) {
  for (const std::string_view quote : kQuotes) {
    if (text.starts_with(quote)) return quote.size();
  }
  return 0;
}

}  // namespace

size_t PgnLexer::line_end(size_t from) const {
  return std::find_if(text_.begin() + from, text_.end(), is_newline) - text_.begin();
}

void PgnLexer::skip_plain_words() {
  const auto plain = [](char c) { return kIsPlain[static_cast<unsigned char>(c)]; };
  while (true) {
    size_t end = std::find_if_not(text_.begin() + at_, text_.end(), plain) - text_.begin();
    if (const size_t close = end_of_short_comment(end); close != kNone) {
      at_ = close + 1;
      continue;
    }
    while (end > at_ && !is_blank(text_[end - 1])) --end;
    at_ = end;
    return;
  }
}

/// The closing brace, if a comment opens at `start` and no other does within its few words.
size_t PgnLexer::end_of_short_comment(size_t start) const {
  constexpr size_t kShort = 128;
  if (start == text_.size() || text_[start] != '{') return kNone;
  const std::string_view near = text_.substr(start + 1, kShort);
  const size_t close = near.find('}');
  return close == kNone || near.substr(0, close).find('{') != kNone ? kNone : start + 1 + close;
}

bool PgnLexer::is_stray_mark(size_t at) const {
  if (text_[at] != '*') return kStrayMarks.find(text_[at]) != kNone;
  // An asterisk is a result only on its own. Otherwise it is emphasis, or the bullet of a list.
  const char before = at == 0 ? '\n' : text_[at - 1];
  const std::string_view after = text_.substr(at + 1, 2);
  if (!after.empty() && !is_blank(after[0]) && after[0] != '[') return true;
  if (is_newline(before)) return after.size() == 2 && after[0] == ' ' && !is_blank(after[1]);
  return !is_blank(before) && before != '}' && before != ')' && before != ']';
}

bool PgnLexer::starts_line(size_t offset) const {
  // Only so many marks are looked past, so that a long row of them stays quick.
  constexpr size_t kMostMarks = 16;
  for (size_t at = offset; at > 0 && !is_newline(text_[at - 1]); --at) {
    if (offset - at == kMostMarks || std::string_view(" \t`_*#-=\"").find(text_[at - 1]) == kNone)
      return false;
  }
  return true;
}

void PgnLexer::skip_blanks() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (is_blank(c) || (kEndsWord[static_cast<unsigned char>(c)] && is_stray_mark(at_))) {
      ++at_;
    } else if (c == '%' && (at_ == 0 || is_newline(text_[at_ - 1]))) {
      at_ = line_end(at_);
    } else {
      return;
    }
  }
}

/// Where the value starts if `[Name "` stands at `bracket`, else kNone.
size_t PgnLexer::opening_quote(size_t bracket) const {
  const auto past_spaces = [&](size_t i) {
    while (i < text_.size() && (text_[i] == ' ' || text_[i] == '\t')) ++i;
    return i;
  };
  const size_t name = past_spaces(bracket + 1);
  const size_t end = end_of_run(text_, name, [](CharacterBlock c) {
    return ((c | 32) - 'a' < 26) | (c - '0' < 10) | (c == '_') | (c == '-');
  });
  const size_t quote = past_spaces(end);
  return end > name && quote_length(text_.substr(quote)) > 0 ? quote : kNone;
}

// The value ends at the first quotation mark that a bracket follows. That reads valid tags, and
// repairs the two common faults: unescaped quotation marks, and a backslash at the very end.
PgnToken PgnLexer::read_tag(size_t quote) {
  PgnToken token{Kind::BrokenTag, at_, trim(text_.substr(at_ + 1, quote - at_ - 1)), {}};
  const size_t first = quote + quote_length(text_.substr(quote));
  bool escaped = false;
  size_t i = end_of_run(text_, first, [](CharacterBlock c) {
    return (c >= ' ') & (c < 127) & (c != '"') & (c != '\\');
  });
  for (; i < text_.size() && !is_newline(text_[i]); ++i) {
    const char c = text_[i];
    if (const size_t length = c == '"' || c == '\xE2' ? quote_length(text_.substr(i)) : 0) {
      const size_t bracket = text_.find_first_not_of(" \t", i + length);
      // After an escaped mark the value may go on, so such an ending is only a last resort.
      if (bracket != kNone && text_[bracket] == ']' && (!escaped || token.kind != Kind::Tag)) {
        token.kind = Kind::Tag;
        token.value = text_.substr(first, i - first);
        at_ = bracket + 1;
        if (!escaped) break;
      }
    } else if (c == '[' && token.kind == Kind::Tag && opening_quote(i) != kNone) {
      break;
    }
    escaped = c == '\\' && !escaped;
  }
  if (token.kind == Kind::BrokenTag) at_ = i;
  return token;
}

// A comment whose brace is never closed must not swallow the games after it. One that runs into a
// line that starts with a tag ends there, unless the next brace after that closes it.
PgnToken PgnLexer::read_comment() {
  const size_t start = at_;
  size_t tag_line = kNone;
  size_t i = end_of_short_comment(start);
  for (i = i == kNone ? start + 1 : i; i < text_.size() && text_[i] != '}'; ++i) {
    if (tag_line != kNone) {
      if (text_[i] == '{') break;
    } else if (text_[i] == '[' && is_newline(text_[i - 1]) && opening_quote(i) != kNone) {
      tag_line = i;
    }
  }
  if (i < text_.size() && text_[i] == '}') {
    at_ = i + 1;
    return {Kind::Comment, start, text_.substr(start + 1, i - start - 1), {}};
  }
  at_ = std::min(tag_line, text_.size());
  return {Kind::UnclosedComment, start, {}, {}};
}

PgnToken PgnLexer::read_word() {
  const size_t start = at_++;
  while (text_[start] != '*' && at_ < text_.size() &&
         !kEndsWord[static_cast<unsigned char>(text_[at_])]) {
    ++at_;
  }
  // e8(Q) is a promotion, not a variation.
  if (at_ + 2 < text_.size() && text_[at_] == '(' && is_letter(text_[at_ + 1]) &&
      text_[at_ + 2] == ')') {
    at_ += 3;
  }
  return {Kind::Word, start, text_.substr(start, at_ - start), {}};
}

PgnToken PgnLexer::next() {
  skip_blanks();
  const size_t start = at_;
  if (start == text_.size()) return {Kind::End, start, {}, {}};
  switch (text_[start]) {
    case '{': return read_comment();
    case '(': return {Kind::OpenVariation, at_++, {}, {}};
    case ')': return {Kind::CloseVariation, at_++, {}, {}};
    case ';':
      at_ = line_end(start);
      return {Kind::Comment, start, text_.substr(start + 1, at_ - start - 1), {}};
    case '[': {
      if (const size_t quote = opening_quote(start); quote != kNone) return read_tag(quote);
      // Other text in brackets, such as a tag without quotation marks or a bare [%clk], is
      // passed over like a comment, and so is a bracket that is never closed.
      const size_t close = text_.find_first_of("][\r\n", start + 1);
      at_ = (close == kNone || text_[close] != ']' ? start : close) + 1;
      return {Kind::Comment, start, text_.substr(start, at_ - start), {}};
    }
    default: return read_word();
  }
}

}  // namespace hunch
