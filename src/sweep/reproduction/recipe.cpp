#include "sweep/reproduction/recipe.h"

#include <set>

#include "sweep/reproduction/figures.h"
#include "sweep/reproduction/recipe_values.h"
#include "util/embedded.h"
#include "util/toml.h"

namespace hunch {
namespace {

constexpr size_t kMostEntries = 1000;

struct RecipeHead {
  std::string title;
  std::string about;
  std::string laws;

  void fields(auto&& field) {
    field("title", title, "Of the report");
    field("about", about, "Its first paragraph");
    field("laws", laws, "Fit scaling laws to the runs whose names start so");
  }
};

/// The keys that steps, claims and tables all have.
struct Occasions {
  std::vector<std::string> when;
  std::vector<std::string> unless;
  std::vector<std::string> each;

  void fields(auto&& field) {
    field("when", when, "It is there only if all these hold");
    field("unless", unless, "It is left out if all these hold");
    field("each", each, "It is repeated for every combination of these values' items");
  }
};

struct TableHead {
  std::string title;
  std::vector<std::string> rows;
  std::string unit = "plain";
  bool chart = false;

  void fields(auto&& field) {
    field("title", title, "Its caption");
    field("rows", rows, "Their names");
    field("unit", unit, "Of the columns that name none");
    field("chart", chart, "Also plot the columns against the rows");
  }
};

Json taken_out(Json& table, const std::string& key, const Json& otherwise) {
  Json value = table.value(key, otherwise);
  table.erase(key);
  return value;
}

Json load_recipe(const std::string& name) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& recipe : embedded_recipes()) {
    if (equals_ignoring_case(recipe.name, name)) return parse_toml(recipe.bytes, recipe.name);
    names.push_back(recipe.name);
  }
  const fs::path path = name;
  if (!path.has_extension() && !path.has_parent_path() && !fs::is_regular_file(path))
    fail("unknown recipe {}; {}", quote(name), suggest(name, names));
  return read_toml(path);
}

class RecipeReader {
 public:
  RecipeReader(Json file, const ReproductionRequest& request)
      : file_(std::move(file)), request_(request) {
    for (const std::string table : {"values", "small", "full", "trial"}) {
      const Json given = taken_out(file_, table, Json::object());
      if (!given.is_object()) fail("{} must be a table", table);
      if (table == "values" || holds(table)) values_.update(given);
    }
    Json changes = Json::object();
    for (const std::string& assignment : request.assignments) apply_assignment(changes, assignment);
    detail::check_keys(changes, "", values_);
    values_.update(changes);
  }

  Recipe read() {
    Recipe recipe;
    for_each_entry("step", [&](const Json& entry, Json values) {
      values["name"] = filled_in(entry.value("name", Json("")), values);
      read_settings(filled_in(entry, values), recipe.steps.emplace_back(), "step.");
    });
    for_each_entry("claim", [&](const Json& entry, const Json& values) {
      read_settings(filled_in(entry, values), recipe.claims.emplace_back(), "claim.");
    });
    for_each_entry("table", [&](const Json& entry, const Json& values) {
      recipe.tables.push_back(read_table(entry, values));
    });
    RecipeHead head;
    read_settings(filled_in(file_, values_), head);
    recipe.title = head.title.empty() ? fs::path(request_.recipe).stem().string() : head.title;
    recipe.about = head.about;
    recipe.laws = head.laws;
    return recipe;
  }

 private:
  bool holds(const std::string& condition) const {
    constexpr std::array<std::string_view, 5> kNames = {"small", "full", "trial", "data",
                                                        "puzzles"};
    const std::array truths = {request_.scale == "small", request_.scale == "full", request_.trial,
                               !request_.data.empty(), !request_.puzzles.empty()};
    return truths[index_of_name("condition", condition, kNames)];
  }

  bool all_hold(const std::vector<std::string>& conditions) const {
    const auto is_true = [&](const std::string& condition) { return holds(condition); };
    return std::ranges::count_if(conditions, is_true) == std::ssize(conditions);
  }

  /// The recipe's values, with one item in place of each of these lists, in every way.
  std::vector<Json> combinations(const std::vector<std::string>& lists) const {
    std::vector<Json> all = {Json(values_)};
    for (const std::string& name : lists) {
      const Json items = filled_in("{" + name + "}", values_);
      if (!items.is_array()) fail("the value {} must be a list", quote(name));
      if (all.size() * items.size() > kMostEntries)
        fail("`each` repeats an entry beyond the limit of {} times", kMostEntries);
      std::vector<Json> next;
      for (const Json& values : all) {
        for (const Json& item : items) next.emplace_back(values)[name] = item;
      }
      all = std::move(next);
    }
    return all;
  }

  void for_each_entry(const std::string& kind,
                      const std::function<void(const Json&, const Json& values)>& visit) {
    Json entries = taken_out(file_, kind, Json::array());
    if (!entries.is_array() || !std::ranges::all_of(entries, &Json::is_object))
      fail("each {0} is written as [[{0}]]", kind);
    for (Json& entry : entries) {
      Json keys = write_settings(Occasions{});
      for (const auto& item : keys.items())
        item.value() = taken_out(entry, item.key(), item.value());
      Occasions occasions;
      read_settings(keys, occasions, kind + ".");
      if (!all_hold(occasions.when) || (!occasions.unless.empty() && all_hold(occasions.unless)))
        continue;
      for (const Json& values : combinations(occasions.each)) visit(entry, values);
    }
  }

  static RecipeTable read_table(Json entry, Json values) {
    const Json columns = taken_out(entry, "columns", Json());
    TableHead head;
    read_settings(filled_in(entry, values), head, "table.");
    if (!columns.is_array() || !std::ranges::all_of(columns, &Json::is_object))
      fail("the table {} needs a list of columns", quote(head.title));
    RecipeTable table = {head.title, head.rows, head.chart, {}};
    for (const Json& column : columns) {
      detail::check_keys(column, "table.columns.", {{"name", ""}, {"unit", ""}, {"cells", ""}});
      const auto text = [&](const char* key, const std::string& otherwise) {
        return value_as_text(filled_in(column.value(key, Json(otherwise)), values));
      };
      RecipeTable::Column& made = table.columns.emplace_back(
          RecipeTable::Column{text("name", ""), text("unit", head.unit), Json::array()});
      const Json cells = column.value("cells", Json::array());
      if (cells.is_array() && cells.size() != head.rows.size())
        fail("the column {} needs a cell for each of its rows", quote(made.name));
      for (size_t row = 0; row < head.rows.size(); ++row) {
        values["row"] = head.rows[row];
        made.cells.push_back(filled_in(cells.is_array() ? cells[row] : cells, values));
      }
    }
    return table;
  }

  Json file_;
  const ReproductionRequest& request_;
  Json values_ = Json::object();
};

void check_step(const RecipeStep& step) {
  const auto plain = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; };
  if (step.name.empty() || !std::ranges::all_of(step.name, plain))
    fail("a step's name is letters, digits, - and _, unlike {}", quote(step.name));
  if (step.name == "steps" || step.name == "plots" || step.name == kLawsStep)
    fail("no step can be named {}", quote(step.name));
  const auto is_of = [&](const char* command) { return step.command.starts_with(command); };
  if (std::ranges::none_of(std::array{"data ", "train ", "eval ", "model "}, is_of))
    fail("the command of {} must start with data, train, eval or model", step.name);
}

/// So that no mistake shows only after hours.
void check_recipe(const Recipe& recipe) {
  if (recipe.steps.empty()) fail("it has no [[step]]");
  std::set<std::string> known;
  const auto check_figure = [&](const std::string& figure) {
    if (!figure.empty() && !known.contains(step_of_figure(figure)))
      fail("{} is no figure of a step that comes before it", quote(figure));
  };
  for (const RecipeStep& step : recipe.steps) {
    check_step(step);
    check_figure(step.needs.figure);
    if (!known.insert(step.name).second) fail("two steps are named {}", quote(step.name));
  }
  if (!recipe.laws.empty()) known.emplace(kLawsStep);
  for (const Claim& claim : recipe.claims) {
    if (claim.ours.empty() ||
        (claim.above == -Claim::kUnbounded && claim.below == Claim::kUnbounded))
      fail("the claim {} needs `ours`, and `above` or `below`", quote(claim.text));
    unit_named(claim.unit);
    for (const std::string& figure : {claim.ours, claim.minus, claim.noise, claim.needs.figure})
      check_figure(figure);
  }
  for (const RecipeTable& table : recipe.tables) {
    for (const RecipeTable::Column& column : table.columns) {
      unit_named(column.unit);
      for (const Json& cell : column.cells) {
        if (is_figure(cell)) check_figure(cell);
      }
    }
  }
}

}  // namespace

Recipe read_recipe(const ReproductionRequest& request) {
  Json file = load_recipe(request.recipe);
  try {
    Recipe recipe = RecipeReader(std::move(file), request).read();
    check_recipe(recipe);
    return recipe;
  } catch (const Error& error) {
    fail("{}: {}", request.recipe, error.what());
  }
}

}  // namespace hunch
