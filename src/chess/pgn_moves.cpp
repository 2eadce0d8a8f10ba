#include "chess/pgn_moves.h"

#include <algorithm>

#include "chess/notation.h"
#include "chess/pgn_comments.h"
#include "chess/pgn_lexer.h"
#include "chess/piece_letters.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

using Kind = PgnToken::Kind;

bool is_null_move(std::string_view word) {
  return word == "--" || word == "Z0" || word == "0000" || word == "@@@@";
}

bool is_move_number(std::string_view word) {
  const size_t digits = word.find_first_not_of("0123456789");
  return digits > 0 && digits != std::string_view::npos && word[digits] == '.';
}

bool is_king_to_the_centre(std::string_view move) {
  constexpr std::array<std::string_view, 4> kCentre = {"d4", "e4", "d5", "e5"};
  move = move.substr(0, move.find_last_not_of("+#") + 1);
  return move.size() >= 3 && move[0] == 'K' &&
         std::ranges::count(kCentre, move.substr(move.size() - 2)) > 0;
}

class MainLineReader {
 public:
  /// Without `letters`, the pieces are in English.
  MainLineReader(std::string_view text, size_t offset, const Position& start, bool double_forfeit,
                 const PieceLetters* letters)
      : text_(text),
        lexer_(text),
        position_(start),
        double_forfeit_(double_forfeit),
        letters_(letters) {
    lexer_.seek(offset);
  }

  MainLine read() {
    int depth = 0;
    size_t variation_start = 0;
    line_.moves.reserve(128);
    while (!line_.problem && (token_ = lexer_.next()).kind != Kind::End) {
      if (token_.kind == Kind::UnclosedComment) {
        refuse("unclosed_comment", "a comment is never closed");
      } else if (token_.kind == Kind::OpenVariation) {
        if (depth++ == 0) variation_start = token_.start;
      } else if (token_.kind == Kind::CloseVariation) {
        depth = std::max(depth - 1, 0);
      } else if (depth > 0) {
        continue;
      } else if (token_.kind == Kind::Comment) {
        line_.has_comments = true;
        if (!line_.moves.empty()) read_comment(token_.text, line_.moves.back());
      } else {
        read_word();
      }
      if (depth == 0 && !line_.problem && letters_ == nullptr) read_plain_moves();
    }
    if (depth > 0 && !line_.problem)
      line_.problem = {"unclosed_variation", "a variation is never closed", variation_start};
    return std::move(line_);
  }

 private:
  void refuse(std::string_view reason, std::string detail) {
    line_.problem = {reason, std::move(detail), token_.start};
  }

  /// Goes past the lexer for as long as the text is as Lichess and most programs write it.
  void read_plain_moves() {
    std::string_view rest = text_.substr(lexer_.offset());
    const auto blank = [&] { return !rest.empty() && (rest[0] == ' ' || is_newline(rest[0])); };
    while (blank()) {
      lexer_.seek(text_.size() - rest.size());
      if (line_.moves.size() == kMaxGamePlies) return;
      rest.remove_prefix(1);
      if (rest.starts_with('{')) line_.has_comments = true;
      if ((!line_.moves.empty() && take_plain_comment(rest, line_.moves.back())) || blank())
        continue;
      if (!rest.empty() && is_digit(rest[0]) && rest[0] != '0') {
        const size_t digits = std::ranges::find_if_not(rest, is_digit) - rest.begin();
        rest.remove_prefix(digits);
        if (!rest.starts_with('.')) return;
        while (rest.starts_with('.')) rest.remove_prefix(1);
        if (blank()) rest.remove_prefix(1);
      }
      Move move{};
      const size_t length = read_plain_san(position_, rest, move);
      if (length == 0) return;
      // A check's + and a mate's # differ in one bit.
      rest.remove_prefix(length + static_cast<size_t>((rest[length] | 8) == '+'));
      if (!blank()) return;
      line_.moves.emplace_back().move = move;
      position_.play(move);
    }
  }

  void read_word() {
    if (const auto result = parse_result(token_.text)) {
      if (*result != Result::Unknown) line_.result = result;
      return;
    }
    if (line_.moves.empty() && is_move_number(token_.text)) line_.numbered = true;
    std::string_view word = strip_move_number(token_.text);
    if (word.empty() || (double_forfeit_ && token_.text == "0-0")) return;
    // Away from the last ranks, where it is a queen in some languages, this asks for a diagram.
    if (word.size() > 3 && word.ends_with("(D)") && word[word.size() - 4] != '1' &&
        word[word.size() - 4] != '8') {
      word.remove_suffix(3);
    }

    const std::optional<std::string> english =
        letters_ == nullptr ? std::optional(std::string(word)) : letters_->translate(word);
    MoveProblem problem = MoveProblem::Unreadable;
    if (const auto move = english ? try_parse_move(position_, *english, problem) : std::nullopt) {
      play(*move);
    } else if (is_null_move(word)) {
      refuse("null_move", "a side passes in the main line");
    } else if (problem == MoveProblem::Illegal && is_king_to_the_centre(*english) &&
               is_at_the_end()) {
      line_.warnings.push_back(fmt::format(
          "the illegal last move {} is left out; an electronic board records one when the kings "
          "are put in the centre to show the result",
          quote(word)));
      skip_moves_to_the_end();
    } else if (problem != MoveProblem::Unreadable || !(is_annotation(word) || skip_prose())) {
      refuse(problem == MoveProblem::Unreadable  ? "unreadable_move"
             : problem == MoveProblem::Ambiguous ? "ambiguous_move"
                                                 : "illegal_move",
             describe(problem, position_, word));
    }
  }

  void play(Move move) {
    if (line_.moves.size() == kMaxGamePlies) {
      refuse("too_long", fmt::format("more than the limit of {} plies", kMaxGamePlies));
      return;
    }
    line_.moves.emplace_back().move = move;
    position_.play(move);
  }

  /// Whether no move follows but that of the other king to the centre.
  bool is_at_the_end() const {
    PgnLexer ahead = lexer_;
    int moves = 0;
    for (PgnToken next; (next = ahead.next()).kind != Kind::End;) {
      if (next.kind != Kind::Word || !resembles_move(next.text)) continue;
      const std::string_view word = strip_move_number(next.text);
      const auto english =
          letters_ == nullptr ? std::string(word) : letters_->translate(word).value_or("");
      if (++moves > 1 || !is_king_to_the_centre(english)) return false;
    }
    return !line_.moves.empty();
  }

  void skip_moves_to_the_end() {
    for (PgnToken next; (next = lexer_.next()).kind != Kind::End;) {
      if (const auto result = parse_result(next.text); result > Result::Unknown)
        line_.result = result;
    }
  }

  /// Passes over a heading or a caption that starts with the current word. It never passes over
  /// what could be a move of the game.
  bool skip_prose() {
    if (line_.moves.empty() && !line_.numbered && seek_first_number()) return true;
    const size_t end = lexer_.line_end(token_.start);
    const std::vector<std::string_view> words =
        split_words(text_.substr(token_.start, end - token_.start));
    if (std::ranges::any_of(token_.text, is_digit) || std::ranges::any_of(words, resembles_move))
      return false;
    // Beside the moves, only the likes of "White resigns" are known not to be a garbled move.
    const bool remark =
        equals_ignoring_case(token_.text, "White") || equals_ignoring_case(token_.text, "Black");
    if (!remark && !lexer_.starts_line(token_.start)) return false;
    if (const auto result = parse_result(words.back()); remark && result > Result::Unknown)
      line_.result = result;
    // A comment that opens on this line may go on past it.
    lexer_.seek(std::min(end, text_.substr(0, end).find('{', token_.start)));
    return true;
  }

  /// Goes on to the number of the first move, if there is one.
  bool seek_first_number() {
    if (std::exchange(has_sought_number_, true)) return false;
    const std::string number = fmt::format("{}.", position_.move_number());
    PgnLexer ahead = lexer_;
    for (PgnToken next; (next = ahead.next()).kind != Kind::End;) {
      if (next.kind != Kind::Word || !next.text.starts_with(number)) continue;
      // "Game 1." is no move number.
      const std::string_view attached = strip_move_number(next.text);
      if (!resembles_move(attached.empty() ? PgnLexer(ahead).next().text : attached)) continue;
      lexer_.seek(next.start);
      return true;
    }
    return false;
  }

  std::string_view text_;
  PgnLexer lexer_;
  PgnToken token_;
  Position position_;
  bool double_forfeit_;
  const PieceLetters* letters_;
  bool has_sought_number_ = false;
  MainLine line_;
};

bool has_the_same_moves(const MainLine& one, const MainLine& other) {
  return std::ranges::equal(one.moves, other.moves, {}, &PgnMove::move, &PgnMove::move);
}

}  // namespace

MainLine read_main_line(std::string_view text, size_t offset, const Position& start,
                        bool double_forfeit) {
  const auto read_in = [&](const PieceLetters* letters) {
    return MainLineReader(text, offset, start, double_forfeit, letters).read();
  };
  MainLine english = read_in(nullptr);
  if (!english.problem || !english.problem->reason.ends_with("_move")) return english;

  std::optional<MainLine> whole;
  std::string_view language_of_whole;
  // A few more moves than in English may fit by chance.
  size_t furthest = english.moves.size() + 3;
  for (const PieceLetters& letters : other_piece_letters()) {
    MainLine line = read_in(&letters);
    if (line.problem) {
      if (line.moves.size() <= furthest) continue;
      furthest = line.moves.size();
      english.problem = line.problem;
      english.problem->detail =
          fmt::format("read in {} letters, {}", letters.name, line.problem->detail);
    } else if (!whole) {
      whole = std::move(line);
      language_of_whole = letters.name;
    } else if (!has_the_same_moves(*whole, line)) {
      english.problem = {
          "ambiguous_move",
          fmt::format("its piece letters make one game if they are {}, and another if "
                      "they are {}; write them in English",
                      language_of_whole, letters.name),
          offset};
      return english;
    }
  }
  return whole ? std::move(*whole) : std::move(english);
}

}  // namespace hunch
