#include "train/examples/prefetcher.h"

#include <latch>

#include "support/support.h"

namespace hunch {
namespace {

TEST(Prefetcher, KeepsEveryThreadBusyHoweverFewSlicesAStepHas) {
  constexpr int kThreads = 6;
  for (const size_t slices : {1, 2, 3, 6}) {
    // No slice can end until all threads are inside one.
    std::latch all_at_work(kThreads);
    const auto load = [&](uint64_t step, ThreadPool& pool) {
      std::vector<Examples> batches(slices);
      pool.for_each(slices, [&](size_t i) {
        if (step * slices < kThreads) all_at_work.arrive_and_wait();
        batches[i].first_number = step;
      });
      return batches;
    };
    Prefetcher examples(load, kThreads, slices);
    for (uint64_t step = 0; step < 20; ++step) {
      examples.fill();
      EXPECT_EQ(examples.take().back().first_number, step);
    }
  }
}

TEST(Prefetcher, GivesAFailureToTheStepThatHadIt) {
  const auto load = [](uint64_t step, ThreadPool&) {
    if (step == 1) fail("a bad game");
    return std::vector<Examples>(1);
  };
  Prefetcher examples(load, 4, 1);
  examples.fill();
  EXPECT_EQ(examples.take().size(), 1U);
  EXPECT_ERROR(examples.take(), "a bad game");
}

}  // namespace
}  // namespace hunch
