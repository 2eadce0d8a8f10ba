#include "model/encoder.h"

#include "model/encoders/square_encoder.h"
#include "model/encoders/token_encoders.h"
#include "model/spec.h"

namespace hunch {

std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec) {
  constexpr std::array<std::string_view, 4> kNames = {"tactical", "chessbook", "board", "fen"};
  constexpr std::array kMakers = {make_tactical_encoder, make_chessbook_encoder, make_board_encoder,
                                  make_fen_encoder};
  return kMakers[index_of_name("encoder", spec.encoder, kNames)](spec);
}

}  // namespace hunch
