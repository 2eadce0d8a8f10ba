// A time control as a PGN tag has it.
#pragma once

#include <optional>
#include <string_view>

#include "chess/context.h"

namespace hunch {

struct WrittenControl {
  /// Of the first period. A delay counts as an increment.
  std::optional<TimeControl> control = {};
  /// Nothing says that the base is in seconds, as the standard has it, so it may be in minutes.
  bool unit_is_open = false;
  bool by_the_day = false;

  /// Reads the standard's forms, such as "40/7200:3600" and "1/86400", and those of people and
  /// federations, such as "G/45;d5", "40/80, SD30; +30" and "90 min + 30 sec".
  static WrittenControl read(std::string_view tag);
};

}  // namespace hunch
