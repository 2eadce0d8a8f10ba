#include "engine/uci_client.h"

#include <fmt/ranges.h>

#include "chess/notation.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {
namespace {

using Words = std::vector<std::string_view>;

/// The word `skip` places after `keyword`; empty if there is none.
std::string_view word_after(const Words& words, std::string_view keyword, int skip = 1) {
  const auto found = std::ranges::find(words, keyword);
  return words.end() - found > skip ? found[skip] : "";
}

std::vector<Move> read_line(Position position, const Words& words) {
  std::vector<Move> moves;
  MoveProblem problem{};
  while (const auto move = try_parse_move(
             position, word_after(words, "pv", static_cast<int>(moves.size()) + 1), problem)) {
    moves.push_back(*move);
    position.play(*move);
  }
  return moves;
}

}  // namespace

void UciClient::read_until(std::string_view last, auto&& visit) {
  const Stopwatch waiting;
  while (true) {
    if (waiting.seconds() > timeout_) throw ProcessFailure("it did not answer in time");
    const std::string line = process_.read_line(timeout_ - waiting.seconds());
    const Words words = split_words(line);
    if (words.empty()) continue;
    visit(words);
    if (words[0] == last) return;
  }
}

UciClient::UciClient(const std::string& program, double timeout)
    : process_({program}), timeout_(timeout), name_(program) {
  process_.write_line("uci");
  read_until("uciok", [&](const Words& words) {
    if (words.size() < 3 || words[1] != "name") return;
    if (words[0] == "id") name_ = fmt::to_string(fmt::join(words.begin() + 2, words.end(), " "));
    if (words[0] != "option") return;
    Option& option = options_[fmt::to_string(
        fmt::join(words.begin() + 2, std::ranges::find(words, "type"), " "))];
    const auto min = parse_number<int>(word_after(words, "min"));
    const auto max = parse_number<int>(word_after(words, "max"));
    if (min && max && min <= max) option.range = {*min, *max};
  });
}

std::optional<std::pair<int, int>> UciClient::range_of(const std::string& option) const {
  const auto found = options_.find(option);
  return found == options_.end() ? std::nullopt : found->second.range;
}

void UciClient::set_option(const std::string& option, const std::string& value) {
  const auto found = options_.find(option);
  if (found == options_.end() || found->second.value == value) return;
  process_.write_line(fmt::format("setoption name {} value {}", option, value));
  found->second.value = value;
}

void UciClient::forget() {
  process_.write_line("ucinewgame\nisready");
  read_until("readyok", [](const Words&) {});
}

SearchResult UciClient::search(const Game& game, const std::string& limit) {
  forget();
  return search_on(game, limit);
}

SearchResult UciClient::search_on(const Game& game, const std::string& limit) {
  const Position& position = game.position();
  std::string moves = game.plies() > 0 ? " moves" : "";
  for (const Move move : game.moves()) moves += ' ' + to_uci(move);
  process_.write_line(fmt::format("position fen {}{}\ngo {}", game.start().fen(), moves, limit));

  SearchResult result{};
  read_until("bestmove", [&](const Words& words) {
    MoveProblem problem{};
    const auto move = try_parse_move(
        position, word_after(words, words[0] == "info" ? "pv" : "bestmove"), problem);
    if (words[0] == "bestmove") {
      if (!move) throw ProcessFailure("its best move is not legal");
      result.best = *move;
      return;
    }
    const auto value = parse_number<int>(word_after(words, "score", 2));
    const bool bound =
        std::ranges::any_of(words, [](std::string_view word) { return word.ends_with("bound"); });
    if (!move || !value || bound) return;
    result.lines[to_uci(*move)] = {
        {*value, word_after(words, "score") == "mate"},
        std::clamp(parse_number<int>(word_after(words, "depth")).value_or(0), 0, 254),
        read_line(position, words)};
    result.ranked[parse_number<int>(word_after(words, "multipv")).value_or(1)] = *move;
  });
  return result;
}

}  // namespace hunch
