#include "review/render/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "review/insight_json.h"
#include "review/summary.h"

namespace hunch::wording {
namespace {

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

std::string number(const Json& value) { return value.is_null() ? "-" : to_text(value); }

std::string seconds(const Json& value) {
  if (value.is_null()) return "-";
  const double time = value;
  return fmt::format("{:.{}f} s", time, time < 9.95 ? 1 : 0);
}

std::string time_remark(const Json& time) {
  if (time["expected"].is_null()) return fmt::format("It took {}.", seconds(time["spent"]));
  const std::string advice = plain(time["advice"]);
  return fmt::format("It took {}, against the usual {}{}.", seconds(time["spent"]),
                     seconds(time["expected"]),
                     advice == "rushed"          ? ": there was time to look"
                     : advice == "slow"          ? ": a long think"
                     : advice == "short_of_time" ? ", with little left on the clock"
                                                 : "");
}

/// With a decimal for a rare move, so that two such shares can be told apart.
std::string share_of_players(const Json& share) {
  const double value = share;
  if (value >= 0.0995) return percent(share);
  return value < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", 100 * value);
}

std::string side_of(const Json& move) { return capitalised(plain(move["color"])); }

/// A forced mate by its length, and else the chance.
std::string standing(const Json& position) {
  const Json& score = position["eval"];
  if (!score.contains("mate")) return percent(position["objective"]);
  const int moves = std::abs(score["mate"].get<int>());
  const char* winner = position["objective"] == 1 ? "White" : "Black";
  return moves == 0 ? "mate" : fmt::format("{} mates in {}", winner, moves);
}

std::vector<std::string> error_row(std::string label, const Json& counts) {
  const double moves = counts["moves"];
  const double costly = counts["mistakes"].get<double>() + counts["blunders"].get<double>();
  return {std::move(label),
          number(counts["moves"]),
          number(counts["inaccuracies"]),
          number(counts["mistakes"]),
          number(counts["blunders"]),
          moves > 0 ? percent(costly / moves) : "-"};
}

void drop_columns(Table& table, int first, int count) {
  for (auto& row : table.rows) row.erase(row.begin() + first, row.begin() + first + count);
}

Table error_table(const char* heading) {
  return {{{heading, "Moves", "Inaccuracies", "Mistakes", "Blunders", "Mistake or worse"}}};
}

}  // namespace

std::string plain(const Json& text) {
  std::string bytes = text.is_null() ? "" : text.get<std::string>();
  for (size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    // U+0080 to U+009F are controls too.
    if (byte == 0xC2 && i + 1 < bytes.size() && static_cast<unsigned char>(bytes[i + 1]) < 0xA0)
      bytes.replace(i, 2, " ");
    if (byte < ' ' || byte == 0x7F) bytes[i] = ' ';
  }
  return bytes;
}

std::string percent(const Json& share) {
  if (share.is_null()) return "-";
  const double value = share;
  if (value >= 0.995 && value < 1) return ">99%";
  return value > 0 && value < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * value);
}

std::string_view glyph(const Json& move) {
  const std::string judgement = plain(move["judgement"]);
  return judgement.empty()        ? ""
         : judgement == "blunder" ? "??"
         : judgement == "mistake" ? "?"
                                  : "?!";
}

std::string move_name(const Json& move) {
  return fmt::format("{}{} {}{}", number(move["number"]), move["color"] == "white" ? "." : "...",
                     plain(move["san"]), glyph(move));
}

std::string line_text(const Json& review, size_t plies, const Json& line) {
  const Json& first = review["moves"][0];
  size_t ply = 2 * first["number"].get<size_t>() + (first["color"] == "white" ? 0 : 1) + plies;
  std::string text;
  for (const Json& step : line) {
    const bool starts = text.empty();
    if (!starts) text += ' ';
    if (ply % 2 == 0 || starts) text += fmt::format("{}{} ", ply / 2, ply % 2 == 0 ? "." : "...");
    text += plain(step["san"]);
    ++ply;
  }
  return text;
}

const Json& candidate(const Json& position, const Json& uci) {
  static const Json missing;
  for (const Json& each : position["candidates"]) {
    if (each["uci"] == uci) return each;
  }
  return missing;
}

std::string title(const Json& review) {
  return fmt::format("{} - {}, {}", plain(review["white"]["name"]), plain(review["black"]["name"]),
                     plain(review["result"]));
}

std::string opening_text(const Json& review) {
  const Json& opening = review["opening"];
  if (opening.is_null()) return "";
  std::string name = fmt::format("{} ({}).", plain(opening["name"]), plain(opening["eco"]));
  const size_t plies = opening["book_plies"];
  if (plies == review["moves"].size()) return name;
  return fmt::format("{} The game left the book with {}.", name,
                     line_text(review, plies, Json::array({review["moves"][plies]})));
}

bool has_firm_marks(const Json& review) { return review["judge"]["caveat"].is_null(); }

std::vector<std::string> sources(const Json& review) {
  const Json& judge = review["judge"];
  std::vector<std::string> lines = {fmt::format(
      "Judged by {}{}{}. What people play is from {}.",
      review["scores_from_file"] == true ? "the file's own scores, and by " : "",
      judge["engine"] == true ? "" : "the model ", plain(judge["name"]), plain(review["model"]))};
  if (!has_firm_marks(review)) lines.push_back(plain(judge["caveat"]) + ' ' + plain(judge["cure"]));
  for (const Color color : kColors) {
    const Json& side = review[kColorKeys[color]];
    if (side["elo_source"] == "estimated") {
      lines.push_back(fmt::format("{} has no rating, so the one estimated from the moves is used.",
                                  color_name(color)));
    } else if (side["elo_source"] == "chess.com") {
      lines.push_back(fmt::format("{}'s {} on chess.com is taken as roughly {} on Lichess.",
                                  color_name(color), number(side["file_elo"]),
                                  number(side["elo"])));
    }
  }
  return lines;
}

bool is_remarkable(const Json& move) {
  return !move["judgement"].is_null() || !move["reasons"].empty();
}

std::vector<std::string> remarks(const Json& review, size_t ply) {
  const Json& move = review["moves"][ply];
  const Json& before = review["positions"][ply];
  const int elo = before["elo"];
  const bool sure = review["judge"]["engine"];
  const bool marked = !move["judgement"].is_null();
  std::vector<std::string> lines;
  const Json& best = before["candidates"][0];
  if (marked) {
    lines.push_back(fmt::format("{}: {}'s winning chances go from {}{} to {}.",
                                capitalised(plain(move["judgement"])), side_of(move),
                                has_firm_marks(review) ? "" : "about ", percent(best["chance"]),
                                percent(candidate(before, move["uci"])["chance"])));
  }
  for (const Json& reason : move["reasons"]) lines.push_back(plain(reason["text"]));
  if (is_remarkable(move)) {
    lines.push_back(fmt::format("{} {}, which {} of players rated {} find.", plain(best["san"]),
                                sure ? "was best" : "looks best", percent(best["p"]), elo));
    const Json& findable = candidate(before, before["findable"]);
    if (!findable.is_null() && findable["uci"] != best["uci"] && findable["uci"] != move["uci"] &&
        findable["p"] > best["p"]) {
      lines.push_back(fmt::format("{} is easier to find ({}), and keeps {}'s chances at {}.",
                                  plain(findable["san"]), percent(findable["p"]), side_of(move),
                                  percent(findable["chance"])));
    }
  }
  lines.push_back(fmt::format("{} of players rated {} play {}, and {} at {}.",
                              share_of_players(move["p"]), elo, plain(move["san"]),
                              share_of_players(move["p_stronger"]), elo + kStronger));
  if (!move["punishment"].empty()) {
    lines.push_back(fmt::format("The reply {} {}.", sure ? "is" : "may be",
                                line_text(review, ply + 1, move["punishment"])));
  }
  if (!move["time"].is_null()) lines.push_back(time_remark(move["time"]));
  return lines;
}

Table players_table(const Json& review) {
  Table table{{{"Player", "Lichess rating", "Played like (80% interval)", "Accuracy",
                "Inaccuracies", "Mistakes", "Blunders"}}};
  for (const std::string_view color : kColorKeys) {
    const Json& side = review[color];
    const Json& like = side["played_like"];
    const Json& errors = side["errors"];
    table.rows.push_back({plain(side["name"]), number(side["elo"]),
                          fmt::format("{} ({} to {})", number(like["elo"]), number(like["low"]),
                                      number(like["high"])),
                          percent(side["accuracy"]), number(errors["inaccuracies"]),
                          number(errors["mistakes"]), number(errors["blunders"])});
  }
  if (!has_firm_marks(review)) drop_columns(table, 3, 3);
  return table;
}

Table moves_table(const Json& review) {
  const bool timed = std::ranges::any_of(review["moves"],
                                         [](const Json& move) { return !move["time"].is_null(); });
  Table table{
      {{"Move", "Played by", "Best", "Findable", "White's chances", "White's, at these ratings"}}};
  if (timed) table.rows[0].insert(table.rows[0].end(), {"Spent", "Usual"});
  for (size_t ply = 0; ply < review["moves"].size(); ++ply) {
    const Json& move = review["moves"][ply];
    const Json& before = review["positions"][ply];
    const Json& after = review["positions"][ply + 1];
    const Json& findable = candidate(before, before["findable"]);
    table.rows.push_back({move_name(move), percent(move["p"]),
                          plain(before["candidates"][0]["san"]),
                          findable.is_null() ? "-" : plain(findable["san"]), standing(after),
                          percent(after["practical"])});
    if (!timed) continue;
    for (const char* key : {"spent", "expected"})
      table.rows.back().push_back(move["time"].is_null() ? "-" : seconds(move["time"][key]));
  }
  return table;
}

std::string summary_title(const Json& summary) {
  return fmt::format(
      "{} over {} game{}{}", summary["player"].is_null() ? "All players" : plain(summary["player"]),
      number(summary["games"]), summary["games"] == 1 ? "" : "s",
      summary["accuracy"].is_null() ? "" : ": accuracy " + percent(summary["accuracy"]));
}

std::vector<Table> summary_tables(const Json& summary) {
  std::vector<Table> tables = {error_table("Stage")};
  for (const std::string_view stage : kStageNames)
    tables[0].rows.push_back(
        error_row(capitalised(std::string(stage)), summary["by_stage"][stage]));
  if (!summary["by_clock"].is_null()) {
    tables.push_back(error_table("Clock"));
    for (const ClockBand& band : kClockBands)
      tables[1].rows.push_back(error_row(std::string(band.label), summary["by_clock"][band.key]));
  }
  // Without an accuracy, some game had no engine, and so no marks but blunders.
  for (Table& table : tables) {
    if (!summary["accuracy"].is_null()) break;
    drop_columns(table, 5, 1);
    drop_columns(table, 2, 2);
  }
  return tables;
}

std::vector<std::string> finding_lines(const Json& reviews, const Json& finding) {
  constexpr size_t kMostGames = 5;
  std::vector<std::string> lines = {plain(finding["text"])};
  for (const Json& named : finding["games"]) {
    if (lines.size() > kMostGames) break;
    const Json& review = *std::ranges::find_if(
        reviews["games"], [&](const Json& each) { return each["game"] == named["game"]; });
    lines.push_back(fmt::format("Game {}: {}", number(named["game"]), title(review)));
    if (!named["ply"].is_null())
      lines.back() += ", at " + move_name(review["moves"][named["ply"].get<size_t>()]);
  }
  return lines;
}

std::vector<Table> peer_tables(const Json& insights) {
  constexpr size_t kMostRows = 8;
  std::vector<Table> tables;
  std::string by;
  for (const Json& group : insights["groups"]) {
    const std::string own = group["by"] == "all" ? "stage" : plain(group["by"]);
    if (std::exchange(by, own) != own)
      tables.push_back({{{capitalised(own), "Moves", "Mistakes or worse", "Peers would make"}}});
    if (tables.back().rows.size() > kMostRows) continue;
    tables.back().rows.push_back({plain(group["label"]), number(group["moves"]),
                                  number(group["errors"]),
                                  fmt::format("{:.1f}", group["expected"].get<double>())});
  }
  return tables;
}

std::string skipped_text(const Json& skipped) {
  return fmt::format("Game {} was left out. Line {}: {}", number(skipped["game"]),
                     number(skipped["line"]), plain(skipped["detail"]));
}

}  // namespace hunch::wording
