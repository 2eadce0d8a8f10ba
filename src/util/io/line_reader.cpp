#include "util/io/line_reader.h"

#include <istream>
#include <utility>

#include "util/error.h"
#include "util/text.h"

namespace hunch {

bool LineReader::read_line(Line& line) {
  // A stray quotation mark may then cost a few lines, and never the rest of the file.
  constexpr uint64_t kMostQuotedLines = 32;
  line = {.text = {}, .number = number_};
  bool inside_quotes = false;
  while (true) {
    if (used_ == buffer_.size()) {
      buffer_.clear();
      used_ = 0;
      if (!source_->read(buffer_)) {
        line.cut_off = source_->cut_off();
        return !line.text.empty();
      }
      continue;
    }
    const char c = buffer_[used_++];
    const char before = std::exchange(last_, c);
    if (before == '\r' && c == '\n') continue;
    const bool opens_field =
        line.text.empty() || std::string_view(",;\t\"").find(before) != std::string_view::npos;
    if (quoted_ && c == '"') inside_quotes = !inside_quotes && opens_field;
    if (is_newline(c) && (++number_ - line.number > kMostQuotedLines || !inside_quotes))
      return true;
    line.too_long = line.text.size() == kLongestLine;
    if (!line.too_long) line.text += c;
  }
}

std::optional<Line> LineReader::next() {
  for (Line line; read_line(line);) {
    if (line.text.starts_with(kUtf8Bom)) line.text.erase(0, kUtf8Bom.size());
    if (!trim(line.text).empty()) return line;
  }
  return std::nullopt;
}

std::optional<Line> read_line(std::istream& in) {
  Line line;
  for (int c = 0; (c = in.rdbuf()->sbumpc()) != '\n';) {
    if (c == std::istream::traits_type::eof()) {
      if (line.text.empty()) return std::nullopt;
      break;
    }
    line.too_long = line.text.size() == LineReader::kLongestLine;
    if (!line.too_long) line.text += static_cast<char>(c);
  }
  if (line.text.starts_with(kUtf8Bom)) line.text.erase(0, kUtf8Bom.size());
  return line;
}

void check_length(const Line& line) {
  if (line.too_long) fail("the line is over the limit of {} MB", LineReader::kLongestLine >> 20);
}

}  // namespace hunch
