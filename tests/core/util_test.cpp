#include <atomic>
#include <numeric>
#include <set>

#include "support/support.h"
#include "util/settings.h"
#include "util/threads/thread_pool.h"
#include "util/toml.h"

namespace hunch {
namespace {

TEST(Shuffle, IsAPermutationThatDependsOnTheSeed) {
  for (const uint64_t size : {1, 2, 3, 64, 1000, 4097}) {
    std::set<uint64_t> seen;
    for (uint64_t i = 0; i < size; ++i) seen.insert(shuffled_index(i, size, 7));
    EXPECT_EQ(seen.size(), size);
    EXPECT_EQ(*seen.rbegin(), size - 1);
  }
  int unchanged = 0;
  for (uint64_t i = 0; i < 1000; ++i)
    unchanged += shuffled_index(i, 1000, 7) == shuffled_index(i, 1000, 8) ? 1 : 0;
  EXPECT_LT(unchanged, 10);
}

TEST(Threads, ThePoolRunsEachTaskOnceAndSurvivesAnError) {
  ThreadPool pool(3);
  EXPECT_ERROR(pool.for_each(50, [](size_t i) { i == 20 ? fail("twenty") : void(); }), "twenty");
  std::atomic<size_t> sum = 0;
  pool.for_each(1000, [&](size_t i) { sum += i; });
  EXPECT_EQ(sum, 499'500U);
}

TEST(Threads, JobsCommitInOrderUntilOneFails) {
  for (const int failing : {-1, 300}) {
    int next = 0;
    std::vector<int> committed;
    const auto run = [&] {
      run_in_order(4, [&]() -> Job {
        if (next == 500) return {};
        return [&, number = next++]() -> Commit {
          if (number == failing) fail("failed");
          if (number % 7 == 0) std::this_thread::yield();
          return [&, number] { committed.push_back(number); };
        };
      });
    };
    EXPECT_EQ(static_cast<bool>(fails_with(run, "failed")), failing >= 0);
    std::vector<int> expected(failing < 0 ? 500 : std::min<size_t>(committed.size(), failing));
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(committed, expected);
  }
}

struct Inner {
  int count = 1;
  double rate = 0.1;
  std::string name;

  void fields(auto&& field) {
    field("count", count, "", Range{1, 9});
    field("rate", rate, "");
    field("name", name, "");
  }
};

struct Outer {
  Inner inner;
  void fields(auto&& field) { field("inner", inner, ""); }
};

Outer assigned(std::string_view assignment) {
  Json table = Json::object();
  apply_assignment(table, assignment);
  Outer outer;
  read_settings(table, outer);
  return outer;
}

TEST(Settings, AreCheckedAsTheyAreRead) {
  EXPECT_EQ(assigned("inner.count = 3").inner.count, 3);
  EXPECT_EQ(assigned("inner.rate=3e-4").inner.rate, 3e-4);
  EXPECT_EQ(assigned("inner.name=two words").inner.name, "two words");
  EXPECT_EQ(assigned("inner.name=2024-03-17").inner.name, "2024-03-17");
  EXPECT_ERROR(assigned("inner.cuont=3"), "did you mean 'inner.count'");
  EXPECT_ERROR(assigned("inner.count=10"),
               "inner.count must be a whole number from 1 to 9, not 10");
  EXPECT_ERROR(assigned("inner.count=1.5"), "whole number");
  EXPECT_ERROR(assigned("inner.rate=nan"), "must be a number");
  EXPECT_ERROR(assigned("inner=3"), "table");
  EXPECT_ERROR(assigned("inner"), "key=value");
}

TEST(Settings, TextInAListNeedsNoQuotes) {
  const auto value_of = [](std::string_view assignment) {
    Json table = Json::object();
    apply_assignment(table, assignment);
    return table["key"];
  };
  EXPECT_EQ(value_of("key=[runs/a, my games,]"), Json::array({"runs/a", "my games"}));
  EXPECT_EQ(value_of(R"(key=["a,b"])"), Json::array({"a,b"}));
  EXPECT_EQ(value_of("key=[1, 2]"), Json::array({1, 2}));
  EXPECT_EQ(value_of("key=[old]/games"), "[old]/games");
}

TEST(Settings, SurviveToml) {
  Outer outer;
  outer.inner = {2, 1e-7 / 3, "a \"b\" \\ é"};
  Outer read;
  read_settings(parse_toml(to_toml(write_settings(outer)), "test"), read);
  EXPECT_EQ(write_settings(read), write_settings(outer));
  EXPECT_ERROR(parse_toml("a = 1\nb = ", "my.toml"), "my.toml:2");
}

TEST(Json, DeepNestingIsRefused) { EXPECT_ERROR(parse_json(std::string(100'000, '[')), "nested"); }

TEST(Files, AFailedWriteKeepsWhatWasThere) {
  const TempFolder folder;
  const fs::path path = folder.write("file", "old");
  create_folder(folder / "file.hunch-partial/in-the-way");
  EXPECT_ERROR(write_file_atomically(path, "new"), "cannot write");
  EXPECT_EQ(read_file(path), "old");
}

TEST(Files, AFolderHasOneWriter) {
  const TempFolder folder;
  const File lock = lock_folder(folder / "");
  EXPECT_ERROR(const File second = lock_folder(folder / ""), "another Hunch process");
}

TEST(Text, KnowsNamesInAnyLetterCase) {
  EXPECT_TRUE(same_name("MÜLLER, Łukasz ŠIMON", "müller, łukasz šimon"));
  EXPECT_TRUE(same_name("ПЁТР ΑΛΦΑ 丁", "пётр αλφα 丁"));
  EXPECT_FALSE(same_name("Müller", "Möller"));
  EXPECT_FALSE(same_name("ü", "ue"));
}

}  // namespace
}  // namespace hunch
