#include <fmt/format.h>

#include "chess/notation.h"
#include "report/chart.h"
#include "report/page.h"
#include "review/render/render.h"
#include "review/render/wording.h"

namespace hunch {
namespace {

using namespace wording;

constexpr std::string_view kStyle = R"(<style>
h2 { margin-top: 2.5rem; overflow-wrap: anywhere; }
.wide { overflow-x: auto; margin: 1rem 0; }
.lesson { align-items: start; border-top: 1px solid #8884; padding: 1rem 0; }
.lesson h4 { margin: 0; }
.board { max-width: 22rem; }
.board text { font-size: 9px; text-anchor: middle; stroke: #000; stroke-width: 0.3; paint-order: stroke; }
</style>)";

std::string paragraphs(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += "<p>" + escape_html(line) + "</p>";
  return html;
}

std::string wide(const Table& table) {
  return R"(<div class="wide">)" + table.to_html() + "</div>";
}

/// From the mover's side, with the move played in red and the best in green.
std::string diagram(const Json& before, const Json& move) {
  constexpr std::array kFigurines = {"♟\uFE0E", "♞", "♝", "♜", "♛", "♚"};
  const Position position = Position::from_fen(plain(before["fen"]));
  const auto centre = [&](Square square) {
    const Square seen = position.turn() == White ? square : 63 - square;
    return std::pair(10 * file_of(seen) + 5, 75 - 10 * rank_of(seen));
  };
  std::string svg = R"(<rect width="80" height="80" fill="#f0d9b5"/>)";
  for (Square square = 0; square < 64; ++square) {
    const auto [x, y] = centre(square);
    if ((file_of(square) + rank_of(square)) % 2 == 0)
      svg += fmt::format(R"(<path d="M{} {}h10v10h-10z" fill="#b58863"/>)", x - 5, y - 5);
  }
  for (const auto& [uci, colour] : {std::pair(plain(move["uci"]), "#c0392b"),
                                    {plain(before["candidates"][0]["uci"]), "#15781b"}}) {
    const Move shown = parse_move(position, uci);
    const auto [x1, y1] = centre(shown.from());
    const auto [x2, y2] = centre(shown.to());
    svg += fmt::format(
        R"(<g opacity="0.7"><path d="M{0} {1}L{2} {3}" stroke="{4}"/><circle cx="{2}" cy="{3}" r="2.5" fill="{4}"/></g>)",
        x1, y1, x2, y2, colour);
  }
  for (const Square square : Squares(position.occupied())) {
    const auto [x, y] = centre(square);
    svg += fmt::format(R"(<text x="{}" y="{}" style="fill:{}">{}</text>)", x, y + 3.2,
                       position.color_at(square) == White ? "#fff" : "#000",
                       kFigurines[position.type_at(square)]);
  }
  return fmt::format(
      R"(<svg class="board" viewBox="0 0 80 80" role="img" aria-label="{}">{}</svg>)",
      position.fen(), svg);
}

std::string chances_graph(const Json& review) {
  Series objective{"With best play", 0};
  Series practical{"For players of these ratings and clocks", 4};
  Series blunders{"Blunder", 1, Series::Style::Dots};
  const Json& moves = review["moves"];
  // The position after White's move n stands at n, and the one after Black's reply at n + 0.5.
  const double start =
      moves.empty() ? 0.5
                    : moves[0]["number"].get<double>() - (moves[0]["color"] == "white" ? 0.5 : 0);
  for (size_t ply = 0; ply <= moves.size(); ++ply) {
    const Json& position = review["positions"][ply];
    const double x = start + static_cast<double>(ply) / 2;
    objective.points.push_back({x, position["objective"]});
    if (!position["practical"].is_null()) practical.points.push_back({x, position["practical"]});
    if (ply > 0 && glyph(moves[ply - 1]) == "??")
      blunders.points.push_back({x, position["objective"], {}, move_name(moves[ply - 1])});
  }
  return Chart{.title = "White's winning chances",
               .x_label = "move",
               .series = {objective, practical, blunders},
               .percent = true,
               .y_range = {{0, 1}},
               .width = 1000}
      .to_html();
}

std::string rating_chart(const Json& review, size_t ply) {
  Chart chart{.title = "Who plays what, by Lichess rating", .percent = true};
  for (const Json& rating : review["ratings"]) chart.categories.push_back(to_text(rating));
  for (const Json& move : review["positions"][ply]["candidates"]) {
    Series series{plain(move["san"]), chart.series.size(), Series::Style::Both};
    for (const double p : move["by_rating"]) series.add(series.points.size(), {p});
    chart.series.push_back(std::move(series));
  }
  return chart.to_html();
}

std::string move_section(const Json& review, size_t ply) {
  const Json& move = review["moves"][ply];
  return fmt::format(R"(<section class="lesson">{}<div><h4>{}</h4>{}</div>{}</section>)",
                     diagram(review["positions"][ply], move), move_name(move),
                     paragraphs(remarks(review, ply)), rating_chart(review, ply));
}

std::string game_to_html(const Json& review) {
  std::string html = fmt::format(R"(<h2 id="game-{}">{}</h2>)", to_text(review["game"]),
                                 escape_html(title(review)));
  if (const std::string opening = opening_text(review); !opening.empty())
    html += paragraphs({opening});
  html += paragraphs(sources(review)) + wide(players_table(review)) + chances_graph(review);
  const Json& lessons = review["lessons"];
  if (!lessons.empty()) html += "<h3>Worth studying</h3>";
  for (const size_t ply : lessons) html += move_section(review, ply);
  std::string others;
  for (size_t ply = 0; ply < review["moves"].size(); ++ply) {
    if (is_remarkable(review["moves"][ply]) &&
        std::ranges::none_of(lessons, [&](const Json& lesson) { return lesson == ply; }))
      others += move_section(review, ply);
  }
  if (!others.empty()) html += "<details><summary>Other errors</summary>" + others + "</details>";
  return html + "<details><summary>Every move</summary>" + moves_table(review).to_html() +
         "</details>\n";
}

std::string insights_to_html(const Json& reviews) {
  const Json& insights = reviews["summary"]["insights"];
  if (insights.is_null()) return "";
  std::string html =
      "<h3>Against players of the same rating</h3>" + paragraphs({plain(insights["note"])});
  for (const Json& finding : insights["findings"]) {
    const std::vector<std::string> lines = finding_lines(reviews, finding);
    html += "<p><strong>" + escape_html(lines[0]) + "</strong></p><ul>";
    for (size_t i = 1; i < lines.size(); ++i) {
      html += fmt::format(R"(<li><a href="#game-{}">{}</a></li>)",
                          to_text(finding["games"][i - 1]["game"]), escape_html(lines[i]));
    }
    html += "</ul>";
  }
  for (const Table& table : peer_tables(insights)) html += wide(table);
  return html;
}

}  // namespace

std::string reviews_to_html(const Json& reviews) {
  std::string body(kStyle);
  for (const Json& skipped : reviews["skipped"]) body += paragraphs({skipped_text(skipped)});
  std::string summary = "<h2>" + escape_html(summary_title(reviews["summary"])) + "</h2>";
  for (const Table& table : summary_tables(reviews["summary"])) summary += wide(table);
  summary += insights_to_html(reviews);
  std::string games;
  for (const Json& review : reviews["games"]) games += game_to_html(review);
  return html_page("Game review",
                   body + (reviews["games"].size() > 1 ? summary + games : games + summary));
}

}  // namespace hunch
