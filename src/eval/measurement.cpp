#include "eval/measurement.h"

#include "data/records/bands.h"

namespace hunch {

Breakdown by_rating(std::string key, std::string title) {
  return {std::move(key), std::move(title), {kBandNames.begin(), kBandNames.end()}};
}

Breakdown by_speed() {
  return {"by_speed", "By speed", {kSpeedNames.begin(), kSpeedNames.end()}, false};
}

std::vector<GroupId> usual_groups(const Moment& moment) {
  return {{0, 0},
          {1, rating_band(moment.context.elo)},
          {2, static_cast<size_t>(moment.record.info.speed)}};
}

}  // namespace hunch
