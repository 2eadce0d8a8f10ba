#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "samples/games.h"
#include "util/io/file.h"

/// Declares `name` as the folder of real data, or skips the test.
#define REQUIRE_TEST_DATA(name)                                             \
  const hunch::fs::path name = hunch::test_data();                          \
  if ((name).empty())                                                       \
  GTEST_SKIP() << "set HUNCH_TEST_DATA to the folder of real games to run " \
                  "this"

/// Expects an Error whose message contains `part`.
#define EXPECT_ERROR(statement, part) EXPECT_TRUE(hunch::fails_with([&] { statement; }, part))

namespace hunch {

fs::path test_data();

testing::AssertionResult fails_with(const std::function<void()>& action, std::string_view part);

/// Within `tolerance`, which grows with values beyond 1.
testing::AssertionResult all_near(std::span<const float> actual, std::span<const float> expected,
                                  double tolerance);

class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  ~TempFolder();

  fs::path operator/(std::string_view name) const { return path_ / name; }
  fs::path write(std::string_view name, std::string_view bytes) const;

 private:
  fs::path path_;
};

}  // namespace hunch
