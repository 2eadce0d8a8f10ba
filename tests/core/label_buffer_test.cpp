#include "train/labelling/label_buffer.h"

#include <map>

#include "support/support.h"

namespace hunch {
namespace {

/// Each label has its serial number as its score.
LabelBatch numbered_batch(uint64_t first, size_t size) {
  std::string bytes;
  for (uint64_t number = first; number < first + size; ++number) {
    GameRecord game;
    game.set_labels(RecordKind::Positions, {{.score = LabelScore{static_cast<double>(number)}}});
    LabelBatch::append_game(game, bytes);
  }
  LabelBatch batch;
  batch.add(bytes);
  return batch;
}

int serial_of_draw(LabelBuffer& buffer, uint64_t number) {
  buffer.release_before(number);
  while (buffer.end() <= number)
    buffer.add(numbered_batch(buffer.labels_made(), buffer.next_size()));
  GameRecord game;
  const int ply = buffer.draw(number, game);
  return static_cast<int>(game.label_at(ply)->score->centipawns);
}

TEST(LabelBuffer, UsesEachLabelAsOftenAsAskedAndKeepsToItsSize) {
  constexpr size_t kCapacity = 4500;
  for (const int reuse : {1, 3}) {
    LabelBuffer buffer(kCapacity, reuse, 1);
    std::map<int, int> uses;
    for (uint64_t number = 0; number < 40'000; ++number) {
      ++uses[serial_of_draw(buffer, number)];
      size_t held = 0;
      for (const LabelBatch& batch : buffer.batches()) held += batch.size();
      ASSERT_LE(held, kCapacity);
    }
    for (size_t serial = 0; serial < buffer.labels_made() - kCapacity; ++serial)
      ASSERT_EQ(uses[static_cast<int>(serial)], reuse) << serial;
    for (const auto& [serial, count] : uses) ASSERT_LE(count, reuse) << serial;
  }
}

TEST(LabelBuffer, GoesOnFromWhatItHolds) {
  LabelBuffer unbroken(300, 3, 7);
  for (uint64_t number = 0; number < 1234; ++number) serial_of_draw(unbroken, number);
  LabelBuffer resumed(300, 3, 7);
  resumed.restore(unbroken.sizes(), unbroken.batches());
  for (uint64_t number = 1234; number < 3000; ++number)
    ASSERT_EQ(serial_of_draw(resumed, number), serial_of_draw(unbroken, number));

  EXPECT_ERROR(LabelBuffer(300, 3, 7).restore({100, 99}, {numbered_batch(0, 100)}), "damaged");
}

}  // namespace
}  // namespace hunch
