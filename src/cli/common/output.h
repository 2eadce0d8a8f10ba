#pragma once

#include <iostream>
#include <sstream>
#include <string_view>

#include "util/json.h"

namespace hunch {

/// Writes to stdout at once. A failure, such as a full disk, is an Error. Control characters, which
/// a name from a file could use to take over a terminal, are replaced.
void print(std::string_view text);

/// The same with control characters, for text that is all Hunch's own.
void print_with_colours(std::string_view text);

/// While it lives, what would go to stdout is kept instead.
class CapturedOutput {
 public:
  CapturedOutput() : before_(std::cout.rdbuf(&kept_)) {}
  CapturedOutput(const CapturedOutput&) = delete;
  ~CapturedOutput() { std::cout.rdbuf(before_); }

  std::string text() const { return kept_.str(); }

 private:
  std::stringbuf kept_;
  std::streambuf* before_;
};

void print_json(const Json& value);

/// As JSON if `json` is set, else as a line for each key.
void print_report(const Json& report, bool json);

}  // namespace hunch
