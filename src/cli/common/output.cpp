#include "cli/common/output.h"

#include <algorithm>
#include <iostream>

#include "util/error.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

std::string to_words(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.5g}", value.get<double>());
  if (value.is_number() && value >= 0) return with_commas(value.get<uint64_t>());
  if (!value.is_structured()) return to_text(value);
  std::string text;
  for (const auto& [key, item] : value.items()) {
    if (!text.empty()) text += "; ";
    if (value.is_object()) text += key + ": ";
    text += item.is_structured() ? "(" + to_words(item) + ")" : to_words(item);
  }
  return text.empty() ? "none" : text;
}

}  // namespace

void print(std::string_view text) { print_with_colours(printable(text)); }

void print_with_colours(std::string_view text) {
  if (!(std::cout << text << std::flush)) fail("cannot write to standard output");
}

void print_json(const Json& value) { print(to_text(value) + '\n'); }

void print_report(const Json& report, bool json) {
  if (json) {
    print_json(report);
    return;
  }
  size_t width = 0;
  for (const auto& item : report.items()) width = std::max(width, item.key().size());
  for (const auto& [key, value] : report.items()) {
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    print(fmt::format("{:<{}}  {}\n", label, width, to_words(value)));
  }
}

}  // namespace hunch
