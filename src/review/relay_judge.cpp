#include "review/relay_judge.h"

#include "engine/search_output.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {

std::string RelayJudge::name() const { return fmt::format("{}, nodes {}", engine_, kUsualNodes); }

std::optional<ScoredLine> RelayJudge::answer(const Search& search) const {
  const uint64_t key = search.key();
  if (auto line = answers_.find(key)) return line;
  const std::scoped_lock lock(mutex_);
  wanted_.emplace(key, search);
  return std::nullopt;
}

Json RelayJudge::take_wanted() {
  const std::scoped_lock lock(mutex_);
  Json list = Json::array();
  for (const auto& [key, search] : std::exchange(wanted_, {})) {
    handed_out_.add(key, search.game.position());
    list.push_back(
        {{"id", std::to_string(key)},
         {"commands", fmt::format("setoption name Hash value {}\nucinewgame\n{}",
                                  table_size(search.nodes(kUsualNodes)),
                                  search_commands(search.game, search.limit(kUsualNodes)))}});
  }
  return list;
}

void RelayJudge::receive(std::string_view id, std::string_view output) {
  const auto key = parse_number<uint64_t>(id);
  const auto position = key ? handed_out_.find(*key) : std::nullopt;
  if (!position) fail("no search {} was asked for", quote(id));
  SearchResult result{};
  for (const std::string_view line : split_at(output, '\n'))
    result.read(*position, split_words(line));
  auto line = result.main_line();
  if (!line) fail("{} gave no score for {}", engine_, position->fen());
  answers_.add(*key, {on_lichess_scale(line->score, engine_), std::move(line->moves)});
}

}  // namespace hunch
