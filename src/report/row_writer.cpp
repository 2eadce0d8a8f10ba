#include "report/row_writer.h"

#include <fmt/ranges.h>

#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

std::string csv_cell(const Json& value) {
  std::string plain = to_text(value);
  // So is NaN written.
  if (plain == "null") return "";
  if (value.is_number() || value.is_boolean()) return plain;
  const std::string text = value.is_string() ? printable(value.get<std::string>()) : plain;
  // A spreadsheet would run such a cell as a formula, quoted or not.
  std::string cell = trim(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

RowFormat row_format_for(const fs::path& path) {
  return equals_ignoring_case(path.extension().string(), ".csv") ? RowFormat::Csv
                                                                 : RowFormat::JsonLines;
}

std::string RowWriter::start_csv(const Json& first) {
  for (const auto& item : first.items()) {
    if (std::ranges::count(more_columns_, item.key()) == 0) columns_.push_back(item.key());
  }
  columns_.insert(columns_.end(), more_columns_.begin(), more_columns_.end());
  // Without the mark, Excel takes the file to be in the system's code page.
  return fmt::format("{}{}\n", kUtf8Bom, fmt::join(columns_, ","));
}

void RowWriter::add(std::span<const Json> rows) {
  std::string text;
  for (const Json& row : rows) {
    if (format_ == RowFormat::JsonLines) {
      text += to_text(row) + '\n';
      continue;
    }
    if (columns_.empty()) text += start_csv(row);
    for (const std::string& column : columns_)
      text += csv_cell(row.value(column, Json())) + (&column == &columns_.back() ? '\n' : ',');
  }
  write_(text);
}

}  // namespace hunch
