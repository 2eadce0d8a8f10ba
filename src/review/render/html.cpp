#include <fmt/format.h>

#include "chess/notation.h"
#include "report/chart.h"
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
  constexpr double kLeft = 40;
  constexpr double kWidth = 950;
  const Json& positions = review["positions"];
  const auto x = [&](size_t ply) {
    return kLeft + kWidth * static_cast<double>(ply) / static_cast<double>(positions.size() - 1);
  };
  const auto y = [](double chance) { return 170 - 160 * chance; };
  std::string svg;
  for (const double level : {0.0, 0.5, 1.0}) {
    svg += fmt::format(R"(<path class="grid" d="M{0} {1}h{2}"/><text y="{1}" dy="4">{3}</text>)",
                       kLeft, y(level), kWidth, percent(level));
  }
  for (const auto& [key, colour] : {std::pair("objective", "#0072b2"), {"practical", "#e69f00"}}) {
    svg += fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="2" points=")", colour);
    for (size_t ply = 0; ply < positions.size(); ++ply) {
      if (const Json& chance = positions[ply][key]; !chance.is_null())
        svg += fmt::format("{:.1f},{:.1f} ", x(ply), y(chance));
    }
    svg += R"("/>)";
  }
  for (size_t ply = 1; ply < positions.size(); ++ply) {
    const Json& move = review["moves"][ply - 1];
    if (move["color"] == "white" && move["number"].get<int>() % 5 == 0)
      svg += fmt::format(R"(<text x="{:.1f}" y="188">{}</text>)", x(ply), to_text(move["number"]));
    if (glyph(move) != "??") continue;
    svg += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="#c0392b"><title>{}</title></circle>)",
        x(ply), y(positions[ply]["objective"]), move_name(move));
  }
  return fmt::format(
      R"(<figure><figcaption>White's winning chances</figcaption><svg viewBox="0 0 1000 192" role="img" aria-label="White's winning chances, move by move">{}</svg>)"
      R"(<p><span><b style="color:#0072b2">●</b> With best play</span><span><b style="color:#e69f00">●</b> For players of these ratings and clocks</span><span><b style="color:#c0392b">●</b> Blunder</span></p></figure>)",
      svg);
}

std::string rating_chart(const Json& review, size_t ply) {
  Chart chart{.title = "Who plays what, by Lichess rating",
              .categories = {},
              .percent = true,
              .joined = true};
  for (const Json& rating : review["ratings"]) chart.categories.push_back(to_text(rating));
  for (const Json& move : review["positions"][ply]["candidates"]) {
    Series series{plain(move["san"]), chart.series.size()};
    for (const double p : move["by_rating"]) series.points.emplace_back(Estimate{p});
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
  std::string html = "<h2>" + escape_html(title(review)) + "</h2>" + paragraphs(sources(review)) +
                     wide(players_table(review)) + chances_graph(review);
  const Json& lessons = review["lessons"];
  if (!lessons.empty()) html += "<h3>Worth studying</h3>";
  for (const size_t ply : lessons) html += move_section(review, ply);
  std::string others;
  for (size_t ply = 0; ply < review["moves"].size(); ++ply) {
    if (!glyph(review["moves"][ply]).empty() &&
        std::ranges::none_of(lessons, [&](const Json& lesson) { return lesson == ply; }))
      others += move_section(review, ply);
  }
  if (!others.empty()) html += "<details><summary>Other errors</summary>" + others + "</details>";
  return html + "<details><summary>Every move</summary>" + moves_table(review).to_html() +
         "</details>\n";
}

}  // namespace

std::string reviews_to_html(const Json& reviews) {
  std::string body(kStyle);
  for (const Json& skipped : reviews["skipped"]) body += paragraphs({skipped_text(skipped)});
  std::string summary = "<h2>" + escape_html(summary_title(reviews["summary"])) + "</h2>";
  for (const Table& table : summary_tables(reviews["summary"])) summary += wide(table);
  std::string games;
  for (const Json& review : reviews["games"]) games += game_to_html(review);
  return html_page("Game review",
                   body + (reviews["games"].size() > 1 ? summary + games : games + summary));
}

}  // namespace hunch
