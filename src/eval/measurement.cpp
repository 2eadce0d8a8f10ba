#include "eval/measurement.h"

namespace hunch {

Breakdown by_rating(Bands bands, std::string key, std::string title) {
  return {std::move(key), std::move(title), bands.names()};
}

Breakdown by_speed() {
  return {"by_speed", "By speed", {kSpeedNames.begin(), kSpeedNames.end()}, false};
}

std::vector<GroupId> usual_groups(const Moment& moment, Bands bands) {
  return {{0, 0},
          {1, bands.of(moment.context.elo)},
          {2, static_cast<size_t>(moment.record.info.speed)}};
}

}  // namespace hunch
