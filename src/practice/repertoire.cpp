#include "practice/repertoire.h"

#include <algorithm>

#include "chess/movegen.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

/// Lichess names a study's chapters "Study: Chapter".
std::string study_name(const PgnGame& game) {
  std::string_view name = game.tag("StudyName");
  if (name.empty()) name = game.tag("Event").substr(0, game.tag("Event").find(':'));
  return std::string(name == "?" ? "" : name);
}

}  // namespace

const Repertoire::Branch* Repertoire::Node::branch(Move move) const {
  const auto found = std::ranges::find(branches, move, &Branch::move);
  return found == branches.end() ? nullptr : &*found;
}

Repertoire::Repertoire(std::string pgn, std::optional<Color> color) {
  PgnSplitter splitter(source_of(std::move(pgn)));
  int lean_to_black = 0;
  while (const auto text = splitter.next()) {
    const auto parsed = parse_pgn(*text);
    if (const auto* fault = std::get_if<PgnFault>(&parsed)) skip(*fault);
    const auto* game = std::get_if<PgnGame>(&parsed);
    if (game == nullptr) continue;
    if (name_.empty()) name_ = study_name(*game);
    const std::string side = to_lower(game->tag("Orientation"));
    lean_to_black += side == "black" ? 1 : side == "white" ? -1 : 0;
    const Variations variations = read_variations(*text, *game);
    for (const WrittenMove& written : variations.moves) add(written);
    for (const PgnFault& fault : variations.faults) skip(fault);
  }
  if (nodes_.empty() && skipped_.empty())
    fail("there is no move in it; a repertoire looks like 1. e4 e5 (1... c5 2. c3) 2. Nf3");
  if (nodes_.empty())
    fail("line {}: {}", to_text(skipped_[0]["line"]), skipped_[0]["detail"].get<std::string>());
  root_ = find(Position::start()).value_or(0);
  color_ = color.value_or(lean_to_black == 0  ? side_with_fewer_choices()
                          : lean_to_black > 0 ? Black
                                              : White);
  add_transpositions();
}

std::optional<size_t> Repertoire::find(const Position& position) const {
  const auto found = by_key_.find(position.key());
  return found == by_key_.end() ? std::nullopt : std::optional(found->second);
}

size_t Repertoire::node_for(const Position& position) {
  const auto [place, is_new] = by_key_.try_emplace(position.key(), nodes_.size());
  if (is_new) nodes_.push_back({position});
  if (nodes_.size() > kMostPositions)
    fail("a repertoire may hold at most {} positions", with_commas(kMostPositions));
  return place->second;
}

void Repertoire::add(const WrittenMove& written) {
  const size_t from = node_for(written.from);
  const size_t to = node_for(written.from.after(written.move));
  std::vector<Branch>& branches = nodes_[from].branches;
  const auto known = std::ranges::find(branches, written.move, &Branch::move);
  if (known == branches.end()) {
    branches.push_back({written.move, to, written.comment});
  } else if (known->comment.empty()) {
    known->comment = written.comment;
  }
}

void Repertoire::skip(const PgnFault& fault) {
  constexpr size_t kMostListed = 100;
  if (skipped_.size() < kMostListed)
    skipped_.push_back({{"line", fault.line}, {"detail", fault.detail}});
}

Color Repertoire::side_with_fewer_choices() const {
  std::array<int, 2> choices{};
  std::array<int, 2> last_words{};
  for (const Node& node : nodes_) {
    choices[node.position.turn()] += node.branches.size() > 1 ? 1 : 0;
    last_words[~node.position.turn()] += node.branches.empty() ? 1 : 0;
  }
  if (choices[White] != choices[Black]) return choices[White] < choices[Black] ? White : Black;
  return last_words[White] >= last_words[Black] ? White : Black;
}

/// A reply that the text does not give is prepared for all the same, if it leads into another line.
void Repertoire::add_transpositions() {
  for (Node& node : nodes_) {
    if (node.position.turn() == color_) continue;
    for (const Move move : MoveList(node.position)) {
      const auto to = node.branch(move) == nullptr ? find(node.position.after(move)) : std::nullopt;
      if (to && !nodes_[*to].branches.empty()) node.branches.push_back({move, *to});
    }
  }
}

}  // namespace hunch
