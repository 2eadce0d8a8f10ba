#include "engine/uci_client.h"

#include <fmt/ranges.h>

#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

void UciClient::read_until(std::string_view last, auto&& visit) {
  const Stopwatch waiting;
  while (true) {
    if (waiting.seconds() > timeout_) throw ProcessFailure("it did not answer in time");
    const std::string line = process_.read_line(timeout_ - waiting.seconds());
    const auto words = split_words(line);
    if (words.empty()) continue;
    visit(words);
    if (words[0] == last) return;
  }
}

UciClient::UciClient(const std::string& program, double timeout)
    : process_({program}), timeout_(timeout), name_(program) {
  process_.write_line("uci");
  read_until("uciok", [&](UciWords words) {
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
  read_until("readyok", [](UciWords) {});
}

SearchResult UciClient::search(const Game& game, const std::string& limit) {
  forget();
  return search_on(game, limit);
}

SearchResult UciClient::search_on(const Game& game, const std::string& limit) {
  process_.write_line(search_commands(game, limit));
  SearchResult result{};
  read_until("bestmove", [&](UciWords words) {
    if (!result.read(game.position(), words)) throw ProcessFailure("its best move is not legal");
  });
  return result;
}

}  // namespace hunch
