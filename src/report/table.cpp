#include "report/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace hunch {

std::string Table::to_text() const {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const auto letters = std::ranges::count_if(row[i], [](char c) { return (c & 0xC0) != 0x80; });
      widths[i] = std::max<size_t>(widths[i], letters);
    }
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string Table::to_html() const {
  std::string html = "<table>";
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escape_html(cell));
    html += "</tr>\n";
  }
  return html + "</table>";
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

}  // namespace hunch
