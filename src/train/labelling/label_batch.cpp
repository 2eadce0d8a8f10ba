#include "train/labelling/label_batch.h"

#include "data/store/game_codec.h"
#include "data/store/record_bytes.h"

namespace hunch {

void LabelBatch::add(std::string_view bytes) {
  bytes_ += bytes;
  for (RecordReader reader(bytes); !reader.rest().empty();) {
    GameRecord& game = games_.emplace_back();
    decode_game(reader.text(), game);
    for (uint32_t label = 0; label < game.labels.size(); ++label)
      places_.push_back({static_cast<uint32_t>(games_.size() - 1), label});
  }
}

void LabelBatch::append_game(const GameRecord& game, std::string& bytes) {
  std::string record;
  encode_game(game, record);
  put_text(bytes, record);
}

int LabelBatch::read(size_t index, GameRecord& game) const {
  const GameRecord& kept = games_[places_[index].game];
  game.info = kept.info;
  game.start = kept.start;
  game.moves = kept.moves;
  game.clocks = kept.clocks;
  game.evals.clear();
  game.labels.assign(1, kept.labels[places_[index].label]);
  return game.labels[0].ply;
}

}  // namespace hunch
