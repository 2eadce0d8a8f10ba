#include <fmt/format.h>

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

std::string game_to_text(const Json& review, bool every_move) {
  std::string text = fmt::format("Game {}: {}\n\n{}\n", to_text(review["game"]), title(review),
                                 players_table(review).to_text());
  text += fmt::format("White's chances   {}\nAt these ratings  {}\n\n",
                      sparkline(review["positions"], "objective"),
                      sparkline(review["positions"], "practical"));
  if (every_move) text += moves_table(review).to_text() + '\n';
  if (!review["lessons"].empty()) text += "Worth studying\n\n";
  for (const size_t ply : review["lessons"]) {
    text += fmt::format("  {}   in {}\n", move_name(review["moves"][ply]),
                        plain(review["positions"][ply]["fen"]));
    for (const std::string& remark : remarks(review, ply)) text += "    " + remark + '\n';
    text += '\n';
  }
  return text;
}

}  // namespace

std::string reviews_to_text(const Json& reviews, bool every_move) {
  std::string text;
  std::vector<std::string> said;
  for (const Json& review : reviews["games"]) {
    text += game_to_text(review, every_move);
    const size_t before = said.size();
    for (std::string& line : sources(review)) {
      if (std::ranges::find(said, line) != said.end()) continue;
      text += line + '\n';
      said.push_back(std::move(line));
    }
    if (said.size() > before) text += '\n';
  }
  text += summary_title(reviews["summary"]) + '\n';
  for (const Table& table : summary_tables(reviews["summary"])) text += '\n' + table.to_text();
  return text;
}

}  // namespace hunch
