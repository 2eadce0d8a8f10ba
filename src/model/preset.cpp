#include "model/preset.h"

#include <algorithm>
#include <array>

#include "util/embedded.h"
#include "util/io/file.h"
#include "util/toml.h"

namespace hunch {
namespace {

constexpr int kLongestChain = 16;

/// A preset's own budget replaces the one that it inherits, in whichever unit.
void drop_replaced_budget(Json& base, const Json& changes) {
  constexpr std::array<const char*, 3> kUnits = {"steps", "epochs", "minutes"};
  if (!changes.contains("train") || !base.contains("train")) return;
  const auto given = [&](const char* unit) { return changes["train"].contains(unit); };
  if (!base["train"].is_object() || std::ranges::none_of(kUnits, given)) return;
  for (const char* unit : kUnits) base["train"].erase(unit);
}

/// A relative path is taken from `folder`, which is then set to the file's own.
Json read_preset(const std::string& name_or_path, fs::path& folder) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& preset : embedded_presets()) {
    if (preset.name == name_or_path) return parse_toml(preset.bytes, preset.name);
    names.push_back(preset.name);
  }
  const fs::path given = name_or_path;
  const fs::path path = folder / given;
  if (!given.has_extension() && !given.has_parent_path() && !fs::is_regular_file(path)) {
    fail("unknown preset {}; {}", quote(name_or_path), suggest(name_or_path, names));
  }
  folder = path.parent_path();
  return read_toml(path);
}

std::string square_form_of(const std::string& name) {
  const std::string other = name + "-squares";
  return is_built_in_preset(other) ? other : name;
}

Json load_chain(const std::string& name_or_path, bool over_squares, fs::path folder, int depth) {
  constexpr std::array<std::string_view, 5> kKeys = {"extends", "model", "data", "labelling",
                                                     "train"};
  if (depth == kLongestChain) {
    fail("presets extend each other in a circle, or beyond the limit of {} deep, at {}",
         kLongestChain, quote(name_or_path));
  }
  Json preset = read_preset(over_squares ? square_form_of(name_or_path) : name_or_path, folder);
  for (const auto& item : preset.items()) {
    if (std::ranges::find(kKeys, item.key()) == kKeys.end())
      fail("unknown setting {}; {}", quote(item.key()), suggest(item.key(), kKeys));
  }
  if (!preset.contains("extends")) return preset;
  if (!preset["extends"].is_string())
    fail("extends must be a preset's name or file, not {}", to_text(preset["extends"]));
  Json base = load_chain(preset["extends"], over_squares, folder, depth + 1);
  preset.erase("extends");
  drop_replaced_budget(base, preset);
  base.merge_patch(preset);
  return base;
}

}  // namespace

bool is_built_in_preset(std::string_view name) {
  return std::ranges::count(embedded_presets(), name, &EmbeddedFile::name) > 0;
}

Json load_preset(const std::string& name_or_path, bool over_squares) {
  return load_chain(name_or_path, over_squares, {}, 0);
}

Json preset_with(const std::string& name_or_path, std::span<const std::string> assignments) {
  Json preset = load_preset(name_or_path);
  for (const std::string& assignment : assignments) assign_setting(preset, assignment);
  if (!preset.contains("model")) fail("the preset {} has no [model] table", name_or_path);
  return preset;
}

void assign_setting(Json& preset, std::string_view assignment) {
  Json change = Json::object();
  apply_assignment(change, assignment);
  drop_replaced_budget(preset, change);
  apply_assignment(preset, assignment);
}

ModelSpec preset_spec(const std::string& name_or_path, std::span<const std::string> assignments) {
  for (const std::string& assignment : assignments) {
    if (!assignment.starts_with("model."))
      fail("only model.* keys apply here, not {}", quote(assignment));
  }
  ModelSpec spec;
  read_settings(preset_with(name_or_path, assignments)["model"], spec, "model.");
  return spec;
}

}  // namespace hunch
