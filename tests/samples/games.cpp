#include "samples/games.h"

#include "chess/movegen.h"

namespace hunch {

Game random_game(Random& random, int plies) {
  Game game;
  while (game.plies() < plies && !game.outcome(false)) {
    const MoveList moves(game.position());
    game.play(moves[random.below(moves.size())]);
  }
  return game;
}

Game game_of(std::string_view moves, std::string_view fen) {
  Game game(Position::from_fen(fen));
  game.play_text(moves);
  return game;
}

std::vector<float> random_floats(Random& random, size_t count, double deviation) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(deviation * random.normal());
  return values;
}

}  // namespace hunch
