#include "model/encoder.h"

#include "model/encoders/square_encoder.h"
#include "model/spec.h"

namespace hunch {

std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec) {
  constexpr std::array<std::string_view, 2> kNames = {"tactical", "chessbook"};
  constexpr std::array kMakers = {make_tactical_encoder, make_chessbook_encoder};
  return kMakers[index_of_name("encoder", spec.encoder, kNames)](spec);
}

}  // namespace hunch
