#include "model/preset.h"

#include "support/support.h"

namespace hunch {
namespace {

TEST(Presets, GiveOnlyWhatDiffers) {
  const TempFolder folder;
  fs::create_directory(folder / "bases");
  folder.write("bases/wide.toml", "extends = 'hunch'\nmodel.width = 96\ndata.filter.min_elo = 900");
  folder.write("bases/deep.toml", "extends = 'wide.toml'\nmodel.depth = 9");
  const fs::path mine = folder.write("mine.toml", "extends = 'bases/deep.toml'\nmodel.width = 128");

  Json expected = load_preset("hunch");
  expected["model"]["width"] = 128;
  expected["model"]["depth"] = 9;
  expected["data"]["filter"]["min_elo"] = 900;
  EXPECT_EQ(load_preset(mine.string()), expected);
}

TEST(Presets, ReplaceTheBudgetInAnyUnit) {
  const TempFolder folder;
  const auto train_of = [&](const std::string& setting) {
    return load_preset(
        folder.write("p.toml", "extends = 'chess-gpt-16m'\ntrain." + setting).string())["train"];
  };
  EXPECT_EQ(train_of("batch = 8")["steps"], 150000);
  EXPECT_EQ(train_of("minutes = 5")["minutes"], 5);
  EXPECT_FALSE(train_of("minutes = 5").contains("steps"));
}

TEST(Presets, NameWhatIsWrongWithABase) {
  const TempFolder folder;
  const auto load = [&](std::string_view text) {
    load_preset(folder.write("p.toml", text).string());
  };
  EXPECT_ERROR(load("extends = 'hunhc'"), "did you mean 'hunch'");
  EXPECT_ERROR(load("extend = 'hunch'"), "did you mean 'extends'");
  EXPECT_ERROR(load("extends = ['hunch']"), "a preset's name or file");
  EXPECT_ERROR(load("extends = 'gone.toml'"), "gone.toml");
  EXPECT_ERROR(load("extends = 'p.toml'"), "in a circle");
}

}  // namespace
}  // namespace hunch
