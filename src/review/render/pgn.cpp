#include "chess/pgn.h"

#include <fmt/ranges.h>

#include "review/render/render.h"
#include "review/render/wording.h"
#include "util/text.h"

namespace hunch {
namespace {

using namespace wording;

std::string tag_section(const Json& review) {
  PgnTags tags;
  for (const auto& [name, value] : review["tags"].items()) {
    if (!is_written_from_the_game(name) && !equals_ignoring_case(name, "Annotator"))
      tags.emplace_back(name, plain(value));
  }
  tags.emplace_back("Annotator", "Hunch, with " + plain(review["judge"]["name"]));
  const std::string text = write_pgn(Game(Position::from_fen(plain(review["positions"][0]["fen"]))),
                                     std::move(tags), *parse_result(plain(review["result"])));
  return text.substr(0, text.rfind("\n\n") + 2);
}

std::string commands(const Json& move, const Json& score) {
  std::optional<Evaluation> eval;
  if (score.contains("cp")) eval = {score["cp"].get<int>()};
  if (score.value("mate", 0) != 0) eval = {score["mate"].get<int>(), true};
  const Json& clock = move["clock"];
  return write_commands(eval, clock.is_null() ? std::nullopt : std::optional(clock.get<double>()));
}

/// Breaks lines between words, but not inside a command such as [%clk 0:03:00].
std::string wrapped(std::string_view text) {
  constexpr size_t kWidth = 79;
  constexpr size_t kLongestArgument = 16;
  std::string lines;
  size_t start = 0;
  bool in_command = false;
  for (const std::string_view word : split_words(text)) {
    const size_t needed = word.size() + (word.starts_with("[%") ? kLongestArgument : 0);
    if (!in_command && lines.size() - start + 1 + needed > kWidth) {
      lines += '\n';
      start = lines.size();
    }
    if (lines.size() > start) lines += ' ';
    lines += word;
    in_command = word.starts_with("[%");
  }
  return lines;
}

// No text from the file goes into a comment, where a brace would end it.
std::string move_text(const Json& review) {
  // Other programs would take a model's guesses for an engine's scores.
  const bool scored = has_firm_marks(review);
  const size_t book_plies =
      review["opening"].is_null() ? 0 : review["opening"]["book_plies"].get<size_t>();
  std::string text;
  for (size_t ply = 0; ply < review["moves"].size(); ++ply) {
    const Json& move = review["moves"][ply];
    const std::string_view mark = glyph(move);
    text += line_text(review, ply, Json::array({move})) + ' ';
    std::string comment =
        commands(move, scored ? review["positions"][ply + 1]["eval"] : Json::object());
    if (!mark.empty()) text += mark == "??" ? "$4 " : mark == "?" ? "$2 " : "$6 ";
    if (ply + 1 == std::max<size_t>(book_plies, 1) && !review["opening"].is_null())
      comment += opening_text(review) + ' ';
    if (is_remarkable(move)) comment += fmt::format("{} ", fmt::join(remarks(review, ply), " "));
    if (!comment.empty()) text += "{ " + comment + "} ";
    if (is_remarkable(move))
      text += "( " + line_text(review, ply, review["positions"][ply]["best_line"]) + " ) ";
  }
  return wrapped(text + plain(review["result"]));
}

}  // namespace

std::string reviews_to_pgn(const Json& reviews) {
  std::string text;
  for (const Json& review : reviews["games"])
    text += tag_section(review) + move_text(review) + "\n\n";
  return text;
}

}  // namespace hunch
