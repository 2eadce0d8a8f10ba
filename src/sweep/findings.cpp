#include "sweep/findings.h"

#include <fmt/format.h>

namespace hunch {

Json estimate_json(const Estimate& estimate) {
  Json json = {{"value", estimate.value}, {"ci95", nullptr}};
  if (estimate.interval) json["ci95"] = {estimate.interval->first, estimate.interval->second};
  return json;
}

std::string publish_findings(std::span<const Findings> parts, const fs::path& folder) {
  std::string charts;
  std::string tables;
  create_folder(folder / "plots");
  for (const Findings& part : parts) {
    for (const auto& [name, chart] : part.charts) {
      write_file_atomically(folder / "plots" / (name + ".svg"), chart.to_svg() + '\n');
      charts += chart.to_html();
    }
    for (const auto& [caption, table] : part.tables) {
      tables += fmt::format("<details open><summary>{}</summary>{}</details>", escape_html(caption),
                            table.to_html());
    }
  }
  return "<section>" + charts + "</section>" + tables;
}

}  // namespace hunch
