#include "support/support.h"

#include <cmath>

#include "util/error.h"
#include "util/hash.h"
#include "util/os/system.h"

namespace hunch {

fs::path test_data() {
  const fs::path folder = environment_variable("HUNCH_TEST_DATA");
  return fs::is_directory(folder) ? folder : fs::path();
}

testing::AssertionResult fails_with(const std::function<void()>& action, std::string_view part) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(part) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the error is: " << error.what();
  }
  return testing::AssertionFailure() << "there was no error";
}

testing::AssertionResult all_near(std::span<const float> actual, std::span<const float> expected,
                                  double tolerance) {
  if (actual.size() != expected.size() || actual.empty()) {
    return testing::AssertionFailure() << actual.size() << " values against " << expected.size();
  }
  for (size_t i = 0; i < actual.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) <= tolerance * std::max(1.0F, std::abs(expected[i])))) {
      return testing::AssertionFailure()
             << "value " << i << " is " << actual[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

TempFolder::TempFolder()
    : path_(fs::temp_directory_path() / ("hunch-test-" + to_hex(fresh_seed()))) {
  create_folder(path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(std::string_view name, std::string_view bytes) const {
  File(path_ / name, File::Mode::Replace).write(bytes);
  return path_ / name;
}

}  // namespace hunch
