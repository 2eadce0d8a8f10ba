#include <gtest/gtest.h>

#include <iostream>

#include "util/os/system.h"

namespace {

/// CTest takes GoogleTest's mark of a skip over any exit status, so this stops before it is
/// printed.
class SkipsAreFailures : public testing::EmptyTestEventListener {
 public:
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (!result.skipped()) return;
    std::cout << "HUNCH_TEST_NO_SKIPS is set, and this test cannot run\n" << std::flush;
    std::_Exit(1);
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (!hunch::environment_variable("HUNCH_TEST_NO_SKIPS").empty()) {
    testing::UnitTest::GetInstance()->listeners().Append(new SkipsAreFailures);
  }
  return RUN_ALL_TESTS();
}
