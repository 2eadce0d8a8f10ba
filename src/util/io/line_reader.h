#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "util/io/stream.h"

namespace hunch {

struct Line {
  std::string text;
  uint64_t number = 0;
  bool too_long = false;  ///< Then `text` is only its start.
  bool cut_off = false;   ///< An archive ends inside it.
};

/// The lines of a text that are not blank, with any line ending, in bounded memory.
class LineReader {
 public:
  static constexpr size_t kLongestLine = 1 << 20;

  /// With `quoted`, a line break between double quotes does not end a line, as in CSV.
  explicit LineReader(std::unique_ptr<ByteSource> source, bool quoted = false)
      : source_(std::move(source)), quoted_(quoted) {}

  std::optional<Line> next();
  bool cut_off() const { return source_->cut_off(); }

 private:
  /// False if there is nothing left.
  bool read_line(Line& line);

  std::unique_ptr<ByteSource> source_;
  bool quoted_;
  std::string buffer_;
  size_t used_ = 0;
  uint64_t number_ = 1;
  char last_ = 0;
};

/// Reads the next line, blank or not, without reading ahead, as an interactive protocol needs.
std::optional<Line> read_line(std::istream& in);

/// An Error that names the limit if the line is too long.
void check_length(const Line& line);

}  // namespace hunch
