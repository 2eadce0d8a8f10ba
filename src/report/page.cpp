#include "report/page.h"

#include <fmt/format.h>

#include "report/table.h"

namespace hunch {

std::string html_page(std::string_view title, std::string_view body) {
  constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 78rem; margin: 2rem auto; padding: 0 1rem; }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); gap: 1.5rem; }
figure { margin: 0; }
figcaption { font-weight: 600; }
figure p { margin: 0; font-size: 0.85rem; }
figure span { display: inline-block; margin-right: 0.8em; }
details { margin: 1rem 0; overflow-x: auto; }
summary { cursor: pointer; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.9rem; }
th, td { padding: 0.2rem 0.6rem; text-align: right; white-space: pre; border-bottom: 1px solid #8883; }
tr > :first-child { text-align: left; }
.words :is(th, td) { text-align: left; vertical-align: top; white-space: normal; }
)";
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}
</html>
)",
                     escape_html(title), kStyle, body);
}

}  // namespace hunch
