#include "practice/repertoire_report.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "chess/notation.h"
#include "review/insight_json.h"
#include "util/text.h"

namespace hunch {
namespace {

constexpr size_t kMostGaps = 50;
constexpr size_t kMostDepartures = 50;

/// `moves` in UCI, and `text` as it is read: "1. e4 c5".
Json write_way(const Game& game) {
  Json moves = Json::array();
  std::string text;
  for (int ply = 0; ply < game.plies(); ++ply) {
    const Position& position = game.position(game.plies() - ply);
    if (position.turn() == White || ply == 0)
      text += fmt::format("{}{} ", position.move_number(), position.turn() == White ? "." : "…");
    text += to_san(position, game.moves()[ply]) + ' ';
    moves.push_back(to_uci(game.moves()[ply]));
  }
  return {{"moves", std::move(moves)}, {"text", trim(text)}};
}

/// The chance of reaching each position, if opponents reply as people do, and the player takes each
/// prepared move equally often.
class Flow {
 public:
  Flow(const Repertoire& repertoire, const Predictor& human, const Context& context)
      : repertoire_(repertoire),
        nodes_(repertoire.nodes()),
        arrivals_(nodes_.size()),
        shares_(nodes_.size()),
        done_(nodes_.size()) {
    arrivals_[repertoire.root()].chance = 1;
    for (const size_t index : in_order()) {
      done_[index] = true;
      const Repertoire::Node& node = nodes_[index];
      if (node.position.turn() != repertoire.color()) {
        spread_replies(index, human, context);
        continue;
      }
      for (const Repertoire::Branch& branch : node.branches)
        pass(index, branch.move, 1 / static_cast<double>(node.branches.size()));
    }
  }

  Json to_json() const {
    const auto reached = static_cast<size_t>(std::ranges::count(done_, true));
    return {{"name", repertoire_.name()},
            {"color", kColorKeys[repertoire_.color()]},
            {"start", nodes_[repertoire_.root()].position.fen()},
            {"positions", nodes_.size()},
            {"unreached", nodes_.size() - reached},
            {"skipped", repertoire_.skipped()},
            {"gaps", write_gaps()},
            {"book", write_book()}};
  }

 private:
  /// All the ways into a position, and the likeliest of them.
  struct Arrival {
    double chance = 0;
    double likeliest = -1;
    size_t from = 0;
    Move move = {};

    void add(double part, size_t node, Move by) {
      chance += part;
      if (part > likeliest) *this = {chance, part, node, by};
    }
  };

  /// Each position that can be reached, after all that lead to it but by a repetition.
  std::vector<size_t> in_order() const {
    std::vector<size_t> order;
    std::vector<bool> seen(nodes_.size());
    std::vector<std::pair<size_t, size_t>> path = {{repertoire_.root(), 0}};
    seen[repertoire_.root()] = true;
    while (!path.empty()) {
      auto& [index, next] = path.back();
      if (next == nodes_[index].branches.size()) {
        order.push_back(index);
        path.pop_back();
      } else if (const size_t to = nodes_[index].branches[next++].to; !seen[to]) {
        seen[to] = true;
        path.emplace_back(to, 0);
      }
    }
    std::ranges::reverse(order);
    return order;
  }

  Game way_to(size_t index) const {
    std::vector<Move> moves;
    for (; index != repertoire_.root(); index = arrivals_[index].from)
      moves.push_back(arrivals_[index].move);
    Game game(nodes_[index].position);
    for (const Move move : std::views::reverse(moves)) game.play(move);
    return game;
  }

  /// The `share` of those who reach a position go on with `move`.
  void pass(size_t from, Move move, double share) {
    constexpr double kNegligible = 1e-6;
    const double chance = arrivals_[from].chance * share;
    const Repertoire::Branch* branch = nodes_[from].branch(move);
    if (branch != nullptr && !done_[branch->to]) arrivals_[branch->to].add(chance, from, move);
    const bool answered = branch != nullptr && !nodes_[branch->to].branches.empty();
    if (answered || chance < kNegligible || nodes_[from].position.turn() == repertoire_.color())
      return;
    const Position after = nodes_[from].position.after(move);
    if (!Game(after).outcome(false)) gaps_[after.key()].add(chance, from, move);
  }

  void spread_replies(size_t index, const Predictor& human, const Context& context) {
    constexpr double kTooRare = 1e-4;
    const std::vector<Repertoire::Branch>& branches = nodes_[index].branches;
    if (arrivals_[index].chance < kTooRare && branches.size() < 2) {
      for (const Repertoire::Branch& branch : branches) pass(index, branch.move, 0);
      return;
    }
    for (const MovePrediction& reply : human.estimate(way_to(index), context).moves) {
      pass(index, reply.move, reply.p);
      if (nodes_[index].branch(reply.move) != nullptr) shares_[index][to_uci(reply.move)] = reply.p;
    }
  }

  Json write_gaps() const {
    std::vector<Arrival> ranked;
    ranked.reserve(gaps_.size());
    for (const auto& [key, gap] : gaps_) ranked.push_back(gap);
    std::ranges::stable_sort(ranked, std::greater(), &Arrival::chance);
    ranked.resize(std::min(ranked.size(), kMostGaps));
    Json gaps = Json::array();
    for (const Arrival& gap : ranked) {
      Game way = way_to(gap.from);
      way.play(gap.move);
      gaps.push_back(write_way(way));
      gaps.back()["chance"] = gap.chance;
    }
    return gaps;
  }

  Json write_book() const {
    Json book = Json::array();
    for (size_t index = 0; index < nodes_.size(); ++index) {
      Json moves = Json::array();
      for (const auto& [move, to, comment] : nodes_[index].branches) {
        const auto share = shares_[index].find(to_uci(move));
        moves.push_back(
            {{"uci", to_uci(move)}, {"weight", share == shares_[index].end() ? 1 : share->second}});
        if (!comment.empty()) moves.back()["comment"] = comment;
      }
      if (done_[index] && !moves.empty())
        book.push_back({{"position", nodes_[index].position.key()}, {"moves", std::move(moves)}});
    }
    return book;
  }

  const Repertoire& repertoire_;
  const std::vector<Repertoire::Node>& nodes_;
  std::vector<Arrival> arrivals_;
  /// Of people, who play each prepared reply.
  std::vector<std::map<std::string, double>> shares_;
  std::vector<bool> done_;
  std::map<std::string, Arrival> gaps_;
};

}  // namespace

Json survey_repertoire(const Repertoire& repertoire, const Predictor& human,
                       const Context& context) {
  return Flow(repertoire, human, context).to_json();
}

void Departures::add(const Game& game) {
  const size_t number = games_++;
  for (int ago = 0; ago <= game.plies(); ++ago) {
    const auto node = repertoire_.find(game.position(ago));
    if (!node) continue;
    if (ago == 0) return;
    const Move move = game.last_move(ago - 1);
    const auto [place, is_new] =
        places_.try_emplace(fmt::format("{} {}", *node, to_uci(move)), departures_.size());
    if (is_new) {
      departures_.push_back({*node, Game(game.start())});
      departures_.back().line.follow(game.moves(), game.plies() - ago + 1);
    }
    departures_[place->second].games.push_back(number);
    return;
  }
}

Json Departures::to_json() const {
  const auto is_slip = [&](const Departure& departure) {
    const Repertoire::Node& node = repertoire_.nodes()[departure.node];
    return node.position.turn() == repertoire_.color() && !node.branches.empty();
  };
  std::vector<size_t> order(departures_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) {
    return std::pair(is_slip(departures_[index]), departures_[index].games.size());
  });
  order.resize(std::min(order.size(), kMostDepartures));
  Json list = Json::array();
  for (const size_t index : order) {
    const Departure& departure = departures_[index];
    const Repertoire::Node& node = repertoire_.nodes()[departure.node];
    Json prepared = Json::array();
    for (const Repertoire::Branch& branch : node.branches)
      prepared.push_back(to_san(node.position, branch.move));
    list.push_back(write_way(departure.line));
    list.back().update({{"by", is_slip(departure)      ? "player"
                               : node.branches.empty() ? "end"
                                                       : "opponent"},
                        {"prepared", std::move(prepared)},
                        {"games", departure.games}});
  }
  return list;
}

}  // namespace hunch
