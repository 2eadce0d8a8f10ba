#include "chess/pgn.h"

#include <algorithm>

#include "chess/context.h"
#include "chess/notation.h"
#include "chess/pgn_lexer.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

using Kind = PgnToken::Kind;
using Parsed = std::variant<PgnGame, PgnFault, NotAGame>;

std::string unescape(std::string_view value) {
  if (std::ranges::all_of(value, [](char c) { return c >= ' ' && c < 127 && c != '\\'; }))
    return std::string(trim(value));
  std::string plain;
  for (size_t i = 0; i < value.size(); ++i) {
    if (value[i] == '\\' && i + 1 < value.size() && (value[i + 1] == '"' || value[i + 1] == '\\')) {
      ++i;
    }
    plain += value[i];
  }
  return to_utf8(trim(plain));
}

/// Exactly h:mm:ss.
std::optional<double> parse_plain_clock(std::string_view text) {
  if (text.size() != 7 || text[1] != ':' || text[4] != ':') return std::nullopt;
  constexpr std::array kWorth = {3600, 0, 600, 60, 0, 10, 1};
  int seconds = 0;
  for (size_t i = 0; i < kWorth.size(); ++i) {
    if (kWorth[i] != 0 && !is_digit(text[i])) return std::nullopt;
    seconds += kWorth[i] * (text[i] - '0');
  }
  return seconds;
}

/// Reads h:mm:ss, m:ss or plain seconds, each with an optional fraction.
std::optional<double> parse_clock(std::string_view text) {
  if (const auto plain = parse_plain_clock(text)) return plain;
  double seconds = 0;
  while (true) {
    const size_t colon = text.find(':');
    const auto part = parse_number<double>(text.substr(0, colon));
    if (!part || *part < 0) return std::nullopt;
    seconds = seconds * 60 + *part;
    if (colon == std::string_view::npos) break;
    text.remove_prefix(colon + 1);
  }
  return seconds <= kLongestClock ? std::optional(seconds) : std::nullopt;
}

/// Pawns as Lichess writes them, from "0.1" to "-123.45", in centipawns.
std::optional<int> parse_plain_pawns(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.size() < 3 || text.size() > 6) return std::nullopt;
  const size_t decimals = text[text.size() - 2] == '.' ? 1 : 2;
  const size_t point = text.size() - 1 - decimals;
  int value = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == point ? text[i] != '.' : !is_digit(text[i])) return std::nullopt;
    if (i != point) value = 10 * value + (text[i] - '0');
  }
  return (negative ? -value : value) * (decimals == 1 ? 10 : 1);
}

/// Reads "0.25" or "#-3", either of which may be followed by a comma and a depth.
std::optional<Evaluation> parse_evaluation(std::string_view text) {
  if (const auto centipawns = parse_plain_pawns(text)) return Evaluation{*centipawns};
  text = text.substr(0, text.find(','));
  const bool mate = text.starts_with('#');
  const auto value = parse_number<double>(text.substr(mate ? 1 : 0));
  if (!value || std::abs(*value) > 1e6) return std::nullopt;
  return Evaluation{static_cast<int>(std::lround(mate ? *value : *value * 100)), mate};
}

/// Reads the [%name value] commands in a comment. One that makes no sense is left out.
void read_commands(std::string_view comment, PgnMove& move) {
  for (size_t at = 0; (at = comment.find("[%", at)) != std::string_view::npos;) {
    const size_t close = comment.find(']', at);
    const std::string_view command = comment.substr(at + 2, close - at - 2);
    const std::string_view name(command.begin(), std::ranges::find_if_not(command, is_letter));
    const std::string_view value = trim(command.substr(name.size()));
    const auto is = [&](std::string_view known) {
      return std::ranges::equal(name, known, {}, [](char c) { return to_lower(c); });
    };
    if (is("clk")) move.clock = parse_clock(value);
    if (is("emt")) move.elapsed = parse_clock(value);
    if (is("eval")) move.eval = parse_evaluation(value);
    at = close;
  }
}

bool is_standard_variant(std::string_view name) {
  constexpr std::array<std::string_view, 8> kNames = {
      "", "?", "standard", "chess", "normal", "classical", "from position", "fromposition"};
  return std::ranges::any_of(kNames, [&](auto known) { return equals_ignoring_case(known, name); });
}

bool is_null_move(std::string_view word) {
  return word == "--" || word == "Z0" || word == "0000" || word == "@@@@";
}

/// Numeric glyphs, symbols such as !? or +-, the novelty mark and a detached "e.p.".
bool is_annotation(std::string_view word) {
  return word[0] == '$' || word == "N" || word == "e.p." || word == "ep" ||
         std::ranges::none_of(word, [](char c) { return is_letter(c) || is_digit(c); });
}

class Parser {
 public:
  explicit Parser(const PgnText& source) : source_(source), lexer_(source.text) {}

  Parsed parse() {
    token_ = lexer_.next();
    const size_t start = token_.start;
    read_tags();
    if (source_.state == PgnText::State::CutOff) {
      if (start == source_.text.size()) return NotAGame{};
      return fault("cut_off", "the archive ends inside this game", start);
    }
    if (source_.state == PgnText::State::TooLong) {
      return fault("too_long",
                   fmt::format("longer than the limit of {} MB", kMaxPgnGameBytes >> 20), start);
    }
    if (!is_standard_variant(game_.tag("Variant"))) {
      return fault("variant", fmt::format("{} is not standard chess", quote(game_.tag("Variant"))),
                   start);
    }
    if (broken_tag_) return *broken_tag_;
    if (const std::string_view fen = game_.tag("FEN"); !fen.empty()) {
      try {
        game_.start = Position::from_fen(fen);
      } catch (const Error& error) {
        return fault("bad_fen", error.what(), start);
      }
    }
    game_.result = parse_result(game_.tag("Result")).value_or(Result::Unknown);

    const bool numbered = token_.kind == Kind::Word && token_.text.ends_with('.') &&
                          strip_move_number(token_.text).empty();
    const auto problem = read_moves();
    if (!tagged_ && game_.moves.empty() && !(problem && numbered)) return NotAGame{};
    if (problem) return *problem;
    return std::move(game_);
  }

 private:
  PgnFault fault(std::string_view reason, std::string detail, size_t offset) const {
    const uint64_t line =
        source_.line + count_lines(std::string_view(source_.text).substr(0, offset));
    return {reason, std::move(detail), line, tagged_ || !game_.moves.empty()};
  }

  void read_tags() {
    game_.tags.reserve(20);
    for (;; token_ = lexer_.next()) {
      if (token_.kind == Kind::Tag) {
        tagged_ = true;
        game_.tags.emplace_back(token_.text, unescape(token_.value));
      } else if (token_.kind == Kind::BrokenTag) {
        tagged_ = true;
        if (broken_tag_) continue;
        broken_tag_ = fault("bad_tag", fmt::format("the tag {} is not closed", quote(token_.text)),
                            token_.start);
      } else if (token_.kind != Kind::Comment) {
        return;
      }
    }
  }

  std::optional<PgnFault> read_moves() {
    Position position = game_.start;
    int depth = 0;
    size_t variation_start = 0;
    game_.moves.reserve(128);
    for (; token_.kind != Kind::End; token_ = lexer_.next()) {
      if (token_.kind == Kind::UnclosedComment) {
        return fault("unclosed_comment", "a comment is never closed", token_.start);
      }
      if (token_.kind == Kind::OpenVariation) {
        if (depth++ == 0) variation_start = token_.start;
      } else if (token_.kind == Kind::CloseVariation) {
        depth = std::max(depth - 1, 0);
      } else if (depth > 0) {
        continue;
      } else if (token_.kind == Kind::Comment) {
        game_.has_comments = true;
        if (!game_.moves.empty()) read_commands(token_.text, game_.moves.back());
      } else if (auto problem = read_word(position)) {
        return problem;
      }
      if (depth == 0) read_plain_moves(position);
    }
    if (depth > 0)
      return fault("unclosed_variation", "a variation is never closed", variation_start);
    return std::nullopt;
  }

  /// Goes past the lexer for as long as the text is as Lichess and most programs write it.
  void read_plain_moves(Position& position) {
    const std::string_view text = source_.text;
    std::string_view rest = text.substr(lexer_.offset());
    const auto blank = [&] { return !rest.empty() && (rest[0] == ' ' || is_newline(rest[0])); };
    while (blank()) {
      lexer_.seek(text.size() - rest.size());
      if (game_.moves.size() == kMaxGamePlies) return;
      rest.remove_prefix(1);
      if (take_comment(rest) || blank()) continue;
      if (!rest.empty() && is_digit(rest[0]) && rest[0] != '0') {
        const size_t digits = std::ranges::find_if_not(rest, is_digit) - rest.begin();
        rest.remove_prefix(digits);
        if (!rest.starts_with('.')) return;
        while (rest.starts_with('.')) rest.remove_prefix(1);
        if (blank()) rest.remove_prefix(1);
      }
      Move move{};
      const size_t length = read_plain_san(position, rest, move);
      if (length == 0) return;
      // A check's + and a mate's # differ in one bit.
      rest.remove_prefix(length + static_cast<size_t>((rest[length] | 8) == '+'));
      if (!blank()) return;
      game_.moves.emplace_back().move = move;
      position.play(move);
    }
  }

  /// A comment that holds only a score and a clock, or one of the two, with a blank after it.
  bool take_comment(std::string_view& text) {
    if (!text.starts_with("{ [%") || game_.moves.empty()) return false;
    std::string_view rest = text.substr(2);
    const auto take = [&](std::string_view start) {
      const bool found = rest.starts_with(start);
      if (found) rest.remove_prefix(start.size());
      return found;
    };
    // What is set before a false return is set again by the lexer's way.
    PgnMove& move = game_.moves.back();
    game_.has_comments = true;
    if (take("[%eval ")) {
      const auto in_number = [](char c) { return is_digit(c) || c == '.' || c == '-' || c == '#'; };
      const std::string_view number(rest.begin(), std::ranges::find_if_not(rest, in_number));
      rest.remove_prefix(number.size());
      if (!take("] ")) return false;
      move.eval = parse_evaluation(number);
    }
    if (take("[%clk ")) {
      const std::string_view clock = rest.substr(0, 7);
      rest.remove_prefix(clock.size());
      if (!take("] ")) return false;
      move.clock = parse_plain_clock(clock);
      if (!move.clock) return false;
    }
    if (!rest.starts_with("} ")) return false;
    text = rest.substr(1);
    return true;
  }

  std::optional<PgnFault> read_word(Position& position) {
    if (source_.text.find_first_not_of(" \t\r\n", lexer_.offset()) == std::string_view::npos) {
      if (const auto result = parse_result(token_.text)) {
        if (*result != Result::Unknown) game_.result = *result;
        return std::nullopt;
      }
    }
    const std::string_view word = strip_move_number(token_.text);
    // "0-0" where the result belongs is a double forfeit.
    const bool forfeit = token_.text == "0-0" && game_.tag("Result") == "0-0";
    if (word.empty() || forfeit) return std::nullopt;
    MoveProblem problem{};
    if (const auto move = try_parse_move(position, word, problem)) {
      if (game_.moves.size() == kMaxGamePlies) {
        return fault("too_long", fmt::format("more than the limit of {} plies", kMaxGamePlies),
                     token_.start);
      }
      game_.moves.push_back({*move, {}, {}, {}});
      position.play(*move);
      return std::nullopt;
    }
    if (is_null_move(word))
      return fault("null_move", "a side passes in the main line", token_.start);
    if (is_annotation(word)) return std::nullopt;
    const std::string_view reason = problem == MoveProblem::Unreadable  ? "unreadable_move"
                                    : problem == MoveProblem::Ambiguous ? "ambiguous_move"
                                                                        : "illegal_move";
    return fault(reason, describe(problem, position, word), token_.start);
  }

  const PgnText& source_;
  PgnLexer lexer_;
  PgnToken token_;
  PgnGame game_;
  bool tagged_ = false;
  std::optional<PgnFault> broken_tag_;
};

}  // namespace

std::optional<int> PgnGame::rating(Color color) const {
  std::string_view text = tag(color == White ? "WhiteElo" : "BlackElo");
  const auto elo = take_number(text);
  return elo > 0 && elo <= kHighestRating ? elo : std::nullopt;
}

std::string_view PgnGame::tag(std::string_view name) const {
  for (const auto& [key, value] : tags) {
    if (key.size() == name.size() && equals_ignoring_case(key, name)) return value;
  }
  return {};
}

Parsed parse_pgn(const PgnText& text) { return Parser(text).parse(); }

}  // namespace hunch
