#include <map>

#include "model/preset.h"
#include "samples/networks.h"
#include "support/support.h"
#include "util/hash.h"

namespace hunch {
namespace {

// Stored models depend on every feature, the rarest too. So these hashes never change.
TEST(Encoders, GiveTheIndicesThatTheyAlwaysHave) {
  const std::map<std::string, std::string> expected = {
      {"athena", "189a9bb037dedd11"},        {"chess-gpt-30m", "785f4e4d4ebc1175"},
      {"chessbook", "b85478f423cf7d94"},     {"hunch", "c734ffe97ea451c4"},
      {"hunch-squares", "29ce20bab5390a7b"}, {"maia3", "061d42f6cb9d3c38"},
      {"recurrent", "8bb3fc79eb868bc4"},
  };
  for (const auto& [preset, stored] : expected) {
    uint64_t hash = 0;
    // The messages along attacks are held by hunch-squares.
    const ModelSpec spec = preset == "hunch" ? spec_with({"attack_messages=0"}, preset_spec(preset))
                                             : preset_spec(preset);
    for (const Column& column : random_batch(spec, 1000, 1).columns) {
      const auto* bytes = reinterpret_cast<const char*>(column.ints.data());
      hash = hash_bytes({bytes, column.ints.size() * sizeof(int32_t)}, hash);
    }
    EXPECT_EQ(to_hex(hash), stored) << preset;
  }
}

}  // namespace
}  // namespace hunch
