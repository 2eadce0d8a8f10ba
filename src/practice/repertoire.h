// The lines of a PGN text and its variations, as one graph of positions.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "chess/pgn_variations.h"
#include "util/json.h"

namespace hunch {

class Repertoire {
 public:
  static constexpr size_t kMostPositions = 20'000;

  struct Branch {
    Move move;
    size_t to;
    std::string comment = {};
  };

  struct Node {
    Position position;
    std::vector<Branch> branches = {};

    const Branch* branch(Move move) const;
  };

  /// `color` is the side that it is for. Without one, that is the side that a study is shown from,
  /// or else the one with fewer choices. It is an Error if the text has no move.
  Repertoire(std::string pgn, std::optional<Color> color);

  Color color() const { return color_; }
  const std::string& name() const { return name_; }
  /// Where the lines start: the usual position, if any chapter does.
  size_t root() const { return root_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  std::optional<size_t> find(const Position& position) const;
  /// What could not be read, each with its `line` and `detail`.
  const Json& skipped() const { return skipped_; }

 private:
  size_t node_for(const Position& position);
  void add(const WrittenMove& written);
  void skip(const PgnFault& fault);
  Color side_with_fewer_choices() const;
  void add_transpositions();

  std::vector<Node> nodes_;
  std::unordered_map<std::string, size_t> by_key_;
  Json skipped_ = Json::array();
  std::string name_;
  Color color_ = White;
  size_t root_ = 0;
};

}  // namespace hunch
