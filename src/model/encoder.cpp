#include "model/encoder.h"

#include "model/encoders/tactical.h"
#include "model/spec.h"

namespace hunch {

std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec) {
  constexpr std::array<std::string_view, 1> kNames = {"tactical"};
  constexpr std::array kMakers = {make_tactical_encoder};
  return kMakers[index_of_name("encoder", spec.encoder, kNames)](spec);
}

}  // namespace hunch
