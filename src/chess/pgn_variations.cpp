#include "chess/pgn_variations.h"

#include "chess/notation.h"
#include "chess/pgn_lexer.h"
#include "chess/piece_letters.h"
#include "util/text.h"

namespace hunch {
namespace {

void append_prose(std::string_view comment, std::string& prose) {
  bool in_command = false;
  for (const std::string_view word : split_words(comment)) {
    in_command = in_command || word.starts_with("[%");
    if (!in_command) prose.append(prose.empty() ? "" : " ").append(word);
    in_command = in_command && !word.ends_with(']');
  }
}

class VariationReader {
 public:
  /// Without `letters`, the pieces are in English.
  VariationReader(const PgnText& text, const PgnGame& game, const PieceLetters* letters)
      : text_(text), game_(game), letters_(letters), open_{{game.start}} {}

  /// Nothing if these letters do not give the game's main line.
  std::optional<Variations> read() {
    PgnLexer lexer(text_.text);
    for (PgnToken token; (token = lexer.next()).kind != PgnToken::Kind::End;) {
      const OpenLine& line = open_.back();
      if (token.kind == PgnToken::Kind::OpenVariation) {
        open_.push_back({.position = line.last ? read_.moves[*line.last].from : line.position,
                         .broken = line.broken});
      } else if (token.kind == PgnToken::Kind::CloseVariation && open_.size() > 1) {
        open_.pop_back();
      } else if (token.kind == PgnToken::Kind::Comment && line.last && !line.broken) {
        append_prose(token.text, read_.moves[*line.last].comment);
      } else if (token.kind == PgnToken::Kind::Word && !line.broken) {
        read_word(token);
      }
    }
    if (main_plies_ < game_.moves.size()) return std::nullopt;
    return std::move(read_);
  }

 private:
  struct OpenLine {
    Position position;
    std::optional<size_t> last = {};  ///< Its last move, among those that have been read.
    bool broken = false;
  };

  void read_word(const PgnToken& token) {
    OpenLine& line = open_.back();
    std::string_view word = strip_move_number(token.text);
    if (word.empty() || parse_result(token.text) || is_annotation(word)) return;
    const auto parse = [&](std::string_view written, MoveProblem& problem) {
      const auto english =
          letters_ == nullptr ? std::optional(std::string(written)) : letters_->translate(written);
      return english ? try_parse_move(line.position, *english, problem) : std::nullopt;
    };
    MoveProblem problem = MoveProblem::Unreadable;
    auto move =
        word.ends_with("(D)") ? parse(word.substr(0, word.size() - 3), problem) : std::nullopt;
    if (!move) move = parse(word, problem);
    if (open_.size() == 1) {
      // The main line is known, so whatever else stands in it is prose.
      if (main_plies_ == game_.moves.size() || move != game_.moves[main_plies_].move) return;
      ++main_plies_;
    } else if (!move) {
      line.broken = true;
      lines_before_ += count_lines(std::string_view(text_.text).substr(seen_, token.start - seen_));
      seen_ = token.start;
      read_.faults.push_back(
          {"bad_variation", describe(problem, line.position, word), text_.line + lines_before_});
      return;
    }
    line.last = read_.moves.size();
    read_.moves.push_back({line.position, *move, {}});
    line.position.play(*move);
  }

  const PgnText& text_;
  const PgnGame& game_;
  const PieceLetters* letters_;
  std::vector<OpenLine> open_;
  Variations read_;
  size_t main_plies_ = 0;
  /// The text has this many line breaks before `seen_`.
  uint64_t lines_before_ = 0;
  size_t seen_ = 0;
};

}  // namespace

Variations read_variations(const PgnText& text, const PgnGame& game) {
  auto best = VariationReader(text, game, nullptr).read();
  // The main line alone may fit English, if only its pawns and queens move.
  for (const PieceLetters& letters : other_piece_letters()) {
    if (best && best->faults.empty()) break;
    auto other = VariationReader(text, game, &letters).read();
    if (other && (!best || other->faults.empty())) best = std::move(other);
  }
  if (best) return std::move(*best);
  return {{}, {{"bad_variation", "its variations cannot be told from its main line", game.line}}};
}

}  // namespace hunch
