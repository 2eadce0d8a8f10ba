// Chess GPT's encoders. Each shows two ratings and the game's result, and gives every legal move's
// place among the 1,968 that chess allows.
#pragma once

#include <memory>

#include "model/encoder.h"
#include "util/settings.h"

namespace hunch {

struct GptSettings {
  int places = 256;

  void fields(auto&& field) {
    field("places", places, "Learned positions in a sequence of moves", Range{4, 1 << 14});
  }
};

/// 81 tokens from the mover's side: a class token, castling, en passant, the result, the ratings,
/// a8 to h1, and the last eight moves.
std::unique_ptr<Encoder> make_gpt_encoder(const ModelSpec& spec);

/// The first 73 of those, from White's side. The class token tells whose move it is.
std::unique_ptr<Encoder> make_gpt_white_encoder(const ModelSpec& spec);

/// The result and the ratings from White's side, then every move of the game, and no board.
std::unique_ptr<Encoder> make_gpt_moves_encoder(const ModelSpec& spec);

}  // namespace hunch
