// Once nobody can castle, chess is the same with the a-file and the h-file changed over, so each
// such position gives a second example.
#pragma once

#include "chess/game.h"
#include "data/records/label.h"

namespace hunch {

/// Replaces `game` with its mirror image, from when nobody could castle any more. If that would
/// drop a move that the encoders show, it changes nothing and returns false.
bool mirror(Game& game);

Label mirrored(Label label);

}  // namespace hunch
