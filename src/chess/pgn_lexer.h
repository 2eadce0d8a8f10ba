// The tokens of PGN. The splitter and the parser both read through this, so they cannot disagree
// about where a comment or a tag ends.
#pragma once

#include <cstdint>
#include <string_view>

namespace hunch {

struct PgnToken {
  enum class Kind : uint8_t {
    End,
    Tag,
    BrokenTag,  ///< Starts like a tag, but is not closed on its line.
    Comment,
    UnclosedComment,
    OpenVariation,
    CloseVariation,
    Word,
  };

  Kind kind = Kind::End;
  size_t start = 0;        ///< Offset in the lexer's text.
  std::string_view text;   ///< A word, a comment's body or a tag's name.
  std::string_view value;  ///< A tag's value, still escaped.
};

class PgnLexer {
 public:
  explicit PgnLexer(std::string_view text) : text_(text) {}

  PgnToken next();

  /// Up to the end of the line, passes over short comments, and words that can only be moves or
  /// their numbers.
  void skip_plain_words();
  /// `offset` must lie between two tokens.
  void seek(size_t offset) { at_ = offset; }

  /// Where the last token ended.
  size_t offset() const { return at_; }
  size_t line_end(size_t from) const;
  /// Whether nothing but blanks and marks of layout stands before `offset` on its line.
  bool starts_line(size_t offset) const;

 private:
  void skip_blanks();
  bool is_stray_mark(size_t at) const;
  size_t end_of_short_comment(size_t start) const;
  size_t opening_quote(size_t bracket) const;
  PgnToken read_tag(size_t quote);
  PgnToken read_comment();
  PgnToken read_word();

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace hunch
