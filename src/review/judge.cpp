#include "review/judge.h"

#include "chess/movegen.h"
#include "chess/notation.h"
#include "engine/search_output.h"
#include "util/hash.h"
#include "util/text.h"

namespace hunch {

int64_t Search::nodes(int usual) const {
  // With fewer, an engine may stop before it has scored any move.
  constexpr int64_t kFewest = 500;
  return std::max<int64_t>(kFewest, std::llround(usual * share()));
}

std::string Search::limit(int usual_nodes) const {
  std::string text = "nodes " + std::to_string(nodes(usual_nodes));
  if (!without) return text;
  text += " searchmoves";
  for (const Move move : MoveList(game.position())) {
    if (move != without) text += ' ' + to_uci(move);
  }
  return text;
}

uint64_t Search::key() const {
  return hash_bytes(search_commands(game, without ? to_uci(*without) : ""),
                    static_cast<uint64_t>(effort));
}

Score on_lichess_scale(Score score, std::string_view engine) {
  const auto words = split_words(engine);
  if (score.mate || words.size() < 2 || words[0] != "Stockfish") return score;
  // A development build has a date in place of a version.
  const double version =
      parse_number<double>(words[1].substr(0, words[1].find(','))).value_or(HUGE_VAL);
  if (version < 15.1) return score;
  constexpr double kLargest = 1e4;
  const double size = std::min<double>(std::abs(score.value), kLargest);
  const double scaled = (version < 16 ? 1 : 1.12) * size * (1.16 + 0.0009 * size);
  return {static_cast<int>(std::copysign(std::min(std::round(scaled), kLargest), score.value))};
}

}  // namespace hunch
