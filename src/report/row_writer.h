#pragma once

#include <functional>
#include <string>
#include <vector>

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

enum class RowFormat : uint8_t { JsonLines, Csv };

/// CSV for a name that ends so, and else JSON Lines.
RowFormat row_format_for(const fs::path& path);

/// Writes JSON objects as the rows of a table.
class RowWriter {
 public:
  /// A CSV file has the first row's keys as its columns, and then `more_columns`.
  RowWriter(RowFormat format, std::function<void(std::string_view)> write,
            std::vector<std::string> more_columns = {})
      : format_(format), write_(std::move(write)), more_columns_(std::move(more_columns)) {}

  void add(std::span<const Json> rows);

 private:
  std::string start_csv(const Json& first);

  RowFormat format_;
  std::function<void(std::string_view)> write_;
  std::vector<std::string> more_columns_;
  std::vector<std::string> columns_;
};

}  // namespace hunch
