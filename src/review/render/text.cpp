#include <fmt/ranges.h>

#include "review/render/render.h"
#include "review/render/wording.h"

namespace hunch {
namespace {

using namespace wording;

/// A character for each position, from White losing to White winning.
std::string sparkline(const Json& positions, const char* key) {
  constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr size_t kWidth = 80;
  const size_t width = std::min(kWidth, positions.size());
  std::string line;
  for (size_t i = 0; i < width; ++i) {
    const Json& chance = positions[i * (positions.size() - 1) / (width - 1)][key];
    line += chance.is_null() ? " " : kBars[std::min(7, static_cast<int>(8 * chance.get<double>()))];
  }
  return line;
}

std::string move_to_text(const Json& review, size_t ply) {
  std::string text = fmt::format("  {}   in {}\n", move_name(review["moves"][ply]),
                                 plain(review["positions"][ply]["fen"]));
  for (const std::string& remark : remarks(review, ply)) text += "    " + remark + '\n';
  return text + '\n';
}

/// A line for each move that has a reason, and is not among the lessons.
std::string other_reasons(const Json& review) {
  const std::vector<size_t> lessons = review["lessons"];
  std::string text;
  for (size_t ply = 0; ply < review["moves"].size(); ++ply) {
    const Json& move = review["moves"][ply];
    if (move["reasons"].empty() || std::ranges::count(lessons, ply) > 0) continue;
    text += "  " + move_name(move) + "  ";
    for (const Json& reason : move["reasons"]) text += ' ' + plain(reason["text"]);
    text += '\n';
  }
  return text.empty() ? text : "Also of note\n\n" + text + '\n';
}

std::string game_to_text(const Json& review, bool every_move) {
  std::string text = fmt::format("Game {}: {}\n", to_text(review["game"]), title(review));
  if (const std::string opening = opening_text(review); !opening.empty()) text += opening + '\n';
  text += '\n' + players_table(review).to_text() + '\n';
  text += fmt::format("White's chances   {}\nAt these ratings  {}\n\n",
                      sparkline(review["positions"], "objective"),
                      sparkline(review["positions"], "practical"));
  if (every_move) text += moves_table(review).to_text() + '\n';
  if (!review["lessons"].empty()) text += "Worth studying\n\n";
  for (const size_t ply : review["lessons"]) text += move_to_text(review, ply);
  return every_move ? text + other_reasons(review) : text;
}

}  // namespace

std::string TextReport::game(const Json& review) {
  std::string text = game_to_text(review, every_move_);
  const size_t before = said_.size();
  for (std::string& line : sources(review)) {
    if (std::ranges::find(said_, line) != said_.end()) continue;
    text += line + '\n';
    said_.push_back(std::move(line));
  }
  return said_.size() > before ? text + '\n' : text;
}

std::string TextReport::summary(const Json& reviews) {
  std::string text = summary_title(reviews["summary"]) + '\n';
  for (const Table& table : summary_tables(reviews["summary"])) text += '\n' + table.to_text();
  const Json& insights = reviews["summary"]["insights"];
  if (insights.is_null()) return text;
  text += "\nAgainst players of the same rating\n\n" + plain(insights["note"]) + '\n';
  for (const Json& finding : insights["findings"])
    text += fmt::format("\n  {}\n", fmt::join(finding_lines(reviews, finding), "\n    "));
  for (const Table& table : peer_tables(insights)) text += '\n' + table.to_text();
  return text;
}

}  // namespace hunch
