// The published Maia networks, whose weights convert/ imports.
#include "families/maia/encoders.h"
#include "families/maia/networks.h"
#include "model/family.h"

namespace hunch {
namespace {

const bool kMaia =
    add_family({.settings = settings_of<MaiaSettings>(),
                .encoders = {{"maia1", make_maia1_encoder}, {"maia3", make_maia3_encoder}}});

}  // namespace
}  // namespace hunch
