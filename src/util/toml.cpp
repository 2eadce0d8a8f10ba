#include "util/toml.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <sstream>

#include "util/error.h"
#include "util/io/stream.h"
#include "util/text.h"

namespace hunch {
namespace {

/// toml++ bounds the nesting of values, but recurses through a dotted key of any length.
void check_depth(std::string_view text) {
  constexpr int kMostDots = 256;
  int dots = 0;
  for (const char c : text) {
    if (c == ',' || c == '=' || is_newline(c)) dots = 0;
    if (c == '.' && ++dots > kMostDots)
      fail("a key is nested beyond the limit of {} levels", kMostDots);
  }
}

Json to_json(const toml::table& table) {
  std::ostringstream text;
  text << toml::json_formatter(table);
  return parse_json(text.str());
}

// JSON's scalars and arrays are valid TOML. toml++'s writer would sort the keys and print 0.1 as
// 0.10000000000000001.
void write_table(const Json& table, const std::string& name, std::string& out) {
  if (!name.empty()) out += fmt::format("\n[{}]\n", name);
  for (const auto& [key, value] : table.items()) {
    if (!value.is_object()) out += fmt::format("{} = {}\n", key, to_text(value));
  }
  for (const auto& [key, value] : table.items()) {
    if (!value.is_object()) continue;
    write_table(value, name.empty() ? key : fmt::format("{}.{}", name, key), out);
  }
}

/// Text, or a list of texts, whose quotes were left out or taken by the shell.
Json unquoted(std::string_view value) {
  if (!value.starts_with('[') || !value.ends_with(']')) return value;
  Json list = Json::array();
  for (const std::string_view item : split_at(value.substr(1, value.size() - 2), ',')) {
    if (!trim(item).empty()) list.push_back(trim(item));
  }
  return list;
}

}  // namespace

Json parse_toml(std::string_view text, std::string_view source) {
  try {
    check_depth(text);
    return to_json(toml::parse(text));
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", source, error.source().begin.line, error.description());
  } catch (const Error& error) {
    fail("{}: {}", source, error.what());
  }
}

Json read_toml(const fs::path& path) { return parse_toml(read_text(path), input_name(path)); }

std::string to_toml(const Json& table) {
  std::string out;
  write_table(table, "", out);
  return out;
}

void apply_assignment(Json& table, std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) fail("expected key=value, not {}", quote(assignment));
  check_depth(assignment);
  Json* target = &table;
  std::istringstream keys{std::string(trim(assignment.substr(0, equals)))};
  for (std::string key; std::getline(keys, key, '.');) {
    if (!target->is_object()) *target = Json::object();
    target = &(*target)[key];
  }
  if (target == &table) fail("expected key=value, not {}", quote(assignment));
  const std::string_view value = trim(assignment.substr(equals + 1));
  try {
    *target = to_json(toml::parse(fmt::format("value = {}", value)))["value"];
  } catch (const toml::parse_error&) {
    *target = unquoted(value);
  }
}

}  // namespace hunch
