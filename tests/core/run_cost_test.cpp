#include "model/preset.h"
#include "support/support.h"
#include "train/run_estimate.h"

namespace hunch {
namespace {

RunCost cost_of(const std::string& grow_at) {
  const std::vector<std::string> assignments = {"train.grow_at=" + grow_at};
  RunConfig config;
  read_settings(preset_with("hunch", assignments), config);
  return RunCost(config);
}

TEST(RunCost, RisesAsTheNetworkGrows) {
  const RunCost growing = cost_of("[1000, 3000]");
  const RunCost whole = cost_of("[]");
  EXPECT_DOUBLE_EQ(whole.work(4000), 4 * whole.work(1000));
  const double first = growing.work(1000);
  const double second = growing.work(2000) - first;
  EXPECT_GT(second, first);
  EXPECT_LT(second, whole.work(1000));
  EXPECT_NEAR((growing.work(4000) - growing.work(3000)) / whole.work(1000), 1, 1e-9);
  EXPECT_NEAR((growing.flops(4000) - growing.flops(3000)) / whole.flops(1000), 1, 1e-9);
}

TEST(RunCost, TellsHowFarABudgetGoes) {
  const RunCost growing = cost_of("[1000, 3000]");
  for (const double positions : {0, 400, 1000, 2500, 3000, 90000})
    EXPECT_NEAR(growing.positions_for(growing.work(positions)), positions, 1e-6);
}

}  // namespace
}  // namespace hunch
