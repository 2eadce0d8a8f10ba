#include "chess/pgn.h"

#include <algorithm>

#include "chess/pgn_clocks.h"
#include "chess/pgn_lexer.h"
#include "chess/pgn_moves.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

using Kind = PgnToken::Kind;
using Parsed = std::variant<PgnGame, PgnFault, NotAGame>;

std::string unescape(std::string_view value) {
  if (value.find('\\') == std::string_view::npos) return std::string(trim(value));
  std::string plain;
  for (size_t i = 0; i < value.size(); ++i) {
    if (value[i] == '\\' && i + 1 < value.size() && (value[i + 1] == '"' || value[i + 1] == '\\')) {
      ++i;
    }
    plain += value[i];
  }
  return std::string(trim(plain));
}

bool is_standard_variant(std::string_view name) {
  constexpr std::array<std::string_view, 12> kNames = {
      "",           "?",         "standard",      "chess",
      "normal",     "classical", "from position", "fromposition",
      "odds chess", "odds",      "handicap",      "custom position"};
  return std::ranges::any_of(kNames, [&](auto known) { return equals_ignoring_case(known, name); });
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

    MainLine line =
        read_main_line(source_.text, token_.start, game_.start, game_.tag("Result") == "0-0");
    game_.moves = std::move(line.moves);
    if (!tagged_ && game_.moves.empty() && !(line.problem && line.numbered)) return NotAGame{};
    if (line.problem)
      return fault(line.problem->reason, line.problem->detail, line.problem->offset);
    game_.result = line.result.value_or(game_.result);
    game_.has_comments = line.has_comments;
    game_.warnings = std::move(line.warnings);
    game_.line = line_at(start);
    settle_clocks(game_);
    return std::move(game_);
  }

 private:
  uint64_t line_at(size_t offset) const {
    return source_.line + count_lines(std::string_view(source_.text).substr(0, offset));
  }

  PgnFault fault(std::string_view reason, std::string detail, size_t offset) const {
    return {reason, std::move(detail), line_at(offset), tagged_ || !game_.moves.empty()};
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
    if (equals_ignoring_case(key, name)) return value;
  }
  return {};
}

Parsed parse_pgn(const PgnText& text) { return Parser(text).parse(); }

}  // namespace hunch
