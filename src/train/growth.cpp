#include "train/growth.h"

#include <algorithm>
#include <cmath>

namespace hunch {

std::vector<GrowthStage> stages_of(const RunConfig& config) {
  const Json settings = write_settings(config.model);
  std::vector<std::string_view> counts;
  for (auto setting = settings.begin(); setting != settings.end(); ++setting) {
    if (setting.key() == "depth" || setting.key().ends_with("_blocks"))
      counts.emplace_back(setting.key());
  }
  const std::string key(counts[index_of_name("train.grow", config.train.grow, counts)]);
  const std::vector<double>& joins = config.train.grow_at;
  if (!std::ranges::is_sorted(joins) || (!joins.empty() && joins.front() <= 0))
    fail("train.grow_at must be counts of positions that are above 0 and in order");

  // The first block is there from the start, so a network with few blocks leaves some joins unused.
  const int blocks = settings.at(key);
  const int late = std::clamp(blocks - 1, 0, static_cast<int>(joins.size()));
  std::vector<GrowthStage> stages;
  for (int joined = 0; joined <= late; ++joined) {
    GrowthStage stage = {config.model, joined == 0 ? 0 : joins[joined - 1],
                         joined == late ? HUGE_VAL : joins[joined]};
    read_settings({{key, blocks - late + joined}}, stage.spec);
    stages.push_back(std::move(stage));
  }
  return stages;
}

GrowthStage stage_at(const RunConfig& config, double positions) {
  const std::vector<GrowthStage> stages = stages_of(config);
  return *std::ranges::find_if(stages,
                               [&](const GrowthStage& stage) { return positions < stage.end; });
}

}  // namespace hunch
